// Package wolf is a deduction game for two, after Hunting the Wolf.
//
// One of sixteen sheep is secretly a wolf, which kills a neighbour each round. The
// shepherd then marks a sheep, and the wolf must prove whether it has been found.
// Each player is the wolf for one half. Hand [Game] to the engine. This file is
// the rule book.
package wolf

import "github.com/turnfold/turnfold/rules"

// Game is Wolf.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "wolf", About: about, Version: 1, Seats: 2,
		Phases: []string{"kill", "mark", "answer"},
		Params: []rules.Param{{Name: "sheep", Bits: 4}, {Name: "found", Bits: 1}},
		Kinds: []rules.Kind{
			{Name: "hide", Secret: rules.Hides},
			{Name: "kill", Phase: "kill", Params: []string{"sheep"}, Secret: rules.Reads},
			{Name: "starve", Phase: "kill", Secret: rules.Reads},
			{Name: "mark", Phase: "mark", Params: []string{"sheep"}},
			{
				Name: "answer", Phase: "answer", Secret: rules.Reads, Discloses: []string{"found"},
				EndsTurn: rules.Always,
			},
		},
	},
	Secret: rules.Secret[board, Lair, lair]{
		Parse: parseLair, Step: prowl, Random: randomLair, Describe: describeLair, Draw: drawLair,
	},
	Setup: func(*Options, *rules.Start[board]) error { return nil },
	Step:  step, View: view, Describe: describe, Narrate: narrate,
	Draw: draw, DrawAction: drawAction, Bots: bots, Strategy: strategy, Pins: pins,
})

// The rules that an action of Wolf can break.
const (
	SheepDead   rules.Code = "sheep_dead"
	NotAdjacent rules.Code = "not_adjacent"
	MustKill    rules.Code = "must_kill"
)

const (
	side   = 4
	flock  = side * side
	rounds = 3
)

// The stages say what happens next.
const (
	hiding = iota
	killing
	marking
	answering
)

// Options is empty: there is nothing to agree.
type Options struct{}

// A Lair is what the wolf hides: which sheep it is.
type Lair struct {
	Sheep int `json:"sheep"`
}

type lair struct {
	Sheep rules.Int `bits:"4"`
}

func parseLair(typed Lair) (lair, error) { return lair{Sheep: rules.Const(typed.Sheep)}, nil }

type board struct {
	Half  half
	Kills [2]rules.Int `bits:"2"`
}

// The zero half is a fresh board, with seat 0 as the wolf.
type half struct {
	Wolf   rules.Int `bits:"1"`
	Stage  rules.Int `bits:"2"`
	Rounds rules.Int `bits:"2"` // completed
	Marked rules.Int `bits:"4"`
	Dead   [flock]rules.Bool
}

// step is the part of the rules that everyone runs.
func step(s rules.Step, b *board) {
	h := &b.Half
	stage := b.Half.Stage
	wolf := h.Wolf
	shepherd := rules.Const(1).Sub(h.Wolf)

	// enter returns the step of some kinds, which lead from one stage to another.
	enter := func(from, to int, kinds ...string) rules.Step {
		s := s.When(s.Is(kinds...))
		s.Require(stage.Is(from), rules.WrongPhase, "this is not the time for that")
		rules.Set(s, &h.Stage, rules.Const(to))
		return s
	}

	sheep := rules.Pick(h.Dead[:], s.Param("sheep"))
	s.When(s.Is("kill", "mark")).Require(sheep.Get().Not(), SheepDead, "that sheep is dead")

	enter(hiding, killing, "hide")
	hunts := enter(killing, marking, "kill", "starve")
	hunts.Await(shepherd)

	kills := s.When(s.Is("kill"))
	score := s.Score(wolf).Add(rules.Const(1))
	sheep.Set(kills, rules.Truth(true))
	kills.SetScore(wolf, score)
	rules.Pick(b.Kills[:], wolf).Set(kills, score)

	marks := enter(marking, answering, "mark")
	rules.Set(marks, &h.Marked, s.Param("sheep"))
	marks.Await(wolf)

	answers := enter(answering, killing, "answer")
	found := s.Param("found").Is(1)
	rules.Pick(h.Dead[:], h.Marked).Set(answers.When(found.Not()), rules.Truth(true))
	rules.Set(answers, &h.Rounds, h.Rounds.Add(rules.Const(1)))
	answers.GiveTurn(wolf)

	// After the first half the seats change roles, on a fresh board.
	halfEnds := answers.When(found.Or(h.Rounds.Is(rounds)))
	halfEnds.GiveTurn(shepherd)
	halfEnds.When(wolf.Is(1)).EndBecause("both halves are over, and the kills decide")
	rules.Set(halfEnds.When(wolf.Is(0)), h, half{Wolf: shepherd})
}

// prowl is the part that only the wolf can run.
func prowl(s rules.Step, b *board, me lair) {
	near := me.neighbours()
	kills := s.When(s.Is("kill"))
	isNear := rules.Pick(near[:], s.Param("sheep")).Get()
	kills.Require(isNear, NotAdjacent, "that sheep does not touch the wolf")

	var prey []rules.Bool
	for sheep, dead := range b.Half.Dead {
		prey = append(prey, near[sheep].And(dead.Not()))
	}
	s.When(s.Is("starve")).Require(rules.Any(prey...).Not(), MustKill, "a living sheep touches the wolf")

	s.When(s.Is("answer")).Disclose("found", me.Sheep.Equal(b.Half.Marked).Int())
}

// neighbours reports which sheep touch the wolf, by a side or a corner.
func (l lair) neighbours() [flock]rules.Bool {
	var near [flock]rules.Bool
	for wolf := range flock {
		here := l.Sheep.Is(wolf)
		for sheep := range near {
			down := sheep/side - wolf/side
			right := sheep%side - wolf%side
			if sheep != wolf && down*down <= 1 && right*right <= 1 {
				near[sheep] = near[sheep].Or(here)
			}
		}
	}
	return near
}
