package game

import (
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// maxChoicesOfKind limits the actions that are tried, in a game that suggests none.
const maxChoicesOfKind = 1024

// Choices lists what party may do next from a seat, other than resign. A choice
// that hides a secret stands for every secret that the rules allow.
func (p *Position) Choices(seat int, party Party) []rules.Choice {
	if p.state.isFinished() || (seat != p.Awaited() && !slices.Contains(p.Choosing(), seat)) {
		return nil
	}
	var legal []rules.Choice
	for _, choice := range p.candidates(seat) {
		choice.Seat = seat
		isLegal := p.allows(choice.Action, party)
		if !isLegal && p.kindOf(choice.Action).EndsTurn == rules.Optional {
			// The rules may demand that this action ends the turn, or that it does not.
			choice.EndTurn = !choice.EndTurn
			isLegal = p.allows(choice.Action, party)
		}
		if isLegal {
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
	w, err := p.witness(p.unsigned(a, party))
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
		if !isSeal(p.game, kind) {
			choices = append(choices, everyChoice(p.game, kind)...)
		}
	}
	return choices
}

// everyChoice returns a kind with every value of its parameters. A list, and a parameter that
// would make too many choices, are left at 0, with a note.
func everyChoice(g *rules.Game, kind rules.Kind) []rules.Choice {
	zeros := rules.Choice{Action: action.Action{Kind: kind.Name, Params: map[string]int{}}}
	var varied []rules.Param
	count := 1
	for _, name := range kind.Params {
		param := paramOf(g, name)
		switch {
		case param.Length > 0:
			if zeros.Lists == nil {
				zeros.Lists = map[string][]int{}
			}
			zeros.Lists[name] = make([]int, param.Length)
			zeros.Note = otherValues
		case count<<param.Bits > maxChoicesOfKind:
			zeros.Params[name] = 0
			zeros.Note = otherValues
		default:
			count <<= param.Bits
			varied = append(varied, param)
		}
	}
	choices := []rules.Choice{zeros}
	for _, param := range varied {
		choices = withEachValue(choices, param)
	}
	return choices
}

const otherValues = "or other values"

// withEachValue returns a copy of each choice for each of a parameter's values.
func withEachValue(choices []rules.Choice, param rules.Param) []rules.Choice {
	least := 0
	if param.Signed {
		least = -1 << (param.Bits - 1)
	}
	var copies []rules.Choice
	for _, choice := range choices {
		for i := range 1 << param.Bits {
			choice.Params = maps.Clone(choice.Params)
			choice.Params[param.Name] = least + i
			copies = append(copies, choice)
		}
	}
	return copies
}
