// Package turn is the third level of a match: one player's phases, in order. It
// decides which phase may follow which, and who may end the turn.
//
// [State.Admit] and [State.Settle] are all of its rules. They run natively and in
// the action circuit, on either side of the game's own step. Package game calls them.
package turn

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/phase"
	"github.com/turnfold/turnfold/rules"
)

// A State describes the turn of the latest action. It rolls over only at the next
// action, so that the last state of a turn still tells of the whole turn. The
// board's present root is in the game's state.
type State struct {
	// Nonce is the turn's number, from 1.
	Nonce  arith.Int `json:"nonce" bits:"24"`
	Player arith.Int `json:"player" bits:"3"`
	// First is the nonce of its first action.
	First arith.Int `json:"first_action" bits:"24"`
	// Closed holds once its player or the rules have ended it, or the match is over.
	Closed arith.Bool `json:"closed"`
	// Start is the board's root before it.
	Start arith.Value `json:"start_root"`
	Phase phase.State `json:"phase"`
}

// Initial returns the state before the first turn.
func Initial() State { return State{Closed: arith.Truth(true)} }

// Admit returns the state with e in it, and whether e begins a phase. If t is
// closed, e opens a turn for player.
func (t State) Admit(s arith.Scope, e phase.Entry, player arith.Int) (_ State, beginsPhase arith.Bool) {
	// An action that prepares the match must come while no turn has a number.
	s.When(e.BeforeTurns).RequireZero(t.Nonce.Value(), rules.WrongPhase, "the first turn has begun")

	// Any other action opens the next turn if this one is closed. That turn has no
	// phase yet, so its first action may be of any.
	opens := t.Closed.And(e.BeforeTurns.Not())
	opened := State{Nonce: t.Nonce.Add(arith.Const(1)), Player: player, First: e.Nonce, Start: e.Root}
	t = arith.If(opens, opened, t)

	// Phases only go forward within a turn, so none can begin twice.
	current := t.Phase.Nonce
	t.Phase, beginsPhase = t.Phase.Admit(s, e)
	s.When(beginsPhase).Require(current.Less(e.Phase), rules.WrongPhase, "a later phase of this turn has begun")
	return t, beginsPhase
}

// Settle closes the turn if the action of seat ends it, or if the rules close it, as they do
// at the end of the match.
func (t State) Settle(s arith.Scope, seat arith.Int, endsTurn, isClosedByRules arith.Bool) State {
	// A game may await another seat inside a turn, and that seat must not cut it short.
	ends := s.When(endsTurn)
	ends.RequireEqual(seat.Value(), t.Player.Value(), rules.WrongTurn, "only its own player can end a turn")
	t.Closed = arith.Any(t.Closed, endsTurn, isClosedByRules)
	return t
}

// IsWholeFrom reports whether the actions from first on, which led to t, are the
// whole of t.
func (t State) IsWholeFrom(first int) bool { return t.Closed.Known() && t.First.Known() == first }
