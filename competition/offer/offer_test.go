package offer_test

import (
	"crypto/rand"
	"errors"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
)

var (
	entrant  = action.PublicKey{1}
	referee  = action.PublicKey{2}
	stranger = action.PublicKey{3}
	pinned   = keys.Digest{4}
)

// wolfCup returns a competition, and a setup with its default options.
func wolfCup(t *testing.T) (competition.Competition, game.Setup) {
	cup := competition.Competition{
		Terms: competition.Terms{
			ID:      "cup",
			Game:    wolf.Game.Name,
			Referee: &referee,
			Roster:  []competition.Entrant{{Name: "red", Key: entrant}},
		},
		Context:      "cup/1",
		RulesVersion: wolf.Game.Version,
		Keys:         []aggregator.KeyName{{Circuit: keys.ActionCircuit(wolf.Game).Name, Key: pinned}},
	}
	setup, err := game.NewSetup(wolf.Game, offer.DefaultOptions(cup, wolf.Game), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return cup, setup
}

func TestASetupTakesTheCompetitionsTerms(t *testing.T) {
	cup, setup := wolfCup(t)
	setup, err := offer.Complete(cup, wolf.Game, setup, entrant)
	if err != nil {
		t.Fatal(err)
	}
	if setup.Context != cup.Context || *setup.Referee != referee || *setup.ActionKey != game.KeyDigest(pinned) {
		t.Errorf("got the setup %+v", setup)
	}
	if len(setup.Players) > 0 {
		t.Error("a seat is already taken")
	}
}

func TestAMatchThatCouldNotCountIsRefused(t *testing.T) {
	cup, setup := wolfCup(t)
	_, err := offer.Complete(cup, wolf.Game, setup, stranger)
	if _, refused := errors.AsType[*competition.Refusal](err); !refused {
		t.Errorf("a player who is not on the roster got the error %v", err)
	}
	cup.Keys = nil
	if _, err := offer.Complete(cup, wolf.Game, setup, entrant); !errors.Is(err, keys.ErrMissing) {
		t.Errorf("a competition with no action key gave the error %v", err)
	}
}

func TestTheFirstPinnedOptionsAreTheDefault(t *testing.T) {
	cup, _ := wolfCup(t)
	cup.Setups = []jsontext.Value{[]byte(`{"first":1}`), []byte(`{"second":2}`)}
	if got := offer.DefaultOptions(cup, wolf.Game); string(got) != `{"first":1}` {
		t.Errorf("got the options %s", got)
	}
}

func TestAMatchMayBeOfferedUntilTheCompetitionCloses(t *testing.T) {
	cup, _ := wolfCup(t)
	cup.Opens = time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)
	cup.Closes = cup.Opens.Add(time.Hour)
	for _, now := range []time.Time{cup.Opens.Add(-time.Hour), cup.Opens} {
		if err := offer.CheckDates(cup, now); err != nil {
			t.Errorf("at %v: %v", now, err)
		}
	}
	if offer.CheckDates(cup, cup.Closes) == nil {
		t.Error("a closed competition takes an offer")
	}
}
