package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

func (s *site) post(m *game.Match) answer {
	return s.askAs(proverToken, "POST /v1/matches", string(must(m.Marshal())))
}

func (s *site) postAction(m *game.Match, a action.Signed) answer {
	return s.askAs(proverToken, fmt.Sprintf("POST /v1/matches/%s/actions", idOf(m)), string(must(json.Marshal(a))))
}

func TestMatchIsProvedAsItIsPlayed(t *testing.T) {
	dir := t.TempDir()
	m := finalMatch()
	match := idOf(finalMatch())
	s := start(t, nil, dir)
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.postAction(m, m.Actions[0]), "404 not_found")
	s.expect(s.post(play(finalSeats())), "202")
	s.expect(s.post(play(finalSeats())), "200")

	forged := m.Actions[1]
	forged.Signature = m.Actions[0].Signature
	s.expect(s.postAction(m, m.Actions[1]), "409 out_of_order")
	if _, err := s.prover.PostActions(t.Context(), match, m.Actions[0], forged); must(refusal(err)).Code != "bad_signature" || must(refusal(err)).Action != 2 {
		t.Errorf("a forged action gives %v", err)
	}
	s.expect(s.postAction(m, m.Actions[0]), "202")
	s.expect(s.postAction(m, m.Actions[0]), "200")
	s.expect(s.post(play(finalSeats(), resign(0))), "409 forked_history")
	must(s.prover.PostActions(t.Context(), match, m.Actions[:2]...))
	if job := s.await(match, client.Waiting); job.Proved != 2 || job.Finished {
		t.Errorf("the job is %+v", job)
	}
	s.expect(s.askAs(proverToken, fmt.Sprintf("GET /v1/matches/%s/proof", match), ""), "409 not_ready")

	// Another server, with nothing in memory, has just the last action and the fold to prove.
	check(s.stop())
	s = start(t, nil, dir, func(c *Config) { c.Executor = &aggregator.Local{Keys: keySet} })
	s.expect(s.post(m), "202")
	s.await(match, client.Done)
	s.expect(s.post(m), "200")
	proof := must(s.prover.JobProof(t.Context(), match))
	check(verifier().Verify(proof))

	page := fmt.Sprintf("GET /competitions/cup/matches/%s", match)
	s.expect(s.ask(page, ""), "404")
	s.expect(s.upload(proof), "201")
	if !strings.Contains(s.ask(page, "").body, "moves archer 1") {
		t.Error("the page of a counted match lacks its actions")
	}
	must(s.admin.Void(t.Context(), cup, match))
	if strings.Contains(s.ask(page, "").body, "archer") {
		t.Error("the page of a void match has its actions")
	}

	metrics := s.ask("GET /metrics", "").body
	for _, line := range []string{
		`turnfold_proofs_total{circuit="arena/1/action"} 1`, `turnfold_proofs_total{circuit="fold/15.5"} 1`,
		`turnfold_proving_seconds_count{circuit="fold/15.5",stage="solve"} 1`,
		`turnfold_proving_seconds_count{circuit="arena/1/action",stage="leaves"} 1`,
		`turnfold_verifications_total{outcome="counted"} 1`, `turnfold_http_requests_total{route="POST /v1/matches",status="202"} 1`,
		`turnfold_queue_depth 0`, `turnfold_store_writable 1`, `# TYPE turnfold_pebble_disk_bytes gauge`,
	} {
		if !slices.Contains(strings.Split(metrics, "\n"), line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

func TestFoldKeysLoadBeforeTheLastAction(t *testing.T) {
	loaded := make(chan string, 16)
	s := start(t, nil, t.TempDir(), func(c *Config) {
		c.Keys = must(keys.Open(home, keys.Local, keys.Options{OnLoad: func(circuit string, _ time.Duration) { loaded <- circuit }}))
		c.Executor = &aggregator.Local{Keys: c.Keys}
	})
	s.expect(s.post(play(finalSeats(), move)), "202")
	if got := <-loaded + " " + <-loaded; !strings.Contains(got, "fold/15.5") {
		t.Errorf("it loaded %s", got)
	}
	s.expect(s.post(finalMatch()), "202")
	s.await(idOf(finalMatch()), client.Done)
	if len(loaded) > 0 {
		t.Errorf("it loaded %s again", <-loaded)
	}
}

func TestOnlyTheProvedActionsBecomePublic(t *testing.T) {
	held, _ := hold()
	s := startCup(t, held)
	s.expect(s.post(finalMatch()), "202")
	s.expect(s.upload(forfeit(finalSeats(), 1)), "201")
	if page := s.ask(fmt.Sprintf("GET /competitions/cup/matches/%s", idOf(finalMatch())), ""); page.status != 200 || strings.Contains(page.body, "archer") {
		t.Errorf("the page is %d: %s", page.status, page.body)
	}
}

func TestAnyStepOfALongMatchIsDrawnFromNearby(t *testing.T) {
	const length = 240
	var steps []*game.Transition
	m := &must(game.Simulation{Game: arena.Game, Seed: 1, Actions: length}.Play(t.Context(), func(step *game.Transition) error {
		steps = append(steps, step)
		return nil
	})).Match
	files := vfs.NewMem()
	match := idOf(m)
	s := openDirect(files, "store")
	post := func(actions ...action.Signed) string {
		return s.send("POST /v1/matches/{match}/actions", match.String(), jsonOf(actions)).String()
	}
	s.send("POST /v1/matches", "", string(must((&game.Match{Agreement: m.Agreement, Actions: m.Actions[:30]}).Marshal())))
	// A list that is refused at its end must leave no trace of its start.
	if refused, taken := post(append(m.Actions[30:40:40], m.Actions[50])...), post(m.Actions[30:]...); refused != "409 out_of_order" || taken != "202" {
		t.Fatalf("the posts give %s and %s", refused, taken)
	}
	for _, replayed := range []int{0, length} { // only the first step after a restart replays any
		for _, step := range []int{length, 1, 32, 33, 34, 120} {
			got := must(s.queue.Replay(match, step))
			want := steps[step-1]
			if got.Before.Digest() != want.Before.Digest() || got.After.Digest() != want.After.Digest() || got.Lines[step-1].Words != want.Narrate() {
				t.Errorf("step %d is %+v", step, got.Lines[step-1])
			}
			if got.Replayed != replayed || len(got.Lines) != length {
				t.Errorf("step %d of %d replayed %d actions, want %d", step, len(got.Lines), got.Replayed, replayed)
			}
			replayed = 0
			page := s.send("GET /matches/{match}", fmt.Sprint(match, "?step=", step), "").body
			if !strings.Contains(page, fmt.Sprintf(`"?step=%d#replay" aria-current`, step)) || strings.Count(page, "<li ") >= length ||
				strings.Contains(page, `id="earlier"`) != (step >= 120) || strings.Contains(page, `id="later"`) != (step <= 120) {
				t.Errorf("the page of step %d is %s", step, page)
			}
		}
		check(s.Store.Close())
		s = openDirect(files, "store")
	}
	check(s.Store.Close())
}

func TestQueueIsBounded(t *testing.T) {
	held, release := hold()
	s := startCup(t, held, func(c *Config) { c.MaxBacklog = 1 })
	first := play(seat(red, blue), move, shot)
	second := play(seat(red, green), move)
	s.expect(s.post(first), "202") // an idle queue takes any match
	s.expect(s.post(first), "200")
	got := s.post(second)
	s.expect(got, "429 queue_full")
	if got.header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	if !strings.Contains(s.ask("GET /metrics", "").body, "\nturnfold_queue_depth 2\n") {
		t.Error("the queue's depth is not 2")
	}
	release()
	// The client waits as it is told, but a slow machine can outlast its patience.
	_, err := s.prover.PostMatch(t.Context(), second)
	for isQueueFull(err) {
		_, err = s.prover.PostMatch(t.Context(), second)
	}
	must(0, err)
	s.await(idOf(second), client.Waiting)
}

func isQueueFull(err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && refusal.Code == "queue_full"
}

type failingExecutor struct {
	aggregator.Executor
	broken *atomic.Bool
}

func (f failingExecutor) ProveLeaves(ctx context.Context, c keys.Circuit, w []game.Witness, done func(int, aggregator.Groth16) error) error {
	if f.broken.Swap(false) {
		return errors.New("out of order")
	}
	return f.Executor.ProveLeaves(ctx, c, w, done)
}

func TestFailedJobSaysWhyAndCanBePostedAgain(t *testing.T) {
	var broken atomic.Bool
	broken.Store(true)
	s := startCup(t, func(c *Config) { c.Executor = failingExecutor{executor, &broken} })
	m := play(seat(red, blue), move)
	s.expect(s.post(m), "202")
	if job := s.await(idOf(m), client.Failed); job.Failure != "out of order" {
		t.Errorf("the job is %+v", job)
	}
	s.expect(s.post(m), "202")
	s.await(idOf(m), client.Waiting)
}
