// Package darts is the smallest game that has scores, for the tests of results and tables. Each seat throws once, and
// scores what it says. Hand one of its games to the engine.
package darts

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

var (
	// Solo is for one seat, who may first aim. That is a roll, and scores nothing.
	Solo = define(rules.Outline{Name: "solo", Seats: 1, Dice: 1, Kinds: []rules.Kind{throw, aim}})
	// Trio is for three seats, and ends at any forfeit.
	Trio = define(rules.Outline{Name: "trio", Seats: 3, Kinds: []rules.Kind{throw}})
	// Knockout is for four seats, who play on without one that forfeits.
	Knockout = define(rules.Outline{Name: "knockout", Seats: 4, Eliminates: true, Kinds: []rules.Kind{throw}})
	// Practice is for two seats, and has no winner.
	Practice = define(rules.Outline{Name: "practice", Seats: 2, Unranked: true, Kinds: []rules.Kind{throw}})
)

var (
	throw = rules.Kind{Name: "throw", Params: []string{"points"}, EndsTurn: rules.Always}
	aim   = rules.Kind{Name: "aim", Rolls: true}
)

type options struct{}

type board struct {
	Throws rules.Int `bits:"4"`
}

func define(outline rules.Outline) *rules.Game {
	outline.Version = 1
	outline.PackSize = 2
	outline.Params = []rules.Param{{Name: "points", Bits: 6}}
	step := func(s rules.Step, b *board) {
		throws := s.When(s.Is("throw"))
		throws.SetScore(s.Seat(), s.Param("points"))
		rules.Set(throws, &b.Throws, b.Throws.Add(rules.Const(1)))
		throws.When(s.Seat().Is(outline.Seats - 1)).End()
	}
	return rules.Define(rules.Definition[options, board, int]{
		Outline:  outline,
		Setup:    func(*options, *rules.Start[board]) error { return nil },
		Step:     step,
		View:     func(b *board) int { return b.Throws.Known() },
		Describe: func(b *board) string { return fmt.Sprintln(b.Throws.Known(), "throws") },
		Narrate:  func(e rules.Event, _, _ *board) string { return "does " + e.Kind },
	})
}

// Actions spells out a match. Each word is a seat and then its points or a kind, as in "0aim 0:60" or "0:5 1resign".
func Actions(words string) []rules.Action {
	var actions []rules.Action
	for word := range strings.FieldsSeq(words) {
		a := rules.Action{Seat: int(word[0] - '0'), Kind: word[1:]}
		if points, err := strconv.Atoi(strings.TrimPrefix(a.Kind, ":")); err == nil {
			a.Kind = "throw"
			a.Params = map[string]int{"points": points}
		}
		actions = append(actions, a)
	}
	return actions
}
