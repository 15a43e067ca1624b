// Package nim is the smallest game that has phases and turns, for the engine's
// tests. Players take counters from a heap, and whoever takes the last one wins.
// Hand [Game] to the engine.
package nim

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

// Game is nim for two.
var Game = New("nim", 2)

// Options give the size of the heap.
type Options struct {
	Heap int `json:"heap"`
}

type board struct {
	Heap rules.Int `bits:"16"`
}

// New returns nim for any number of seats. A turn is any number of takes, and then
// any number of grabs, which are the same but for their phase.
func New(name string, seats int) *rules.Game {
	return rules.Define(rules.Definition[Options, board, Options]{
		Outline: rules.Outline{
			Name: name, Version: 1, Seats: seats, PackSize: 4,
			Phases: []string{"early", "late"},
			Kinds: []rules.Kind{
				{Name: "take", Phase: "early", EndsTurn: rules.Optional},
				{Name: "grab", Phase: "late", EndsTurn: rules.Optional},
				{Name: "pass", EndsTurn: rules.Always},
			},
		},
		Setup:    setUp,
		Step:     step,
		View:     func(b *board) Options { return Options{Heap: b.Heap.Known()} },
		Describe: func(b *board) string { return fmt.Sprintln(b.Heap.Known(), "counters") },
		Narrate:  func(e rules.Event, _, _ *board) string { return "does " + e.Kind },
		Bots:     bots,
	})
}

func setUp(o *Options, start *rules.Start[board]) error {
	if o.Heap < 1 {
		return errors.New("the heap is empty")
	}
	start.Board.Heap = rules.Const(o.Heap)
	return nil
}

func step(s rules.Step, b *board) {
	takes := s.When(s.Is("take", "grab"))
	rules.Set(takes, &b.Heap, b.Heap.Sub(rules.Const(1)))
	takes.When(b.Heap.Is(0)).SetScore(s.Seat(), rules.Const(1))
	takes.When(b.Heap.Is(0)).End()
}

const (
	defaultHeap    = 10
	actionsPerTurn = 3
)

// bots play turns of two takes and a grab.
func bots(_ *rand.Rand, actions int) (Options, rules.Bot[board]) {
	played := 0
	return Options{Heap: cmp.Or(actions, defaultHeap)}, func(_ *board, seat int) rules.Action {
		played++
		if played%actionsPerTurn == 0 {
			return rules.Action{Seat: seat, Kind: "grab", EndTurn: true}
		}
		return rules.Action{Seat: seat, Kind: "take"}
	}
}
