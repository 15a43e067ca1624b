package player

import (
	"math/rand/v2"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
)

// BotAction returns what the game's bot would do in the party's place, while [View.NeedsDecision] holds.
func (v *View) BotAction(random *rand.Rand) (game.Typed, error) {
	a := v.Position.BotAction(v.Seat, v.party, random)
	typed := game.Spell(v.Game, a)
	if a.Secret == nil {
		return typed, nil
	}
	// The fields of a secret stand beside the parameters, and decoding into a map adds to it.
	err := json.Unmarshal(a.Secret, &typed.Fields)
	return typed, err
}
