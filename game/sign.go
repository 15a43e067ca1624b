package game

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A Party is a player or the referee, with what they keep to themselves.
type Party struct {
	action.Signer
	// Seed is needed by a player in a game with dice, secrets or simultaneous moves, and by
	// the referee of a solo game with dice.
	Seed action.Seed
	// Secret is what the player has hidden, as they typed it. Set it before the
	// action that hides it. It stays the same when the rules change the secret.
	Secret jsontext.Value
}

// Sign returns party's signature of the next action, legal or not. One that rolls
// dice then needs [Position.Countersign], and one that uses a secret needs
// [Position.Prove]. An open action that has no author gets party as one.
//
// For a simultaneous move, it returns the seal. Store the move before you release that, and
// give it here again once [Position.MustReveal] holds and the seat is awaited.
//
// Never sign or countersign two actions at one position. No circuit can see that, and
// it lets the other side choose between the two actions, and between two rolls. It can
// also give the match a second ending, and whoever signed twice loses that dispute.
func (p *Position) Sign(a action.Action, party Party) (action.Signed, error) {
	run, err := p.dryRun(a, party)
	signed := run.signed
	kind := p.kindOf(a)
	if err != nil || kind.Unsigned {
		return signed, err
	}
	if kind.Open && a.Author == nil {
		signed.Action, err = p.SignOpen(signed.Action, party, signed.Author.Serial)
		if err != nil {
			return signed, err
		}
	}
	if kind.Rolls {
		signed.Reveal = p.reveal(a.Seat, party)
	}
	m, _, err := p.moveOf(signed)
	if err != nil {
		return signed, err
	}
	signed.Signature, err = party.Sign(p.message(m.sent))
	return signed, err
}

// Countersign adds the other party's half of a roll to an action that passes
// [Position.CheckSent].
func (p *Position) Countersign(a action.Signed, party Party) (action.Signed, error) {
	if err := p.CheckSent(a); err != nil {
		return a, err
	}
	return p.countersign(a, party)
}

func (p *Position) countersign(a action.Signed, party Party) (action.Signed, error) {
	a.Countersignature.Reveal = p.reveal(p.Countersigner(a.Seat), party)
	m, _, err := p.moveOf(a)
	if err != nil {
		return a, err
	}
	a.Countersignature.Signature, err = party.Sign(p.message(m.final))
	return a, err
}

// CheckSent judges an action that rolls dice, and still awaits its countersignature.
func (p *Position) CheckSent(a action.Signed) error {
	m, violation, err := p.moveOf(a)
	switch {
	case err != nil:
		return err
	case violation != nil:
		return p.rejectViolation(violation)
	case !m.rolls.Known() || a.Countersignature != (action.Countersignature{}):
		return p.reject(rules.BadAction, "it awaits no countersignature")
	}
	if err := p.checkUnusedFields(a); err != nil {
		return err
	}

	key := p.parties.Players[a.Seat]
	if a.Nonce != p.Actions()+1 || !key.Verify(p.message(m.sent), a.Signature) {
		return p.reject(rules.BadSignature, "the signature is not valid for this action in this position")
	}
	commitments := slices.Clone(p.state.Commitments) // since Redeem writes to them
	trace := arith.Run(func(s arith.Scope) { m.reveal.Redeem(s, p.parties.Nonce, m.Seat, commitments) })
	if trace.Violation != nil {
		return p.rejectViolation(trace.Violation)
	}
	return p.Check(a.Action, Party{})
}

// Countersigner returns the seat that countersigns the rolls of seat. In a game of one seat
// it returns 1, which stands for the referee.
func (p *Position) Countersigner(seat int) int {
	return countersignerOf(p.game, p.state, arith.Const(seat)).Known()
}

// message returns what is signed at this position for a history that leads on from it.
func (p *Position) message(history arith.Value) action.Message {
	return action.Message{State: p.digest, History: history.Element()}
}

// reveal returns party's half of its seat's next roll.
func (p *Position) reveal(seat int, party Party) action.Reveal {
	k := p.seedUseOf(seat).rolls
	return action.Reveal{Secret: party.Seed.DiceSecret(k), Next: p.setup.commitment(party, seat, k+1)}
}

// moveOf writes the next action into the history. The violation, if any, says why it
// is not an action of this game.
func (p *Position) moveOf(a action.Signed) (move, *arith.Violation, error) {
	w, err := p.witness(a)
	if err != nil {
		return move{}, nil, err
	}
	var m move
	trace := arith.Run(func(s arith.Scope) { m = w.openMove(s, p.state) })
	return m, trace.Violation, nil
}
