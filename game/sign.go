package game

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A Party is a player or the referee, with what they keep to themselves.
type Party struct {
	action.Signer
	// Seed is needed by a player in a game with dice or secrets.
	Seed action.Seed
	// Secret is what the player has hidden, as they typed it. Set it before the
	// action that hides it.
	Secret jsontext.Value
}

// Sign returns party's signature of the next action, legal or not. One that rolls
// dice then needs [Position.Countersign], and one that hides or reads a secret
// needs [Position.Prove].
//
// No circuit can see a rewind. Whoever signs or countersigns two actions at one
// position lets the other side choose between them, and between two rolls. They can
// also give the match a second ending, and lose a dispute over it for that reason.
func (p *Position) Sign(a action.Action, party Party) (action.Signed, error) {
	signed, _, err := p.rehearse(a, party)
	if err != nil {
		return signed, err
	}
	if kind, _ := p.game.Kind(a.Kind); kind.Rolls {
		signed.Reveal = p.reveal(a.Seat, party)
	}
	m, _, err := p.move(signed)
	if err == nil {
		signed.Signature, err = party.Sign(action.Message{State: p.digest, History: m.sent.Element()})
	}
	return signed, err
}

// Countersign adds the next seat's half of a roll to an action that passes
// [Position.CheckSent].
func (p *Position) Countersign(a action.Signed, party Party) (action.Signed, error) {
	if err := p.CheckSent(a); err != nil {
		return a, err
	}
	return p.countersign(a, party)
}

func (p *Position) countersign(a action.Signed, party Party) (action.Signed, error) {
	a.Countersignature.Reveal = p.reveal(p.Countersigner(a.Seat), party)
	m, _, err := p.move(a)
	if err == nil {
		a.Countersignature.Signature, err = party.Sign(action.Message{State: p.digest, History: m.final.Element()})
	}
	return a, err
}

// CheckSent judges an action that rolls dice, and still awaits its countersignature.
func (p *Position) CheckSent(a action.Signed) error {
	m, violation, err := p.move(a)
	switch {
	case err != nil:
		return err
	case violation != nil:
		return p.reject(violation.Code, violation.Reason)
	case !m.rolls.Known() || a.Countersignature != (action.Countersignature{}):
		return p.reject(rules.BadAction, "it awaits no countersignature")
	case a.Proof != nil || a.Commitment != (Digest{}):
		return p.reject(rules.BadAction, "the action uses no secret")
	case a.Nonce != p.Actions()+1 || !p.parties.Players[a.Seat].Verify(action.Message{State: p.digest, History: m.sent.Element()}, a.Signature):
		return p.reject(rules.BadSignature, "the signature is not valid for this action in this position")
	}
	trace := arith.Run(func(s arith.Scope) { m.reveal.Redeem(s, p.parties.Nonce, m.Seat, p.State().Commitments) })
	if v := trace.Violation; v != nil {
		return p.reject(v.Code, v.Reason)
	}
	return p.Check(a.Action, Party{})
}

// Countersigner returns the seat that countersigns the rolls of seat.
func (p *Position) Countersigner(seat int) int { return seatAfter(p.game, arith.Const(seat)).Known() }

func (p *Position) reveal(seat int, party Party) action.Reveal {
	k := p.tally(seat).rolls
	return action.Reveal{Secret: party.Seed.DiceSecret(k), Next: p.setup.commitment(party, seat, k+1)}
}

func (p *Position) move(a action.Signed) (m move, _ *arith.Violation, err error) {
	w, err := p.witness(a)
	if err != nil {
		return m, nil, err
	}
	trace := arith.Run(func(s arith.Scope) { m = w.openMove(s, p.state.History) })
	return m, trace.Violation, nil
}
