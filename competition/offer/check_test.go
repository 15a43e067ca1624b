package offer_test

import (
	"errors"
	"testing"

	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules/wolf"
)

func TestALiveOfferMustHaveEveryTerm(t *testing.T) {
	cup, setup := wolfCup(t)
	cup.Setups = append(cup.Setups, setup.Options)
	fair, err := offer.Complete(cup, wolf.Game, setup, entrant)
	if err != nil {
		t.Fatal(err)
	}
	games := game.Games{wolf.Game}
	if err := offer.Check(cup, games, wire.Offer{Setup: fair}); err != nil {
		t.Errorf("a fair offer gave the error %v", err)
	}
	changes := map[string]func(*game.Setup){
		"game":          func(s *game.Setup) { s.Game = "arena" },
		"rules":         func(s *game.Setup) { s.RulesVersion++ },
		"context":       func(s *game.Setup) { s.Context = "cup/2" },
		"referee":       func(s *game.Setup) { s.Referee = &stranger },
		"no referee":    func(s *game.Setup) { s.Referee = nil },
		"options":       func(s *game.Setup) { s.Options = []byte(`{"rigged":1}`) },
		"action key":    func(s *game.Setup) { s.ActionKey = &game.KeyDigest{9} },
		"no action key": func(s *game.Setup) { s.ActionKey = nil },
	}
	for name, change := range changes {
		changed := fair
		change(&changed)
		if err := offer.Check(cup, games, wire.Offer{Setup: changed}); !errors.Is(err, player.ErrRelay) {
			t.Errorf("another %s gave the error %v", name, err)
		}
	}
}
