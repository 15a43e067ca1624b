package aggregator_test

import (
	"context"
	"crypto/rand"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

type counter struct {
	Count rules.Int `bits:"8"`
}

// ticking has packs of three, and a rare kind of action that must start one.
var ticking = rules.Define(rules.Definition[struct{}, counter, int]{
	Outline: rules.Outline{
		Name: "ticking", Version: 1, Seats: 1, PackSize: 3,
		Kinds: []rules.Kind{{Name: "tick"}, {Name: "rare", Rare: true}},
	},
	Setup:    func(*struct{}, *rules.Start[counter]) error { return nil },
	Step:     func(s rules.Step, b *counter) { rules.Set(s, &b.Count, b.Count.Add(rules.Const(1))) },
	View:     func(b *counter) int { return b.Count.Known() },
	Describe: func(*counter) string { return "" },
	Narrate:  func(e rules.Event, _, _ *counter) string { return e.Kind },
})

func TestARareActionStartsAPack(t *testing.T) {
	skipIfShort(t)
	ctx := context.Background()
	seating := game.Seating{Game: ticking, Players: []action.Signer{must(action.GenerateKey(rand.Reader))}}
	h := must(game.NewHotseat(ctx, seating, rand.Reader))
	packs := [][]string{{"tick"}, {"rare"}, {"rare", "tick", "tick"}, {"tick", action.Resign}}
	for _, pack := range packs {
		for _, kind := range pack {
			must(h.Play(ctx, action.Action{Kind: kind}))
		}
	}

	v := aggregator.Verifier{Games: game.Games{ticking}, Keys: set.Verifier()}
	plan := must(aggregator.NewPlan(v.Games, nil, &h.Match, wholeGame))
	p := shared
	p.Packing = aggregator.PackAlways
	if leaves := must(p.Estimate(plan)).Leaves; leaves != len(packs) {
		t.Errorf("the plan has %d leaves, not %d", leaves, len(packs))
	}
	if err := v.Verify(must(p.Prove(ctx, plan)).Proof); err != nil {
		t.Error(err)
	}
}
