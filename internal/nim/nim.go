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
		Setup: func(o *Options, start *rules.Start[board]) error {
			start.Board.Heap = rules.Const(o.Heap)
			if o.Heap < 1 {
				return errors.New("the heap is empty")
			}
			return nil
		},
		Step: func(s rules.Step, b *board) {
			s = s.When(s.Is("take", "grab"))
			rules.Set(s, &b.Heap, b.Heap.Sub(rules.Const(1)))
			s.When(b.Heap.Is(0)).SetScore(s.Seat(), rules.Const(1))
			s.When(b.Heap.Is(0)).End()
		},
		View:     func(b *board) Options { return Options{b.Heap.Known()} },
		Describe: func(b *board) string { return fmt.Sprintln(b.Heap.Known(), "counters") },
		Narrate:  func(e rules.Event, _, _ *board) string { return "does " + e.Kind },
		Bots:     bots,
	})
}

// bots play turns of two takes and a grab.
func bots(_ *rand.Rand, actions int) (Options, rules.Bot[board]) {
	played := 0
	return Options{cmp.Or(actions, 10)}, func(_ *board, seat int) rules.Action {
		played++
		if played%3 == 0 {
			return rules.Action{Seat: seat, Kind: "grab", EndTurn: true}
		}
		return rules.Action{Seat: seat, Kind: "take"}
	}
}
