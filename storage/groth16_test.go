package storage_test

import (
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// The store checks no proof, so any bytes will do for one.
func TestPruneDropsOnlyTheLeavesOfProvedMatches(t *testing.T) {
	games := game.Games{nim.Game}
	played := must(game.Simulation{Game: nim.Game}.Play(t.Context(), nil))
	plan := must(aggregator.NewPlan(games, nil, &played.Match, aggregator.Selection{}))
	first := must(played.Match.Setup.Begin(games)).Digest()
	last := played.Position.Digest()

	leafKey := aggregator.KeyName{Circuit: "a leaf", Key: keys.Digest{1}}
	foldKey := aggregator.KeyName{Circuit: "a fold", Key: keys.Digest{2}}
	leaf := aggregator.Statement{Leaf: leafKey, Spans: []aggregator.Span{{From: first, To: last}}}
	fold := aggregator.Statement{Leaf: leafKey, Fold: foldKey, Spans: leaf.Spans}
	// No action of the match starts at its last state.
	otherLeaf := aggregator.Statement{Leaf: leafKey, Spans: []aggregator.Span{{From: last, To: first}}}

	s := must(openOn(vfs.NewMem()))
	defer func() { check(s.Close()) }()
	for _, statement := range []aggregator.Statement{leaf, fold, otherLeaf} {
		check(s.PutGroth16(statement, []byte("proof")))
	}
	must(s.Save(plan, &aggregator.Proof{Claim: plan.Claim, Statements: []aggregator.Statement{fold}}))

	if dropped := must(s.Prune(t.Context(), games)); dropped != 1 {
		t.Errorf("dropped %d leaves", dropped)
	}
	if must(s.Groth16(leaf)) != nil {
		t.Error("the match's leaf is still there")
	}
	for _, statement := range []aggregator.Statement{fold, otherLeaf} {
		if must(s.Groth16(statement)) == nil {
			t.Errorf("%s is gone", statement.ID())
		}
	}
}
