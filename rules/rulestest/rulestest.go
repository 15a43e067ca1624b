// Package rulestest tests a game against its circuit.
//
// Most games need only [Check]. For particular positions, [New] gives a [Kit], whose
// methods play as the engine does and fail the test if the circuit ever disagrees
// with the native run. The kit solves constraints and makes no keys or proofs.
package rulestest

import (
	"errors"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// A Kit tests one game, on behalf of one test.
type Kit struct {
	t    testing.TB
	game *rules.Game
}

// New returns a kit. Each game's circuits are compiled once in a process.
func New(t testing.TB, g *rules.Game) *Kit { return &Kit{t: t, game: g} }

// Judge returns the native run's verdict on a signed action, having checked that the
// circuit's is the same. Only an action that uses a secret needs its party.
func (k *Kit) Judge(p *game.Position, a action.Signed, party game.Party) error {
	k.t.Helper()
	t, verdict := p.Force(a, party)
	if t == nil {
		return verdict // the action has no witness to put to the circuit
	}
	if verdict == nil && !k.Action().Proves(t.Witness) {
		k.t.Fatalf("action %d, %s %v, is legal, but the circuit refuses it", a.Nonce, a.Kind, a.Params)
	}
	if verdict != nil && !k.Action().Refuses(t.Witness) {
		k.t.Fatalf("the circuit accepts %s %v, though %v", a.Kind, a.Params, verdict)
	}
	return verdict
}

// Try signs an action and judges it, and leaves the match as it is. For a simultaneous move
// that is yet to be sealed, it judges the seal, and then the move as if it were the first reveal.
func (k *Kit) Try(h *game.Hotseat, a rules.Action) error {
	k.t.Helper()
	signed, party, err := h.Sign(a)
	if err != nil {
		return err
	}
	if err := k.Judge(h.Position, signed, party); err != nil {
		return err
	}
	revealing := *h
	revealing.Position, err = h.Position.AfterSeals(a, party)
	if err != nil || revealing.Position == h.Position {
		return err
	}
	return k.Try(&revealing, a)
}

// Play is like [Kit.Try], and adds a legal action to the match.
func (k *Kit) Play(h *game.Hotseat, a rules.Action) error {
	k.t.Helper()
	if err := k.Try(h, a); err != nil {
		return err
	}
	_, err := h.Play(k.t.Context(), a)
	return err
}

// Script plays a script, such as "turnfold play" takes, up to its first illegal
// action. It returns the match so far, which is nil if the setup is refused.
func (k *Kit) Script(text string) (*game.Hotseat, error) {
	k.t.Helper()
	script, err := game.ReadScript(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	h, err := script.Start(k.t.Context(), game.Games{k.game}, nil, keyFromName)
	if err != nil {
		return nil, err
	}
	for _, typed := range script.Actions {
		a, err := h.Position.Parse(typed)
		if err != nil {
			return h, err
		}
		for isDue := true; isDue; a, isDue = h.DueReveal() {
			if err := k.Play(h, a); err != nil {
				return h, err
			}
		}
	}
	return h, nil
}

// keyFromName returns a key that follows from a player's name alone.
func keyFromName(name string) (action.Signer, error) {
	const seedBytes = 32
	return action.GenerateKey(strings.NewReader(name + strings.Repeat(" ", seedBytes)))
}

// Code returns the code of a rejection, "ok" for no error, and otherwise the error.
func Code(err error) rules.Code {
	if err == nil {
		return "ok"
	}
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return rejection.Code
	}
	return rules.Code(err.Error())
}
