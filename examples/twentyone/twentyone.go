// Package twentyone is a dice game for three, as an example of a roll that comes before the
// choice of move, and of seats that go out.
//
// In a turn, a player rolls two dice, and then adds one of them to their total. A total of
// exactly 21 wins, and a greater one puts its player out.
package twentyone

import (
	"fmt"

	"github.com/turnfold/turnfold/rules"
)

// Game is Twenty-one.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "twentyone", Version: 1, Seats: seats, Dice: 2, Eliminates: true, PackSize: 8,
		Phases: []string{"roll", "take"},
		Params: []rules.Param{{Name: "pips", Bits: 3}},
		Kinds: []rules.Kind{
			{Name: "roll", Phase: "roll", Rolls: true},
			{Name: "take", Phase: "take", Params: []string{"pips"}, EndsTurn: rules.Always},
		},
	},
	Setup: func(*Options, *rules.Start[board]) error { return nil },
	Step:  step, Forfeit: forfeit, View: view, Describe: describe, Narrate: narrate,
})

// NotRolled is the code for taking a number that neither die shows.
const NotRolled rules.Code = "not_rolled"

const (
	seats = 3
	goal  = 21
)

// Options is empty: there is nothing to agree.
type Options struct{}

type board struct {
	Dice   [2]rules.Int     `bits:"3"` // zeros until the player has rolled
	Roller rules.Int        `bits:"2"`
	Totals [seats]rules.Int `bits:"5"`
}

func step(s rules.Step, b *board) {
	hasRolled := b.Dice[0].Is(0).Not()

	rolls := s.When(s.Is("roll"))
	rolls.Require(hasRolled.Not(), rules.WrongPhase, "the dice have been rolled")
	rules.Set(rolls, &b.Dice, [2]rules.Int{s.Die(0), s.Die(1)})
	rules.Set(rolls, &b.Roller, s.Seat())

	takes := s.When(s.Is("take"))
	takes.Require(hasRolled, rules.WrongPhase, "the dice have yet to be rolled")
	takes.Require(s.Param("pips").In(b.Dice[:]...), NotRolled, "neither die shows that number")
	rules.Set(takes, &b.Dice, [2]rules.Int{})
	add(takes, b, s.Param("pips"))
}

func add(s rules.Step, b *board, pips rules.Int) {
	mine := rules.Pick(b.Totals[:], s.Seat())
	total := mine.Get().Add(pips)
	mine.Set(s, total)
	s.SetScore(s.Seat(), total)
	s.When(total.Is(goal)).EndBecause("the winner reached 21")
	s.When(total.Greater(rules.Const(goal))).Eliminate(s.Seat())
}

// forfeit clears away the dice of a player who leaves, so that the next must roll their own.
func forfeit(s rules.Step, b *board) {
	rules.Set(s.When(s.Seat().Equal(b.Roller)), &b.Dice, [2]rules.Int{})
}

// A View is the board as programs see it.
type View struct {
	Dice   [2]rules.Int     `json:"dice"`
	Totals [seats]rules.Int `json:"totals"`
}

func view(b *board) View { return View{Dice: b.Dice, Totals: b.Totals} }

func describe(b *board) string {
	return fmt.Sprintf("the totals are %d, %d and %d\n", b.Totals[0].Known(), b.Totals[1].Known(), b.Totals[2].Known())
}

func narrate(e rules.Event, _, after *board) string {
	if e.Kind == "roll" {
		return fmt.Sprintf("rolls %d and %d", e.Dice[0], e.Dice[1])
	}
	return fmt.Sprintf("takes %d, and has %d", e.Params["pips"], after.Totals[e.Seat].Known())
}
