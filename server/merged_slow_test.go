//go:build slow

package server

import (
	"flag"
	"os"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

var rewriteSamples = flag.Bool("rewrite-samples", false, "write the merged proofs in testdata again")

// An operator turns merged proofs on, the server makes their keys, and a player fetches those and merges.
func TestMergedProofsForReal(t *testing.T) {
	league := must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
	s := startCup(t, func(c *Config) {
		c.Games = gamesWithNim
		c.Keys = league
	})
	if held := must(league.List()).Keys; len(held) != 2 {
		t.Fatalf("a competition of flat proofs made the keys %v", held)
	}
	s.amend("merged_proofs", "true")
	s.expectPins("arena/1/action", "fold/17", "lift/1", "join/1")
	must(league.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))

	made := proofFolder(t.TempDir())
	if *rewriteSamples {
		made = checkedIn
		check(os.MkdirAll(string(made), 0o777))
	}
	check(os.WriteFile(made.path("keys"), must(s.public.VerifyingKeys(t.Context())), 0o666))
	writeProofs(t, made, fetchEveryKey(t, s.public))

	s.expect(s.upload(made.proof("turn")), "422 wrong_level")
	s.expect(s.upload(made.proof("game")), "201")
	s.expect(s.upload(made.proof("flat")), "200")
	s.expect(s.upload(made.proof("tournament")), "201")
	s.expectTable(tableOfTheTournament)
	if a := must(s.auditWith(made.verifier())); len(a.Merged) != 2 {
		t.Errorf("the audit is %+v", a)
	}
}

func fetchEveryKey(t *testing.T, api *client.Client) *keys.Set {
	set := must(keys.Open(t.TempDir(), "league", keys.Options{}))
	fetch := client.KeyFetch{Set: set, Dir: t.TempDir()}
	for _, key := range must(api.ImportVerifyingKeys(t.Context(), set, nil)).Keys {
		fetch.Circuits = append(fetch.Circuits, key.Circuit)
	}
	check(api.FetchProvingKeys(t.Context(), fetch))
	return set
}

// writeProofs writes all of the samples but their keys.
func writeProofs(t *testing.T, to proofFolder, set *keys.Set) {
	store := must(storage.Open("", storage.Options{FS: vfs.NewMem()}))
	defer func() { check(store.Close()) }()
	pipeline := aggregator.Pipeline{Keys: set, Store: store, Executor: &aggregator.Local{Keys: set}}
	verifier := aggregator.Verifier{Games: gamesWithNim, Keys: set.Verifier()}
	prove := func(m *game.Match, part aggregator.Selection) *aggregator.Proof {
		plan := must(aggregator.NewPlan(gamesWithNim, nil, m, part))
		return must(pipeline.Prove(t.Context(), plan)).Proof
	}
	merge := func(proofs ...*aggregator.Proof) *aggregator.Proof {
		return must(pipeline.Prove(t.Context(), must(verifier.PlanMerge(proofs...)))).Proof
	}
	proveAction := func(m *game.Match, n int) *aggregator.Proof { return prove(m, aggregator.Selection{Action: n}) }

	final := finalMatch()
	stolen := play(finalSeats(), timeout(0))
	greenWins := play(seat(green, blue), resign(1))
	asNim := func(s *game.Seating) { s.Game = nim.Game }
	ofNim := play(seat(red, blue, asNim, withOptions(`{"heap": 2}`)), resign(0))

	movement := prove(final, aggregator.Selection{Turn: 1, Phase: "movement"})
	turn := merge(movement, proveAction(final, 2))
	whole := merge(turn, proveAction(final, 3))
	for name, file := range map[string]string{
		"final":       fileOf(final),
		"stolen":      fileOf(stolen),
		"flat":        fileOf(prove(final, aggregator.Selection{})),
		"stolen-flat": fileOf(proveAction(stolen, 1)),
		"turn":        fileOf(turn),
		"span":        fileOf(merge(proveAction(final, 2), proveAction(final, 3))),
		"game":        fileOf(whole),
		"tournament":  fileOf(merge(whole, proveAction(greenWins, 1), proveAction(ofNim, 1))),
	} {
		check(os.WriteFile(to.path(name), []byte(file), 0o666))
	}
}
