package storage_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/storage"
)

var arenaOnly = game.Games{arena.Game}

// unproved returns a part of a match with its true statement and no Groth16 proof, which a store does not look for.
func unproved(m *game.Match, s aggregator.Selection) aggregator.Proved {
	plan := must(aggregator.NewPlan(arenaOnly, nil, m, s))
	claim := plan.Claim.Matches[0]
	summary := must(must(m.Begin(arenaOnly, nil)).Summarize(claim.From, claim.To))
	statement := aggregator.Statement{
		Leaf:  aggregator.KeyName{Circuit: "arena/1/action"},
		Spans: []aggregator.Span{{From: summary.From, To: summary.To}},
	}
	proof := &aggregator.Proof{Claim: plan.Claim, Statements: []aggregator.Statement{statement}}
	return aggregator.Proved{Plan: plan, Proof: proof}
}

func outline(parts []*storage.Part) string {
	var text string
	for _, part := range parts {
		text += fmt.Sprintf("(%s %d-%d%s)", part.Level, part.FirstAction, part.LastAction(), outline(part.Parts))
	}
	return text
}

func TestPartsAreThoseOfOneEnding(t *testing.T) {
	s := must(openOn(vfs.NewMem()))
	defer func() { check(s.Close()) }()
	played := must(game.Simulation{Game: arena.Game, Seed: 3, Actions: 7}.Play(t.Context(), nil))
	m := &played.Match

	// The first turn is proved while the match is still in play.
	early := *m
	early.Actions = slices.Clone(m.Actions[:4])
	first := unproved(&early, aggregator.Selection{Turn: 1})
	moves := unproved(&early, aggregator.Selection{Turn: 1, Phase: "movement"})
	turn := must(s.Save(first.Plan, first.Proof, moves))
	if found, err := s.Find(turn.Match.String()); err != nil || found.ID != turn.ID {
		t.Errorf("the widest proof is %+v: %v", found, err)
	}
	second := unproved(m, aggregator.Selection{Turn: 2})
	must(s.Save(second.Plan, second.Proof))
	if _, err := s.Find(turn.Match.String()); !errors.Is(err, storage.ErrAmbiguous) {
		t.Errorf("of two turns: got %v", err)
	}

	// This action ends in a state that the match never had.
	stray := unproved(m, aggregator.Selection{Action: 6})
	stray.Proof.Statements[0].Spans[0].To = turn.Match
	must(s.Save(stray.Plan, stray.Proof))

	// The game is merged from proofs, and so comes with no match file.
	merged := unproved(m, aggregator.Selection{})
	merged.Plan.Parts = nil
	whole := must(s.Save(merged.Plan, merged.Proof))
	if got := outline(must(s.Parts(whole, arenaOnly))); got != "(turn 1-4(phase 1-2))(turn 5-7)" {
		t.Errorf("the parts are %s", got)
	}
	if fileOf(must(s.Match(must(s.Find(whole.Match.String()))))) != fileOf(m) {
		t.Error("the game has another match")
	}
}
