//go:build slow

package server

import (
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
)

// A seasonSite is a server that keeps the cup's season, with keys of its own.
type seasonSite struct {
	*site
	local *aggregator.Local
}

func (s seasonSite) proofOf(m *game.Match) *aggregator.Proof {
	return provePlan(planOf(m, aggregator.Selection{Action: 1}), s.local)
}

// awaitSameTable returns once the season proof has so many matches, and the table of the leaderboard.
func (s seasonSite) awaitSameTable(t *testing.T, matches int) *rollup.Report {
	verifier := rollup.Verifier{Games: games, Keys: s.local.Keys.Verifier()}
	want := must(s.public.Standings(t.Context(), cup)).Standings
	for ; ; time.Sleep(100 * time.Millisecond) {
		proof, err := s.public.Season(t.Context(), cup)
		if err != nil {
			continue // The first round is not done.
		}
		report := must(verifier.Verify(proof))
		if report.Matches == matches && reflect.DeepEqual(report.Standings, want) {
			return report
		}
	}
}

func TestARandomSeasonFollowsTheLeaderboard(t *testing.T) {
	ctx := t.Context()
	local := &aggregator.Local{Keys: must(keys.Open(filepath.Join(home, "seasons"), keys.Local, keys.Options{}))}
	s := seasonSite{local: local}
	s.site = startCup(t, func(c *Config) {
		c.Keys = local.Keys
		c.Executor = local
		c.Seasons = SeasonOptions{Every: time.Second}
	})

	// The server holds the actions of all matches but the first, which also has another ending.
	random := rand.New(rand.NewPCG(17, 0))
	players := []action.Signer{red, blue, green}
	disputed := seat(red, blue)
	matches := []*game.Match{play(disputed, resign(0))}
	for range 5 {
		order := random.Perm(len(players))
		m := play(seat(players[order[0]], players[order[1]]), resign(random.IntN(2)))
		s.await(must(s.prover.PostMatch(ctx, m)).Match, client.Done)
		matches = append(matches, m)
	}
	for _, m := range matches {
		s.expect(s.upload(s.proofOf(m)), "201")
	}
	first := s.awaitSameTable(t, len(matches))

	rival := play(disputed, timeout(1))
	s.expect(s.upload(s.proofOf(rival)), "409 dispute")
	s.expect(s.uphold(rival, competition.Decision{Draw: true, Reason: "neither is believed"}), "200")
	must(s.admin.Void(ctx, cup, idOf(matches[1+random.IntN(5)])))
	second := s.awaitSameTable(t, len(matches))
	if err := second.CheckExtends(first.Heading); err != nil || second.Voids != 1 || second.Rulings != 1 {
		t.Errorf("got %+v and %v", second.Counts, err)
	}

	verifier := aggregator.Verifier{Games: games, Keys: local.Keys.Verifier()}
	audit := must(competition.Auditor{Source: s.public, Seasons: s.public, Verifier: verifier}.Audit(ctx, cup))
	if len(audit.Counted) != 5 || audit.Season.Covers != 4 || len(audit.Rulings) != 1 {
		t.Errorf("the audit is %+v", audit)
	}
}
