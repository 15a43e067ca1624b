package aggregator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// ErrMemory reports a memory limit within which nothing can be proved.
var ErrMemory = errors.New("too little memory")

// Packing says whether a leaf proves one action, or a pack of them. Packs are several
// times quicker, but only proofs of single actions serve every level.
type Packing int

const (
	// PackIfLong packs tournaments, and a match that is wider than the widest fold,
	// where the game and the key set allow it.
	PackIfLong Packing = iota
	PackAlways
	PackNever
)

// A leaf is some actions of a part that one BLS12-377 proof covers.
type leaf struct {
	part        *Part
	first, size int // first counts from the part's start
}

func (l leaf) span() Span { return Span{l.part.states[l.first], l.part.states[l.first+l.size]} }

// A batch is the leaves of one fold, or with no class a single leaf by itself.
type batch struct {
	circuit keys.Circuit
	packed  bool
	leaves  []leaf
	class   fold.Class
}

// spans joins the leaves that follow on from one another.
func (b batch) spans() (spans []Span) {
	for _, l := range b.leaves {
		if last := len(spans) - 1; last >= 0 && spans[last].To == l.span().From {
			spans[last].To = l.span().To
		} else {
			spans = append(spans, l.span())
		}
	}
	return spans
}

// layOut cuts a plan into leaves, and deals them out to folds.
func (p Pipeline) layOut(plan *Plan) ([]batch, error) {
	var runs, batches []batch // a run is all consecutive leaves of one circuit
	for _, part := range plan.Parts {
		packed, err := p.packs(plan, part)
		if err != nil {
			return nil, err
		}
		g := part.from().Game()
		circuit := keys.ActionCircuit(g)
		size := 1
		if packed {
			circuit = keys.PackCircuit(g)
			size = g.PackSize
		}
		if len(runs) == 0 || runs[len(runs)-1].circuit.Name != circuit.Name {
			runs = append(runs, batch{circuit: circuit, packed: packed})
		}
		run := &runs[len(runs)-1]
		for first := 0; first < part.actions(); first += size {
			run.leaves = append(run.leaves, leaf{part, first, min(size, part.actions()-first)})
		}
	}
	if plan.Level == game.LevelAction || len(runs) == 0 {
		return runs, nil
	}
	classes, err := p.classes()
	if err != nil {
		return nil, err
	}
	// All folds of a run but the last are the widest. That is the narrowest that fits.
	for _, run := range runs {
		for leaves := range slices.Chunk(run.leaves, classes[len(classes)-1].Slots()) {
			batches = append(batches, batch{run.circuit, run.packed, leaves, narrowest(classes, len(leaves))})
		}
	}
	statements := len(batches)
	for _, carried := range plan.carried {
		statements += len(carried.Statements)
	}
	if statements > MaxFolds {
		return nil, fmt.Errorf("%w: it would take %d folds, and a file holds at most %d", ErrSelection, statements, MaxFolds)
	}
	return batches, nil
}

func (p Pipeline) packs(plan *Plan, part *Part) (bool, error) {
	g := part.from().Game()
	widest := slices.Max(fold.Classes())
	switch {
	case p.Packing == PackAlways && plan.Level == game.LevelAction:
		return false, fmt.Errorf("%w: an action proof is never a pack", ErrSelection)
	case p.Packing == PackAlways && g.HasSecrets() && !plan.isTournament:
		return false, fmt.Errorf("%w: %s has secrets, so its actions cannot be packed", ErrSelection, g.Name)
	case p.Packing == PackNever || g.HasSecrets():
		return false, nil
	case p.Packing == PackAlways:
		return true, nil
	case !plan.isTournament && part.actions() <= widest.Slots():
		return false, nil
	}
	return p.Keys.CanProve(keys.PackCircuit(g).Name)
}

// circuitsOf returns each circuit that batches use, once.
func circuitsOf(batches []batch) (circuits []keys.Circuit) {
	add := func(c keys.Circuit) {
		if !slices.ContainsFunc(circuits, func(known keys.Circuit) bool { return known.Name == c.Name }) {
			circuits = append(circuits, c)
		}
	}
	for _, b := range batches {
		add(b.circuit)
		if b.class != 0 {
			add(FoldCircuit(b.class))
		}
	}
	return circuits
}
