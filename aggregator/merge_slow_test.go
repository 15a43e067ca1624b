//go:build slow

package aggregator_test

import (
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

func TestMergeOfDepthTwo(t *testing.T) {
	m := sevenActions()
	turn := func(n int) *aggregator.Proof { return proofOf(m, aggregator.Selection{Turn: n}) }
	merge := func(proofs ...*aggregator.Proof) *aggregator.Proof {
		return reread(must(shared.Prove(t.Context(), must(verifier.PlanMerge(proofs...)))).Proof)
	}
	two := merge(turn(2), turn(1))
	check(verifier.VerifyLevel(two, aggregator.LevelSpan))
	whole := merge(turn(3), two)
	check(verifier.VerifyLevel(whole, game.LevelGame))
	cup := merge(whole, proofOf(wolfMatch(), wholeGame))
	check(verifier.Verify(cup))
	t.Log(string(must(cup.Marshal()))[len(must(cup.Marshal()))-3200:])
	p := shared
	p.Shape = aggregator.Tree
	r := must(p.Prove(t.Context(), planOf(m, wholeGame)))
	check(verifier.Verify(r.Proof))
	for _, l := range r.Levels {
		check(verifier.VerifyLevel(l.Proof, l.Plan.Level))
		t.Log(l.Plan.Level, l.Proof.Statements[0].Role())
	}
	t.Log(r.Counts, r.Counts[keys.RoleLift])
}
