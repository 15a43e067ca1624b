package main_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// The server is killed at a random moment, again and again, while results and the
// actions of a match come in. What it acknowledged must be there after each restart.
func TestServeSurvivesKills(t *testing.T) {
	skipIfShort(t, "it proves nine matches, and restarts a server many times")
	const (
		results   = 8
		actions   = 16
		maxWindow = 5 * time.Minute
	)
	u := newUser(t)
	server := u.serve()
	api := server.proverClient()
	played, err := game.Simulation{Game: arena.Game, Seed: 1, Actions: actions}.Play(t.Context(), nil)
	check(t, err)
	sent := &uploads{t: t, proofs: u.openCup(results), match: &played.Match, matchID: played.Position.Match()}
	_, err = api.PostMatch(t.Context(), &game.Match{Agreement: played.Match.Agreement})
	check(t, err)
	sent.expectKept(api)

	// Each kill comes within a window. That doubles after a round in which nothing was
	// acknowledged, so that on a machine of any speed the kills land among the writes.
	window := 5 * time.Millisecond
	for sent.acknowledged() < results+actions {
		before := sent.acknowledged()
		var senders sync.WaitGroup
		senders.Go(func() { sent.submitResults(api) })
		senders.Go(func() { sent.postActions(api) })
		time.Sleep(rand.N(window))
		server.kill()
		senders.Wait()

		if sent.acknowledged() == before {
			window *= 2
		}
		if window > maxWindow {
			t.Fatalf("only %d results and %d actions were ever taken", sent.results, sent.actions)
		}

		server = u.serve()
		api = server.proverClient()
		sent.expectKept(api)
	}

	waitForJob(t, api, sent.matchID)
	u.saveJobProof(api, sent.matchID, "job.json")
	u.succeeds("verify job.json", "valid game proof")
	u.succeeds("competition audit cup", fmt.Sprintf("proofs of %d matches", results))
}

// uploads are the results for a competition and the actions for a job that a test sends to a server.
type uploads struct {
	t       *testing.T
	proofs  []*aggregator.Proof
	match   *game.Match
	matchID game.Digest
	// results and actions are how many of each the server has acknowledged.
	results, actions int
}

func (s *uploads) acknowledged() int {
	return s.results + s.actions
}

// submitResults sends the results that are left, until one fails.
func (s *uploads) submitResults(api *client.Client) {
	for _, proof := range s.proofs[s.results:] {
		if _, err := api.Submit(s.t.Context(), "cup", proof); err != nil {
			return
		}
		s.results++
	}
}

// postActions sends the actions that are left, until one fails.
func (s *uploads) postActions(api *client.Client) {
	for _, a := range s.match.Actions[s.actions:] {
		if _, err := api.PostActions(s.t.Context(), s.matchID, a); err != nil {
			return
		}
		s.actions++
	}
}

// expectKept checks that the server has all that it acknowledged. It may have one result
// more, if it was killed between storing that and answering.
func (s *uploads) expectKept(api *client.Client) {
	s.t.Helper()
	table, err := api.Standings(s.t.Context(), "cup")
	check(s.t, err)
	if table.Counted < s.results || table.Counted > s.results+1 {
		s.t.Fatalf("after %d results were acknowledged, there are %d", s.results, table.Counted)
	}
	job, err := api.Job(s.t.Context(), s.matchID)
	check(s.t, err)
	if job.Actions < s.actions {
		s.t.Fatalf("after %d actions were acknowledged, there are %d", s.actions, job.Actions)
	}
}

// waitForJob returns once the server has proved the whole match.
func waitForJob(t *testing.T, api *client.Client, match game.Digest) {
	t.Helper()
	for {
		job, err := api.Job(t.Context(), match)
		check(t, err)
		if job.State == client.Done {
			return
		}
		if job.State == client.Failed {
			t.Fatalf("the job failed: %s", job.Failure)
		}
		time.Sleep(pollInterval)
	}
}
