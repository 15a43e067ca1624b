package game

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A move is an action that has been written into the history, but not yet judged.
type move struct {
	gadget.Body
	traits
	// countersigner is the seat that gives the other half of a roll.
	countersigner         arith.Int
	reveal, counterReveal gadget.Reveal
	// sent is the history that the action's party signs. final is the same, or for
	// a roll the history that the other seat countersigns.
	sent, final arith.Value
}

// openMove takes the action and its reveals as advice, and hashes them into the
// history. Every one of them goes into a history that must be signed, so the prover
// can alter none.
func (w witness) openMove(s arith.Scope, history arith.Value) move {
	s.Section("action and history")
	m := move{Body: arith.Open(s, "action", w.body)}
	m.traits = traitsOf(s, w.game, m.Body)
	if w.game.Dice == 0 {
		m.sent = m.Sent(s, history)
		m.final = m.sent
		return m
	}
	m.countersigner = seatAfter(w.game, m.Seat)
	m.reveal = gadget.OpenReveal(s.When(m.rolls), "reveal", w.signed.Reveal)
	m.counterReveal = gadget.OpenReveal(s.When(m.rolls), "counter-reveal", w.signed.Countersignature.Reveal)
	m.sent = m.Sent(s, history, m.reveal)
	m.final = arith.If(m.rolls, gadget.Answered(m.sent, m.counterReveal), m.sent)
	return m
}

// authenticate requires the signatures that a move needs in the state with this digest.
// Each is of that state and of a history that holds the move, so it serves for no other
// action, position or match.
func (w witness) authenticate(s arith.Scope, m move, parties parties, from arith.Value) {
	s.Section("signatures")

	// The referee signs a timeout, and the seat's own player signs anything else. The
	// seat is known to be one of the game's, so either way the key is a real one.
	parties.requireReferee(s.When(m.timesOut))
	player := arith.Pick(parties.Players, m.Seat).Get()
	signer := arith.If(m.timesOut, parties.Referee, player)
	w.requireSigned(s, "signature", w.signed.Signature, signer, from, m.sent)
	if w.game.Dice == 0 {
		return
	}

	// The next seat signs a roll too. Otherwise, once it had revealed its secret for one
	// action, the prover could use that secret for another, whose dice it now knows.
	countersigner := arith.Pick(parties.Players, m.countersigner).Get()
	countersignature := w.signed.Countersignature.Signature
	w.requireSigned(s.When(m.rolls), "countersignature", countersignature, countersigner, from, m.final)
}

// requireSigned requires, wherever s is enabled, key's signature of (state, history).
func (w witness) requireSigned(
	s arith.Scope, name string, signature action.Signature, key gadget.Point, state, history arith.Value,
) {
	opened := gadget.OpenSignature(s, name, signature)
	if w.postpone == nil {
		opened.Require(s, key, state, history)
		return
	}
	if s.Enabled().Known() {
		message := action.Message{State: state.Element(), History: history.Element()}
		w.postpone(func() bool { return key.Verify(message, signature) })
	}
}

// roll returns the move's dice. If the move rolls, both secrets must open their seats'
// commitments in the state, which roll then replaces with the next ones.
func (m move) roll(s arith.Scope, g *rules.Game, state State, setupNonce arith.Value) []arith.Int {
	if g.Dice == 0 {
		return nil
	}
	s.Section("dice")
	m.reveal.Redeem(s.When(m.rolls), setupNonce, m.Seat, state.Commitments)
	m.counterReveal.Redeem(s.When(m.rolls), setupNonce, m.countersigner, state.Commitments)
	return gadget.Roll(s, state.Match, m.Nonce, m.reveal, m.counterReveal, g.Dice)
}
