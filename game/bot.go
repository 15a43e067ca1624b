package game

import (
	"math/rand/v2"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// BotAction returns what the game's bot does for party in a seat: what its Strategy picks among
// the legal choices, or else one at random. With no legal choice, it resigns.
func (p *Position) BotAction(seat int, party Party, random *rand.Rand) action.Action {
	var legal []action.Action
	for _, choice := range p.Choices(seat, party) {
		legal = append(legal, choice.Action)
	}
	if len(legal) == 0 {
		return action.Action{Seat: seat, Kind: action.Resign}
	}
	a := definitionOf(p.game).Strategy(random, p.board, seat, legal)
	a.Seat = seat
	if p.kindOf(a).Secret == rules.Hides && a.Secret == nil {
		a.Secret = botSecret(p.game, random)
	}
	return a
}

// botSecret returns a random secret, or one with no fields if the game supplies none.
func botSecret(g *rules.Game, random *rand.Rand) jsontext.Value {
	if secret := g.RandomSecret(random); secret != nil {
		return secret
	}
	return jsontext.Value("{}")
}
