package game

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
)

// A move is an action that has been written into the history, but not yet judged.
type move struct {
	gadget.Body
	traits
	// countersigner is the party that gives the other half of a roll.
	countersigner         arith.Int
	reveal, counterReveal gadget.Reveal
	// authorKey signs openID in an open action, and author is its x. The last two are 0 in any other.
	authorKey      gadget.Point
	author, openID arith.Value
	// sent is the history that the action's party signs. final is the same, or for
	// a roll the history that the other party countersigns.
	sent, final arith.Value
}

// openMove takes the action, its author and its reveals as advice, and hashes them into
// the state's history. Every one of them goes into a history that must be signed, so the
// prover can alter none.
func (w witness) openMove(s arith.Scope, state State) move {
	const section = "action and history"
	s.Section(section)
	g := w.game
	m := move{Body: arith.Open(s, "action", w.body)}
	m.traits = traitsOf(s, g, m.Body, w.skipsRare)

	signed := m.Body
	if hasKind(g, isOpen) {
		w.openAuthor(s.When(m.isOpen), &m)
		signed.Authored = []arith.Value{m.openID}
		s.Section(section)
	}
	switch {
	case m.mayRoll:
		m.countersigner = countersignerOf(g, state, m.Seat)
		m.reveal = gadget.OpenReveal(s.When(m.rolls), "reveal", w.signed.Reveal)
		m.counterReveal = gadget.OpenReveal(s.When(m.rolls), "counter-reveal", w.signed.Countersignature.Reveal)
		m.sent = signed.Sent(s, state.History, m.reveal)
		m.final = arith.If(m.rolls, gadget.Answered(m.sent, m.counterReveal), m.sent)
	case g.HasRolls():
		m.sent = signed.Sent(s, state.History, gadget.Reveal{})
		m.final = m.sent
	default:
		m.sent = signed.Sent(s, state.History)
		m.final = m.sent
	}
	return m
}

// whereSigned returns the part of s in which the move needs its party's signature. An unsigned
// kind has no parameters, so it leaves the prover nothing to choose.
func (m move) whereSigned(s arith.Scope) arith.Scope {
	if m.isUnsigned.IsKnownFalse() {
		return s
	}
	return s.When(m.isUnsigned.Not())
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
	w.requireSigned(m.whereSigned(s), "signature", w.signed.Signature, signer, from, m.sent)
	if !m.mayRoll {
		return
	}

	// The other party signs a roll too. Otherwise, once it had revealed its secret for one
	// action, the prover could use that secret for another, whose dice it now knows.
	// Where that is the referee, the check of the setup has made sure that there is one.
	countersigner := arith.Pick(parties.rollingKeys(w.game), m.countersigner).Get()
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
