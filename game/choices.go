package game

import (
	"maps"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// maxChoicesOfKind limits the actions that are tried, in a game that suggests none.
const maxChoicesOfKind = 1024

// Choices lists what party may do next from a seat, other than resign. A choice
// that hides a secret stands for every secret that the rules allow.
func (p *Position) Choices(seat int, party Party) []rules.Choice {
	if p.Outcome().Finished || seat != p.Awaited() {
		return nil
	}
	var legal []rules.Choice
	for _, choice := range p.candidates(seat) {
		choice.Seat = seat
		if p.allows(choice.Action, party) {
			legal = append(legal, choice)
		}
	}
	return legal
}

// allows reports whether an action is legal. One that hides has no secret yet, so only
// the public rules are asked about it.
func (p *Position) allows(a action.Action, party Party) bool {
	if p.kindOf(a).Secret != rules.Hides {
		return p.Check(a, party) == nil
	}
	w, err := p.witness(p.unsigned(a))
	if err != nil {
		return false
	}
	trace := arith.Run(func(s arith.Scope) { p.runPublicRules(s, w) })
	return trace.Violation == nil
}

// candidates returns the actions that the game suggests, or else all that are tried.
func (p *Position) candidates(seat int) []rules.Choice {
	if choices, suggests := definitionOf(p.game).Choices(p.board, seat); suggests {
		return choices
	}
	var choices []rules.Choice
	for _, kind := range p.game.Kinds {
		choices = append(choices, everyChoice(p.game, kind)...)
	}
	return choices
}

// everyChoice returns a kind with every value of its parameters. A parameter that would
// make too many choices is left at 0, with a note.
func everyChoice(g *rules.Game, kind rules.Kind) []rules.Choice {
	choices := []rules.Choice{{Action: action.Action{Kind: kind.Name, Params: map[string]int{}}}}
	for _, name := range kind.Params {
		values := 1 << paramOf(g, name).Bits
		if len(choices)*values > maxChoicesOfKind {
			values = 1
			for i := range choices {
				choices[i].Note = "or other values"
			}
		}
		choices = withEachValue(choices, name, values)
	}
	return choices
}

// withEachValue returns a copy of each choice for each of a parameter's first values.
func withEachValue(choices []rules.Choice, param string, values int) []rules.Choice {
	var copies []rules.Choice
	for _, choice := range choices {
		for value := range values {
			choice.Params = maps.Clone(choice.Params)
			choice.Params[param] = value
			copies = append(copies, choice)
		}
	}
	return copies
}
