package aggregator

import (
	"context"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// Expect loads the keys of the first fold of so many actions, for a caller that proves
// them outside a [Pipeline]. It makes no keys, and leaves any error for the fold to meet.
//
// They take the place of the latest fold's, which are kept beside leaves in the same way.
func (l *Local) Expect(ctx context.Context, actions int) {
	classes, err := Pipeline{Keys: l.Keys, MaxMemory: l.MaxMemory}.classes()
	if err != nil {
		return
	}
	circuit := FoldCircuit(narrowest(classes, actions))
	if _, err := l.Keys.Verifier().Key(circuit.Name); err == nil {
		_, _ = l.fold.load(ctx, l.Keys, circuit)
	}
}

// NewPlan is the function [NewPlan], with the pipeline's keys. If the pipeline always packs
// and has a [Local] executor, that starts to load the pack's keys meanwhile, as both jobs
// are long and mostly serial. It makes no keys, and stops loading if ctx ends.
func (p Pipeline) NewPlan(ctx context.Context, games game.Games, m *game.Match, s Selection) (*Plan, error) {
	own := p.Keys.Verifier()
	if local, ok := p.Executor.(*Local); ok && p.Packing == PackAlways {
		start, err := m.Begin(games, own)
		if err != nil {
			return nil, err
		}
		circuit := keys.PackCircuit(start.Game())
		if _, err := own.Key(circuit.Name); err == nil {
			go func() { _, _ = local.leaves.load(ctx, local.Keys, circuit) }() // Proving will meet any error.
		}
	}
	return NewPlan(games, own, m, s)
}
