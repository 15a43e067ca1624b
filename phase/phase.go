// Package phase is the second level of a match: a run of actions of one sort,
// such as a turn's movement. It decides which action may follow which.
//
// [State.Admit] is all of its rules. It runs natively and in the action circuit,
// through package turn. A program reads a [State] in a proof, and calls nothing here.
package phase

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A State describes the latest phase of the current turn that has an action. The
// zero State stands for none. The board's present root is in the game's state.
type State struct {
	// Nonce is the phase's place in the turn, from 1.
	Nonce arith.Int `json:"nonce" bits:"4"`
	// Player is the seat that began it.
	Player arith.Int `json:"player" bits:"3"`
	// First is the nonce of its first action, and Actions counts them.
	First   arith.Int `json:"first_action" bits:"24"`
	Actions arith.Int `json:"actions" bits:"24"`
	// Start is the board's root before it.
	Start arith.Value `json:"start_root"`
}

// An Entry is an action as phases and turns see it.
type Entry struct {
	Nonce, Seat arith.Int
	// Phase is the place of its kind's phase, or 0 if it belongs to none.
	Phase arith.Int
	// Awaited is the seat whose move it is.
	Awaited arith.Int
	// Forfeits holds for a resignation or a timeout, which may come out of turn.
	Forfeits arith.Bool
	// BeforeTurns holds for an action that prepares the match, and is in no turn.
	BeforeTurns arith.Bool
	// Root is the board's root before it.
	Root arith.Value
}

// Admit returns the state after e, and whether e begins a phase.
func (p State) Admit(s arith.Scope, e Entry) (_ State, begins arith.Bool) {
	// Only the seat that is awaited may act, but any seat may forfeit.
	plays := s.When(e.Forfeits.Not())
	plays.RequireEqual(e.Seat.Value(), e.Awaited.Value(), rules.WrongTurn, "it is another seat's move")

	// An action of any other phase begins that phase. Package turn checks that it is a
	// later one. An action of no phase leaves the state as it is.
	hasPhase := e.Phase.Is(0).Not()
	begins = hasPhase.And(e.Phase.Equal(p.Nonce).Not())
	begun := State{Nonce: e.Phase, Player: e.Seat, First: e.Nonce, Start: e.Root}
	p = arith.If(begins, begun, p)
	p.Actions = p.Actions.Add(hasPhase.Int())
	return p, begins
}

// ConsistsOf reports whether actions first to last, which led to p, are all of p so
// far and nothing else. More of the phase may have followed.
func (p State) ConsistsOf(first, last int) bool {
	return p.First.Known() == first && p.Actions.Known() == last-first+1
}
