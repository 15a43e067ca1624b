// Package cardduel is a card game for two, as an example of hidden hands and simultaneous
// moves. It imports only package rules.
//
// Each player hides a deck of seven cards. In each of five tricks, both draw until they hold
// three, and then play a card at the same time. The higher card scores the rank of the lower.
// This file is the part of the rule book that everyone runs, and deck.go is the part that only
// a deck's owner can.
package cardduel

import "github.com/turnfold/turnfold/rules"

// Game is the card duel.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "cardduel", Title: "Card duel", About: about, Version: 1, Seats: seats,
		Phases: []string{"deal", "play"},
		Params: []rules.Param{{Name: "rank", Bits: 4}},
		Kinds: []rules.Kind{
			{Name: "hide", Secret: rules.Hides, BeforeTurns: true},
			{Name: "shuffle", Phase: "deal", Rolls: true},
			{Name: "draw", Phase: "deal", Secret: rules.Draws},
			{Name: "play", Phase: "play", Params: []string{"rank"}, Secret: rules.Changes, Sealed: true},
		},
	},
	Secret: rules.Secret[board, Deck, deck]{
		Parse: parseDeck, Step: inspect, Change: change, Random: randomDeck, Describe: describeDeck, Draw: drawDeck,
	},
	Setup: func(*Options, *rules.Start[board]) error { return nil },
	Step:  step, View: view, Describe: describe, Narrate: narrate, Draw: draw, Pins: pins,
})

// The rules that an action of the duel can break.
const (
	BadDeck   rules.Code = "bad_deck"
	NotInHand rules.Code = "not_in_hand"
)

const (
	seats  = 2
	tricks = 5
)

// The stages say what happens next.
const (
	hiding = iota
	shuffling
	drawingFirst
	drawingSecond
	playing
)

// Options is empty: there is nothing to agree.
type Options struct{}

type board struct {
	Stage  rules.Int        `bits:"3"`
	Tricks rules.Int        `bits:"3"` // completed
	Played [seats]rules.Int `bits:"4"` // the rank that each seat has shown in the latest trick, or 0
	Points [seats]rules.Int `bits:"6"`
}

func step(s rules.Step, b *board) {
	opponent := rules.Const(1).Sub(s.Seat())
	stage := b.Stage
	during := func(kind string, stages ...int) rules.Step {
		s := s.When(s.Is(kind))
		s.Require(stage.In(rules.Consts(stages...)...), rules.WrongPhase, "this is not the time to "+kind)
		return s
	}

	hides := during("hide", hiding)
	hides.Await(opponent)
	rules.Set(hides.When(s.Seat().Is(1)), &b.Stage, rules.Const(shuffling))

	// One roll serves both draws, since each seat's secret salt makes other numbers of it.
	shuffles := during("shuffle", shuffling)
	rules.Set(shuffles, &b.Stage, rules.Const(drawingFirst))

	draws := during("draw", drawingFirst, drawingSecond)
	rules.Set(draws, &b.Stage, stage.Add(rules.Const(1)))
	draws.When(stage.Is(drawingFirst)).Await(opponent)
	dealt := draws.When(stage.Is(drawingSecond))
	rules.Set(dealt, &b.Played, [seats]rules.Int{})
	dealt.AwaitAll()

	plays := during("play", playing)
	rules.Pick(b.Played[:], s.Seat()).Set(plays, s.Param("rank"))
	settleTrick(plays.When(s.IsLastReveal()), b)
}

func settleTrick(s rules.Step, b *board) {
	for seat, mine := range b.Played {
		theirs := b.Played[1-seat]
		rules.Set(s.When(mine.Greater(theirs)), &b.Points[seat], b.Points[seat].Add(theirs))
		s.SetScore(rules.Const(seat), b.Points[seat])
	}
	rules.Set(s, &b.Tricks, b.Tricks.Add(rules.Const(1)))
	rules.Set(s, &b.Stage, rules.Const(shuffling))
	s.EndTurn()
	s.When(b.Tricks.Is(tricks)).EndBecause("all five tricks are played, and the points decide")
}
