//go:build slow

package aggregator_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

// exportedVerifier returns a verifier that has only the keys that the shared set has now.
func exportedVerifier(t *testing.T) aggregator.Verifier {
	var file bytes.Buffer
	must(set.Export(t.Context(), &file, keys.VerifyingKeys))
	return aggregator.Verifier{Games: games, Keys: must(keys.ReadVerifier(&file))}
}

// It takes four lifts. Two turns become a span, and that and the rest of the match become the game.
func TestMergeOfDepthTwo(t *testing.T) {
	// The rest of the match needs a wider fold. Unless other tests ran first, the set has no keys for that yet.
	narrow := fold.Classes()[0]
	wider := aggregator.FoldCircuit(fold.Classes()[1])
	match := nimMatch(1, 2*actionsPerTurn+narrow.Slots()+1)
	turn := func(n int) *aggregator.Proof { return proofOf(match, aggregator.Selection{Turn: n}) }

	span := mergeWith(shared, verifier, turn(2), turn(1))
	if err := verifier.Verify(span); !errors.Is(err, aggregator.ErrLevel) {
		t.Errorf("two turns are taken for a game: %v", err)
	}
	earlier := exportedVerifier(t)
	must(set.Ensure(t.Context(), wider))
	later := exportedVerifier(t)
	for _, v := range []aggregator.Verifier{earlier, later} {
		if err := v.VerifyLevel(span, aggregator.LevelSpan); err != nil {
			t.Fatal(err)
		}
	}

	rest := []*aggregator.Proof{span}
	for action := 2*actionsPerTurn + 1; action <= len(match.Actions); action++ {
		rest = append(rest, proofOf(match, aggregator.Selection{Action: action}))
	}
	whole := mergeWith(shared, verifier, rest...)
	if err := later.Verify(whole); err != nil {
		t.Fatal(err)
	}
	if len(whole.Proofs) != 1 || len(whole.Proofs[0]) != foldBytes {
		t.Errorf("got %d proofs, of %d bytes", len(whole.Proofs), len(whole.Proofs[0]))
	}
	if !reflect.DeepEqual(whole.Claim.Summaries(), planOf(match, wholeGame).Claim.Summaries()) {
		t.Errorf("it claims %+v", whole.Claim.Summaries())
	}
	join := whole.Statements[0].Join
	if len(join.Tree) != 1 || len(join.Folds) != 2 || join.Folds[1].Circuit != wider.Name {
		t.Errorf("it proves %+v", join)
	}
}

var rewriteSamples = flag.Bool("rewrite-samples", false, "make the files in testdata/merged again")

// The samples are of released games, whose circuits never change. Make them again only to add to them.
func TestRewriteSamples(t *testing.T) {
	if !*rewriteSamples {
		t.Skip("it needs -rewrite-samples")
	}
	v := aggregator.Verifier{Games: sampleGames, Keys: set.Verifier()}
	plan := func(m *game.Match, s aggregator.Selection) *aggregator.Plan {
		return must(aggregator.NewPlan(v.Games, v.Keys, m, s))
	}
	prove := func(packing aggregator.Packing, plan *aggregator.Plan) *aggregator.Proof {
		p := shared
		p.Packing = packing
		return must(p.Prove(t.Context(), plan)).Proof
	}
	arenaMatch := func(seed int64, actions int) *game.Match {
		return play(game.Simulation{Game: arena.Game, Seed: seed, Actions: actions})
	}

	// The first turn is packed and the rest is not, so the two do not fuse.
	match := arenaMatch(1, 16)
	parts := []*aggregator.Proof{prove(aggregator.PackAlways, plan(match, aggregator.Selection{Turn: 1}))}
	for action := parts[0].Claim.Matches[0].Actions + 1; action <= len(match.Actions); action++ {
		parts = append(parts, prove(aggregator.PackNever, plan(match, aggregator.Selection{Action: action})))
	}
	depthOne := mergeWith(shared, v, parts...)
	pair := []*aggregator.Plan{plan(arenaMatch(2, 2), wholeGame), plan(arenaMatch(3, 2), wholeGame)}
	depthTwo := mergeWith(shared, v, depthOne, prove(aggregator.PackAlways, must(aggregator.Tournament(pair))))
	depthThree := mergeWith(shared, v, depthTwo, proofOf(wolfMatch(), wholeGame))

	files := map[string][]byte{
		flatGameSample:   must(prove(aggregator.PackAlways, plan(match, wholeGame)).Marshal()),
		mergedGameSample: must(depthOne.Marshal()),
		depthThreeSample: must(depthThree.Marshal()),
	}
	var exported bytes.Buffer
	must(set.Export(t.Context(), &exported, keys.VerifyingKeys))
	files[keysSample] = exported.Bytes()
	for path, data := range files {
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, data, 0o644))
	}
}
