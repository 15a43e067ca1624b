// Package offer builds the setup of a match that is to count in a competition. It finds
// whatever would keep the match from counting before the match is played.
//
// Call [CheckDates], and make a setup with [game.NewSetup] from [DefaultOptions] or a
// player's own. Give that to [Complete], and the result to Offer in package player.
// A player who is offered a live match calls [Check].
package offer

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// CheckDates returns a [*competition.Refusal] if the competition has closed. Its dates
// bound only submission, so a match may be played before it opens.
func CheckDates(c competition.Competition, now time.Time) error {
	if c.Status(now) == competition.Upcoming {
		return nil
	}
	return c.CheckOpen(now)
}

// DefaultOptions returns the first options that the competition pins, or else the fair
// ones of its game g. It returns nil if there are neither.
func DefaultOptions(c competition.Competition, g *rules.Game) jsontext.Value {
	if len(c.Setups) > 0 {
		return c.Setups[0]
	}
	fair, err := g.FairOptions()
	if err != nil {
		return nil
	}
	return fair
}

// Complete returns a setup, which has no players yet, with the competition's context,
// referee and action key. It fails unless the match would count with the offerer in seat 0.
func Complete(
	c competition.Competition, g *rules.Game, setup game.Setup, offerer action.PublicKey,
) (game.Setup, error) {
	setup.Context = c.Context
	setup.Referee = c.Referee

	seated := setup
	seated.Players = []game.Player{{Key: offerer}}
	if err := c.CheckEligible(game.Games{g}, seated); err != nil {
		return game.Setup{}, err
	}
	if !g.HasSecrets() {
		return setup, nil
	}
	key, err := ActionKey(c, g)
	if err != nil {
		return game.Setup{}, err
	}
	setup.ActionKey = &key
	return setup, nil
}

// ActionKey returns the key that the competition pins for secret actions.
func ActionKey(c competition.Competition, g *rules.Game) (game.KeyDigest, error) {
	circuit := keys.ActionCircuit(g).Name
	for _, pin := range c.Keys {
		if pin.Circuit == circuit {
			return game.KeyDigest(pin.Key), nil
		}
	}
	return game.KeyDigest{}, fmt.Errorf("%w: competition %s pins none for %s", keys.ErrMissing, c.ID, circuit)
}
