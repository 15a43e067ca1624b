package player_test

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/wolf"
)

// fakeKeys prove and accept every action. These tests are about what a player keeps, and
// the commands' tests play with real keys.
type fakeKeys struct{}

func (fakeKeys) ActionVerifier(*rules.Game, game.KeyDigest) (game.ActionVerifier, error) {
	return fakeKeys{}, nil
}

func (fakeKeys) ActionProver(context.Context, *rules.Game) (game.ActionProver, error) {
	return fakeKeys{}, nil
}

func (fakeKeys) ActionKey() game.KeyDigest { return game.KeyDigest{} }

func (fakeKeys) ProveAction(context.Context, game.KeyDigest, game.Witness) (action.Groth16, error) {
	return action.Groth16("a proof"), nil
}

func (fakeKeys) VerifyAction(_, _ game.Digest, _ action.Groth16) error { return nil }

func withFakeKeys(p party) party {
	p.VerifyingKeys = fakeKeys{}
	p.ProvingKeys = fakeKeys{}
	return p
}

// startWolf returns a match of Wolf in which red is to hide.
func startWolf(t *testing.T, journal newJournal) (red party, first *game.Match) {
	red = withFakeKeys(newParty(t, journal))
	blue := withFakeKeys(newParty(t, journal))
	setup, err := game.NewSetup(wolf.Game, nil, rand.Reader)
	check(t, err)
	setup.ActionKey = new(fakeKeys{}.ActionKey())
	offered, err := red.Offer(t.Context(), setup)
	check(t, err)
	return red, red.act(blue.join(offered.Match), nil)
}

func hide(sheep int) *game.Typed { return withFields("hide", map[string]int{"sheep": sheep}) }

func kill(sheep int) *game.Typed { return withFields("kill", map[string]int{"sheep": sheep}) }

func TestTheSecretIsKeptAndPublicChoicesDoNotShowIt(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, first := startWolf(t, journal)
		view := red.look(red.act(first, hide(13)))
		secret, err := view.Secret()
		if err != nil || secret == "" {
			t.Errorf("got the secret %q and error %v", secret, err)
		}
		isKill := func(c rules.Choice) bool { return c.Kind == "kill" }
		if !slices.ContainsFunc(view.Choices(), isKill) || slices.ContainsFunc(view.PublicChoices(), isKill) {
			t.Errorf("the choices are %v, and in public %v", view.Choices(), view.PublicChoices())
		}
	})
}

func TestResumeNeedsAForgottenSecretAgain(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, first := startWolf(t, journal)
		old := red.clone()
		sent := red.act(first, hide(13))

		old.refusesToAct(sent, kill(8), player.ErrRolledBack)
		expect(t, old.resume(sent, nil), player.ErrRolledBack)
		err := old.resume(sent, hide(12))
		if rejection, ok := errors.AsType[*game.Rejection](err); !ok || rejection.Code != rules.WrongSecret {
			t.Errorf("a wrong secret gave the error %v", err)
		}
		check(t, old.resume(sent, hide(13)))
		old.act(sent, kill(8))
	})
}

func TestSecretsNeedKeys(t *testing.T) {
	red, first := startWolf(t, inMemory)
	red.ProvingKeys = nil
	red.refusesToAct(first, hide(13), game.ErrMissingKeys)

	red.VerifyingKeys = nil
	_, err := red.Look(t.Context(), first)
	expect(t, err, game.ErrMissingKeys)
}
