package game

import (
	"cmp"
	"maps"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// Choices lists what party may do next from a seat, other than resign. A choice
// that hides a secret stands for every secret that the rules allow.
func (p *Position) Choices(seat int, party Party) (legal []rules.Choice) {
	if p.Outcome().Finished || seat != p.Awaited() {
		return nil
	}
	for _, choice := range p.candidates(seat) {
		choice.Seat = seat
		if kind, _ := p.game.Kind(choice.Kind); kind.Secret == rules.Hides {
			// With no secret to go on, only the public rules can be asked.
			if w, err := p.witness(p.unsigned(choice.Action)); err == nil && p.practise(w, nil) == nil {
				legal = append(legal, choice)
			}
		} else if p.Check(choice.Action, party) == nil {
			legal = append(legal, choice)
		}
	}
	return legal
}

// candidates returns the actions that the game suggests, or else all that are tried.
func (p *Position) candidates(seat int) []rules.Choice {
	choices, suggested := p.game.Choices(p.board, seat)
	if !suggested {
		for _, kind := range p.game.Kinds {
			choices = append(choices, everyChoice(p.game, kind)...)
		}
	}
	return choices
}

// everyChoice returns a kind with every value of its parameters, if those are few.
func everyChoice(g *rules.Game, kind rules.Kind) []rules.Choice {
	const most = 1024
	choices := []rules.Choice{{Action: action.Action{Kind: kind.Name, Params: map[string]int{}}}}
	for _, name := range kind.Params {
		values := 1 << paramOf(g, name).Bits
		note := ""
		if len(choices)*values > most {
			values = 1
			note = "or other values"
		}
		var more []rules.Choice
		for _, c := range choices {
			for value := range values {
				c.Params, c.Note = maps.Clone(c.Params), cmp.Or(note, c.Note)
				c.Params[name], more = value, append(more, c)
			}
		}
		choices = more
	}
	return choices
}
