package game

import (
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// A player keeps only what they hid, and their seed. Whatever the rules have made of the secret
// since then follows from those and the match, so it can be neither lost nor left out of date.

// A secretChange is an action that changed a seat's secret since that was hidden.
type secretChange struct {
	before *Position
	signed action.Signed
	// known is its result for the party that last asked, so that each change is run once.
	known atomic.Pointer[changedSecret]
}

type changedSecret struct {
	seed   action.Seed
	typed  string
	secret engine.Secret
}

// heldBy returns a seat's secret as it now is, from what party hid.
func (p *Position) heldBy(seat int, party Party) (engine.Secret, error) {
	change := p.seedUseOf(seat).lastChange
	if change == nil {
		return definitionOf(p.game).ParseSecret(party.Secret)
	}
	known := change.known.Load()
	if known != nil && known.seed == party.Seed && known.typed == string(party.Secret) {
		return known.secret, nil
	}

	before := change.before
	w, err := before.witnessWithSecret(change.signed, party)
	if err != nil {
		return nil, err
	}
	var result secretResult
	arith.Run(func(s arith.Scope) {
		result = w.secret.step(s, p.game, before.state, before.board, before.runPublicRules(s, w))
	})
	change.known.Store(&changedSecret{seed: party.Seed, typed: string(party.Secret), secret: result.Changed})
	return result.Changed, nil
}

// secretFor returns what party holds for an action, or nil in a game with no secrets.
func (p *Position) secretFor(a action.Action, party Party) (*secret, error) {
	if !p.game.HasSecrets() {
		return nil, nil
	}
	kind := p.kindOf(a)
	newSalt := party.Seed.Salt(p.Actions() + 1)
	x := new(secret)
	var err error
	switch {
	case kind.Secret == rules.Hides:
		x.salt = newSalt
		x.hidden, err = definitionOf(p.game).ParseSecret(party.Secret)
	case kind.Secret != rules.Public && party.Secret != nil: // with none, the rules refuse it for their own reason
		x.salt = party.Seed.Salt(p.seedUseOf(a.Seat).hiddenAt)
		x.hidden, err = p.heldBy(a.Seat, party)
	}
	if err != nil {
		return nil, p.rejectUnencodable(err)
	}
	if kind.ChangesSecret() {
		x.nextSalt = newSalt
	}
	return x, nil
}

// DescribeSecret shows a seat the secret that party holds for it, if any.
func (p *Position) DescribeSecret(seat int, party Party) (string, error) {
	if party.Secret == nil {
		return "", nil
	}
	held, err := p.heldBy(seat, party)
	if err != nil {
		return "", err
	}
	return definitionOf(p.game).DescribeSecret(p.board, seat, held), nil
}

// DrawSecret returns the board as a seat sees it with the secret that party holds for it. It
// returns nil if there is no secret, or the game has no such picture.
func (p *Position) DrawSecret(seat int, party Party) (*rules.Picture, error) {
	if party.Secret == nil {
		return nil, nil
	}
	held, err := p.heldBy(seat, party)
	if err != nil {
		return nil, err
	}
	return definitionOf(p.game).DrawSecret(p.board, seat, held), nil
}

// DrawDraft is like [Position.DrawSecret] for a secret that the seat has yet to hide, in a
// game that has secrets.
func (p *Position) DrawDraft(seat int, typed jsontext.Value) (*rules.Picture, error) {
	definition := definitionOf(p.game)
	draft, err := definition.ParseSecret(typed)
	if err != nil {
		return nil, err
	}
	return definition.DrawSecret(p.board, seat, draft), nil
}
