package aggregator

import (
	"context"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// Loading a circuit's keys is long and mostly serial, so it is done during other work.

// NewPlan is the function [NewPlan], with the pipeline's keys. If the pipeline always packs,
// its executor starts to preload the pack's keys meanwhile, and stops if ctx ends.
func (p Pipeline) NewPlan(ctx context.Context, games game.Games, m *game.Match, s Selection) (*Plan, error) {
	own := p.Keys.Verifier()
	if p.Executor != nil && p.Packing == PackAlways {
		start, err := m.Begin(games, own)
		if err != nil {
			return nil, err
		}
		go p.Executor.Preload(ctx, keys.PackCircuit(start.Game()))
	}
	return NewPlan(games, own, m, s)
}

// PreloadFold has the executor preload the keys of the first fold of so many actions, for a
// caller of [Pipeline.ProveActions]. It leaves any error for the fold to meet.
func (p Pipeline) PreloadFold(ctx context.Context, actions int) {
	classes, err := p.classes()
	if err == nil && p.Executor != nil {
		p.Executor.Preload(ctx, FoldCircuit(narrowest(classes, actions)))
	}
}

// mayPreload reports whether there is memory for a step's keys while its leaves are being
// proved. Those are given as much again as the step itself needs.
func (p Pipeline) mayPreload(s *step) bool {
	if s.role() != keys.RoleFold {
		return false
	}
	return p.MaxMemory == 0 || p.MaxMemory >= 2*cost.FoldMemory(s.class)
}
