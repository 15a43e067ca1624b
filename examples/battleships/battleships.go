// Package battleships is Battleships for two, as an example of a game that lives
// outside turnfold. It imports only package rules.
//
// Each player hides four ships on a sea of 10 × 10 cells. In a turn, a player proves
// whether the opponent's last shot hit, and then fires back. The first to hit all 14
// cells of the other fleet wins. This file is the part of the rule book that everyone
// runs, and fleet.go is the part that only a fleet's owner can.
package battleships

import "github.com/turnfold/turnfold/rules"

// Game is Battleships.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "battleships", About: about, Version: 1, Seats: 2,
		Phases: []string{"answer", "fire"},
		Params: []rules.Param{{Name: "row", Bits: 4}, {Name: "column", Bits: 4}, {Name: "hit", Bits: 1}},
		Kinds: []rules.Kind{
			{Name: "hide", Secret: rules.Hides, BeforeTurns: true},
			{Name: "answer", Phase: "answer", Secret: rules.Reads, Discloses: []string{"hit"}},
			{Name: "fire", Phase: "fire", Params: []string{"row", "column"}, EndsTurn: rules.Always},
		},
	},
	Secret: rules.Secret[board, Fleet, fleet]{
		Parse: parseFleet, Step: inspect, Random: randomFleet, Describe: describeFleet, Draw: drawFleet,
	},
	Setup: func(*Options, *rules.Start[board]) error { return nil },
	Step:  step, View: view, Describe: describe, Narrate: narrate, Choices: choices,
	Draw: draw, DrawAction: drawAction, Bots: bots, Strategy: strategy,
})

// The rules that an action of Battleships can break.
const (
	OffBoard    rules.Code = "off_board"
	Overlap     rules.Code = "overlap"
	AlreadyShot rules.Code = "already_shot"
)

const (
	side       = 10
	fleetCells = 5 + 4 + 3 + 2
)

// The stages say what happens next.
const (
	hiding = iota
	firing
	answering
)

// Options is empty: there is nothing to agree.
type Options struct{}

type board struct {
	Seas   rules.Table[peg] `rows:"256"` // seat 0's hundred cells, and then seat 1's
	Stage  rules.Int        `bits:"2"`
	Target cell             // of the latest shot
}

// A peg is what everyone knows of a cell.
type peg struct {
	Shot, Hit rules.Bool
}

type cell struct {
	Row, Column rules.Int `bits:"4"`
}

func step(s rules.Step, b *board) {
	me := s.Seat()
	opponent := rules.Const(1).Sub(s.Seat())
	stage := b.Stage
	during := func(now int, kind string) rules.Step {
		s := s.When(s.Is(kind))
		s.Require(stage.Is(now), rules.WrongPhase, "this is not the time to "+kind)
		return s
	}

	hides := during(hiding, "hide")
	hides.Await(opponent)
	rules.Set(hides.When(me.Is(1)), &b.Stage, rules.Const(firing))

	fire(during(firing, "fire"), b, opponent)
	answer(during(answering, "answer"), b, opponent)
}

func fire(s rules.Step, b *board, opponent rules.Int) {
	target := cell{s.Param("row"), s.Param("column")}
	s.Require(target.onBoard(), OffBoard, "the shot is off the board")
	s.Require(b.Seas.Get(s, target.inSeaOf(opponent)).Shot.Not(), AlreadyShot, "that cell has been shot at")
	rules.Set(s, &b.Target, target)
	rules.Set(s, &b.Stage, rules.Const(answering))
}

func answer(s rules.Step, b *board, opponent rules.Int) {
	hit := s.Param("hit").Is(1)
	b.Seas.Update(s, b.Target.inSeaOf(s.Seat()), func(p *peg) {
		*p = peg{Shot: rules.Truth(true), Hit: hit}
	})
	rules.Set(s, &b.Stage, rules.Const(firing))

	hits := s.Score(opponent).Add(hit.Int())
	s.SetScore(opponent, hits)
	s.When(hits.Is(fleetCells)).EndBecause("the loser's whole fleet is sunk")
}

func (c cell) onBoard() rules.Bool {
	return c.Row.Less(rules.Const(side)).And(c.Column.Less(rules.Const(side)))
}

// inSeaOf returns this cell's row in the table, for a seat's sea.
func (c cell) inSeaOf(seat rules.Int) rules.Int {
	return seat.Mul(rules.Const(side)).Add(c.Row).Mul(rules.Const(side)).Add(c.Column)
}

func cellAt(row, column int) cell { return cell{rules.Const(row), rules.Const(column)} }
