package aggregator

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// Packing says whether a leaf proves one action, or a pack of them. Packs are several
// times quicker, but only proofs of single actions serve every level.
type Packing int

const (
	// PackIfLong packs tournaments, and a match that is wider than the widest fold,
	// where the game and the key set allow it.
	PackIfLong Packing = iota
	// PackAlways packs every match, except one with secrets in a tournament. It is an
	// error to ask that of an action proof, or of a single match with secrets.
	PackAlways
	// PackNever gives each action a leaf of its own.
	PackNever
)

// A Shape says how many Groth16 proofs a plan comes to, and by what steps.
type Shape int

const (
	// Flat is the quickest. It gives one fold if one holds all the leaves, and otherwise several side by side.
	Flat Shape = iota
	// Merged always ends in one proof, by lifting and joining what Flat would give.
	Merged
	// Tree proves each phase from its actions, each turn from its phases, and a game from its turns. It
	// takes one match, and never packs.
	Tree
)

// A layout is the steps that prove a plan.
type layout struct {
	// roots are the proofs that the file will hold.
	roots []*step
	// levels are the phases and turns of a [Tree], each after those that it is made from.
	levels []level
}

func (p Pipeline) layOut(plan *Plan) (layout, error) {
	if p.Shape == Tree && plan.Level != game.LevelAction && !plan.isMerge {
		return p.layOutTree(plan)
	}
	roots, err := p.flatRoots(plan)
	if err != nil {
		return layout{}, err
	}
	if plan.isMerge || p.Shape == Merged && len(roots) > 1 {
		root, err := p.merge(roots)
		return layout{roots: []*step{root}}, err
	}
	if len(roots) > MaxFolds {
		return layout{}, fmt.Errorf("%w: it would take %d folds, and a file holds at most %d",
			ErrSelection, len(roots), MaxFolds)
	}
	return layout{roots: roots}, nil
}

// flatRoots returns the folds of a plan's parts, or the leaf of its one action, and then the proofs that it carries.
func (p Pipeline) flatRoots(plan *Plan) ([]*step, error) {
	roots, err := p.leavesOf(plan)
	if err != nil {
		return nil, err
	}
	if plan.Level != game.LevelAction && len(roots) > 0 {
		roots, err = p.foldsOf(roots)
		if err != nil {
			return nil, err
		}
	}
	for _, carried := range plan.carried {
		roots = append(roots, carriedSteps(carried)...)
	}
	return roots, nil
}

// leavesOf cuts each part of a plan into leaves.
func (p Pipeline) leavesOf(plan *Plan) ([]*step, error) {
	var leaves []*step
	for _, part := range plan.Parts {
		packed, err := p.packs(plan, part)
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, leavesOfPart(part, packed)...)
	}
	return leaves, nil
}

func leavesOfPart(part *Part, packed bool) []*step {
	var leaves []*step
	circuit, _ := leafCircuit(part.start().Game(), packed)
	for _, e := range part.excerpts(packed) {
		leaves = append(leaves, leafStep(circuit, e))
	}
	return leaves
}

// packs reports whether the leaves of a part are packs.
func (p Pipeline) packs(plan *Plan, part *Part) (bool, error) {
	g := part.start().Game()
	switch {
	case p.Packing == PackAlways && plan.Level == game.LevelAction:
		return false, fmt.Errorf("%w: an action proof is never a pack", ErrSelection)
	case p.Packing == PackAlways && g.HasSecrets() && !plan.isTournament:
		return false, fmt.Errorf("%w: %s has secrets, so its actions cannot be packed", ErrSelection, g.Name)
	case p.Packing == PackNever || g.HasSecrets():
		return false, nil
	case p.Packing == PackAlways:
		return true, nil
	case plan.isTournament || exceedsWidestFold(part.actions()):
		return p.Keys.CanProve(keys.PackCircuit(g).Name)
	}
	return false, nil
}

// foldsOf shares leaves out among folds, in order. It fills the widest fold as often as it
// can, and gives the rest to the narrowest that holds them.
func (p Pipeline) foldsOf(leaves []*step) ([]*step, error) {
	classes, err := p.classes()
	if err != nil {
		return nil, err
	}
	widest := slices.Max(classes)
	var folds []*step
	for len(leaves) > 0 {
		count := min(widest.Slots(), len(leaves))
		// A fold verifies all of its leaves under one key, so it ends where their circuit changes.
		count = countSameCircuit(leaves[:count])
		folds = append(folds, foldStep(narrowest(classes, count), leaves[:count]))
		leaves = leaves[count:]
	}
	return folds, nil
}

// countSameCircuit returns how many steps in a row have the circuit of the first.
func countSameCircuit(steps []*step) int {
	for i, s := range steps {
		if s.circuit.Name != steps[0].circuit.Name {
			return i
		}
	}
	return len(steps)
}
