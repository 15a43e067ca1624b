package offer

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

// Check fails with [player.ErrRelay] unless a relay's offer has the competition's game, context,
// referee, options and action key. It does not ask who is on the roster, which may have grown
// since the competition was read.
func Check(c competition.Competition, games game.Games, offered wire.Offer) error {
	err := c.CheckEligible(games, offered.Setup)
	if refusal, ok := errors.AsType[*competition.Refusal](err); ok {
		return unfit("%s", refusal.Message)
	}
	if err != nil {
		return err
	}
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil || !g.HasSecrets() {
		return err
	}
	pinned, err := ActionKey(c, g)
	if err != nil {
		return err
	}
	if named := offered.Setup.ActionKey; named == nil || *named != pinned {
		return unfit("its key for secret actions is not the one that %s pins", c.ID)
	}
	return nil
}

func unfit(format string, args ...any) error {
	return fmt.Errorf("%w: its offer does not fit the competition: %s", player.ErrRelay, fmt.Sprintf(format, args...))
}
