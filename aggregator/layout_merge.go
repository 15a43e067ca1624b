package aggregator

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
)

// This file lays out the lifts and joins that make one proof of several.

// merge returns the one step that proves all that some steps do, in their order.
//
// Each join costs a lift when it is merged again, so there are as few as can be: all are full but one. They
// are made from left to right, a layer at a time, which keeps the tree shallow for a cluster.
func (p Pipeline) merge(steps []*step) (*step, error) {
	layer, err := p.foldBareLeaves(steps)
	if err != nil {
		return nil, err
	}
	if len(layer) > 1 && p.MaxMemory != 0 && p.MaxMemory < cost.MergeMemory {
		return nil, fmt.Errorf("%w: merging needs about %s", ErrMemory, humanize.Bytes(cost.MergeMemory))
	}
	for len(layer) > 1 {
		layer = joinLayer(layer)
	}
	return layer[0], nil
}

// joinLayer joins just enough of some steps to leave a power of [fold.JoinSlots], so that every join above is full.
func joinLayer(layer []*step) []*step {
	target := 1
	for target*fold.JoinSlots < len(layer) {
		target *= fold.JoinSlots
	}
	var joins []*step
	for surplus := len(layer) - target; surplus > 0; {
		count := min(fold.JoinSlots, surplus+1)
		joins = append(joins, joinStep(layer[:count]))
		layer = layer[count:]
		surplus -= count - 1
	}
	return append(joins, layer...)
}

// joinStep returns the join of the lifts of some folds and joins.
func joinStep(merged []*step) *step {
	lifts := make([]*step, len(merged))
	for i, s := range merged {
		lifts[i] = stepAbove(LiftCircuit(), s)
	}
	return stepAbove(JoinCircuit(), lifts...)
}

// foldBareLeaves puts folds in the place of action proofs, which a lift cannot verify. Neighbours share a fold.
func (p Pipeline) foldBareLeaves(steps []*step) ([]*step, error) {
	var folded []*step
	for len(steps) > 0 {
		leaves := slices.IndexFunc(steps, func(s *step) bool { return !s.isLeaf() })
		if leaves == 0 {
			folded = append(folded, steps[0])
			steps = steps[1:]
			continue
		}
		if leaves < 0 {
			leaves = len(steps)
		}
		folds, err := p.foldsOf(steps[:leaves])
		if err != nil {
			return nil, err
		}
		folded = append(folded, folds...)
		steps = steps[leaves:]
	}
	return folded, nil
}

// A level is a phase or a turn of a [Tree], and the step that proves it.
type level struct {
	plan *Plan
	root *step
}

// A treeBuilder lays out a [Tree], and notes each level below that of the whole.
type treeBuilder struct {
	Pipeline
	top    game.Level
	levels []level
}

func (p Pipeline) layOutTree(plan *Plan) (layout, error) {
	switch {
	case len(plan.Parts) != 1 || len(plan.carried) > 0:
		return layout{}, fmt.Errorf("%w: a tree is made from the actions of one match", ErrSelection)
	case p.Packing == PackAlways:
		return layout{}, fmt.Errorf("%w: a tree is made from single actions, and not from packs", ErrSelection)
	}
	turns, err := plan.Parts[0].turns()
	if err != nil {
		return layout{}, err
	}
	b := &treeBuilder{Pipeline: p, top: plan.Level}
	var roots []*step
	for _, turn := range turns {
		root, err := b.turnStep(turn)
		if err != nil {
			return layout{}, err
		}
		roots = append(roots, root)
	}
	root, err := p.merge(roots)
	return layout{roots: []*step{root}, levels: b.levels}, err
}

func (b *treeBuilder) turnStep(turn turnParts) (*step, error) {
	var phases []*step
	for _, phase := range turn.phases {
		root, err := b.levelStep(game.LevelPhase, phase, leavesOfPart(phase, false))
		if err != nil {
			return nil, err
		}
		phases = append(phases, root)
	}
	return b.levelStep(game.LevelTurn, turn.whole, phases)
}

// levelStep merges the steps of a part. It notes the result if the part fills that level, which
// actions such as a pass do not.
func (b *treeBuilder) levelStep(of game.Level, part *Part, steps []*step) (*step, error) {
	root, err := b.merge(steps)
	if err != nil {
		return nil, err
	}
	plan, err := part.plan(of)
	if err != nil {
		return nil, err
	}
	isBelowTop := b.top == game.LevelGame || b.top == game.LevelTurn && of == game.LevelPhase
	if isBelowTop && plan.Claim.Fills(of) {
		root.isLevel = true
		b.levels = append(b.levels, level{plan, root})
	}
	return root, nil
}

// turnParts are the actions of one turn, and those of each of its phases. Neighbouring actions that
// belong to no phase count as one phase here.
type turnParts struct {
	whole  *Part
	phases []*Part
}

// turns cuts a part into turns and phases, by replaying it.
func (p *Part) turns() ([]turnParts, error) {
	var turns []turnParts
	var previous *game.Transition
	position := p.start()
	for _, signed := range p.Match.Actions[position.Actions():][:p.actions()] {
		t, err := position.Recall(signed)
		if err != nil {
			return nil, err
		}
		startsTurn := previous == nil || t.Turn != previous.Turn
		if startsTurn {
			turns = append(turns, turnParts{whole: p.empty()})
		}
		turn := &turns[len(turns)-1]
		if startsTurn || t.Phase != previous.Phase {
			turn.phases = append(turn.phases, p.empty())
		}
		turn.whole.add(t)
		turn.phases[len(turn.phases)-1].add(t)
		previous = t
		position = t.After
	}
	return turns, nil
}

// empty returns a part of the same match that has no action yet.
func (p *Part) empty() *Part { return &Part{Match: p.Match, Final: p.Final, matchStart: p.matchStart} }
