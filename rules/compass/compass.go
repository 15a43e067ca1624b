// Package compass is a bluffing game for two, after Counterfeit Compass.
//
// Each player hides a grid of arrows. In a turn, the opponent gives a reading of
// their own grid, which may be a lie; the player may challenge it, and then steps
// that way, gaining or losing charge by the arrow that they land on. Hand [Game]
// to the engine. This file is the rule book.
package compass

import "github.com/turnfold/turnfold/rules"

// Game is Compass.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "compass", About: about, Version: 1, Seats: seats,
		Phases: []string{"reading", "challenge", "step"},
		Params: []rules.Param{{Name: "direction", Bits: 2, Words: directions}, {Name: "charge", Bits: 3}},
		Kinds: []rules.Kind{
			{Name: "hide", Secret: rules.Hides, BeforeTurns: true},
			{Name: "read", Phase: "reading", Params: []string{"direction"}},
			{Name: "challenge", Phase: "challenge"},
			{Name: "answer", Phase: "challenge", Secret: rules.Reads},
			{Name: "step", Phase: "step", Secret: rules.Reads, Discloses: []string{"charge"}, EndsTurn: rules.Always},
		},
	},
	Secret: rules.Secret[board, Grid, grid]{
		Parse: parseGrid, Step: consult, Random: counterfeit, Describe: describeGrid, Draw: drawGrid,
	},
	Setup: setUp, Step: step, View: view, Describe: describe, Narrate: narrate,
	Draw: draw, DrawAction: drawAction, Bots: bots, Strategy: strategy, Pins: pins,
})

// The rules that an action of Compass can break.
const (
	TooManyChanges rules.Code = "too_many_changes"
	FalseReading   rules.Code = "false_reading"
)

const (
	seats         = 2
	side          = 5
	maxChanges    = 3
	winningCharge = 5
	challengeCost = 3
)

// Directions go clockwise.
var directions = []string{"N", "E", "S", "W"}

// original is the grid that both players start from.
var original = Grid{Rows: []string{
	"NNEEE",
	"NNEEE",
	"NNESS",
	"WWWSS",
	"WWWSS",
}}

// The stages say what may happen next.
const (
	hiding     = iota
	reading    // the opponent is to read
	read       // the player is to challenge or step
	challenged // the opponent is to answer
	answered   // the player is to step
)

type board struct {
	Players  [seats]player
	Stage    rules.Int `bits:"3"`
	Reading  rules.Int `bits:"2"`
	MaxTurns rules.Int `bits:"16"`
}

type player struct {
	Marker cell
	Charge rules.Int `bits:"3"`
}

type cell struct {
	Row, Column rules.Int `bits:"3"`
}

type grid struct {
	Arrows [side * side]rules.Int `bits:"2"`
}

// step is the part of the rules that everyone runs.
func step(s rules.Step, b *board) {
	opponent := rules.Const(1).Sub(s.Seat())
	stage := b.Stage

	// enter returns the step of one kind, which is allowed only in some stages.
	enter := func(kind string, allowed rules.Bool, next rules.Int) rules.Step {
		s := s.When(s.Is(kind))
		s.Require(allowed, rules.WrongPhase, "this is not the time to "+kind)
		rules.Set(s, &b.Stage, next)
		return s
	}

	// Seat 1 hides last, and then gives the first reading.
	hides := enter("hide", stage.Is(hiding), rules.If(s.Seat().Is(1), rules.Const(reading), stage))
	hides.Await(rules.Const(1))

	reads := enter("read", stage.Is(reading), rules.Const(read))
	rules.Set(reads, &b.Reading, s.Param("direction"))
	reads.Await(opponent)

	challenges := enter("challenge", stage.Is(read), rules.Const(challenged))
	challenges.Await(opponent)

	answers := enter("answer", stage.Is(challenged), rules.Const(answered))
	challenger := rules.Pick(b.Players[:], opponent)
	afterCost := challenger.Get().chargePlus(rules.Const(-challengeCost))
	challenger.Set(answers, player{Marker: challenger.Get().Marker, Charge: afterCost})
	answers.Await(opponent)

	steps := enter("step", stage.Is(read).Or(stage.Is(answered)), rules.Const(reading))
	stepper := rules.Pick(b.Players[:], s.Seat())
	charge := s.Param("charge")
	stepper.Set(steps, player{Marker: stepper.Get().Marker.next(b.Reading), Charge: charge})
	steps.Await(s.Seat()) // to read in the opponent's turn

	wins := charge.AtLeast(rules.Const(winningCharge))
	winning := steps.When(wins)
	winning.SetScore(s.Seat(), rules.Const(1))
	winning.Because("the winner reached a charge of 5")
	steps.When(wins.Or(s.Turns().Equal(b.MaxTurns))).EndBecause("the turns ran out")
}

// consult is the part that only a grid's owner can run.
func consult(s rules.Step, b *board, g grid) {
	var changes []rules.Bool
	for i, arrow := range g.Arrows {
		changes = append(changes, arrow.Is(original.arrow(i)).Not())
	}
	hides := s.When(s.Is("hide"))
	hasFewChanges := rules.Count(changes...).AtMost(rules.Const(maxChanges))
	hides.Require(hasFewChanges, TooManyChanges, "more than three arrows are changed")

	me := rules.Pick(b.Players[:], s.Seat()).Get()
	answers := s.When(s.Is("answer"))
	wasTrue := g.dominant(me.Marker).Equal(b.Reading)
	answers.Require(wasTrue, FalseReading, "the reading was false, so it cannot be answered")

	// The gain is by how far clockwise the arrow is from the way of the step.
	turn := g.at(me.Marker.next(b.Reading)).Sub(b.Reading)
	gain := lookUp(wrap(turn, len(directions)), +2, +1, -1, 0)
	s.When(s.Is("step")).Disclose("charge", me.chargePlus(gain))
}

// dominant returns the most frequent arrow around c, or on a tie the one under it.
func (g grid) dominant(c cell) rules.Int {
	var counts [4]rules.Int
	for way := range directions {
		arrow := g.at(c.next(rules.Const(way)))
		for d := range counts {
			counts[d] = counts[d].Add(arrow.Is(d).Int())
		}
	}
	dominant := g.at(c)
	for d, count := range counts {
		var beats []rules.Bool
		for turn := 1; turn < len(counts); turn++ {
			other := counts[(d+turn)%len(counts)]
			beats = append(beats, other.Less(count))
		}
		dominant = rules.If(rules.All(beats...), rules.Const(d), dominant)
	}
	return dominant
}

func (g grid) at(c cell) rules.Int {
	return rules.Pick(g.Arrows[:], c.Row.Mul(rules.Const(side)).Add(c.Column)).Get()
}

// next returns the neighbouring cell in a direction. The board wraps at every edge.
func (c cell) next(direction rules.Int) cell {
	down := lookUp(direction, -1, 0, +1, 0)
	right := lookUp(direction, 0, +1, 0, -1)
	return cell{Row: wrap(c.Row.Add(down), side), Column: wrap(c.Column.Add(right), side)}
}

// chargePlus returns the charge after a gain or a loss. It never falls below 0.
func (p player) chargePlus(gain rules.Int) rules.Int { return p.Charge.Add(gain).Max(rules.Const(0)) }

// wrap returns n modulo m, for −m ≤ n ≤ m.
func wrap(n rules.Int, m int) rules.Int {
	isPastTheEnd := n.Is(m)
	raised := rules.If(n.Less(rules.Const(0)), n.Add(rules.Const(m)), n)
	return rules.If(isPastTheEnd, rules.Const(0), raised)
}

func lookUp(index rules.Int, values ...int) rules.Int {
	return rules.Pick(rules.Consts(values...), index).Get()
}
