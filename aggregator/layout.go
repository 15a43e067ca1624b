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

// layOut returns the trees that prove a plan. The proof file will hold their roots.
func (p Pipeline) layOut(plan *Plan) ([]*step, error) {
	leaves, err := p.leavesOf(plan)
	if err != nil {
		return nil, err
	}
	if plan.Level == game.LevelAction || len(leaves) == 0 {
		return leaves, nil
	}
	folds, err := p.foldsOf(leaves)
	if err != nil {
		return nil, err
	}
	statements := len(folds)
	for _, carried := range plan.carried {
		statements += len(carried.Statements)
	}
	if statements > MaxFolds {
		return nil, fmt.Errorf("%w: it would take %d folds, and a file holds at most %d",
			ErrSelection, statements, MaxFolds)
	}
	return folds, nil
}

// leavesOf cuts each part of a plan into leaves.
func (p Pipeline) leavesOf(plan *Plan) ([]*step, error) {
	var leaves []*step
	for _, part := range plan.Parts {
		packed, err := p.packs(plan, part)
		if err != nil {
			return nil, err
		}
		circuit, actionsPerLeaf := leafCircuit(part.start().Game(), packed)
		for first := 0; first < part.actions(); first += actionsPerLeaf {
			length := min(actionsPerLeaf, part.actions()-first)
			actions := excerpt{part: part, first: first, length: length, packed: packed}
			leaves = append(leaves, leafStep(circuit, actions))
		}
	}
	return leaves, nil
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
