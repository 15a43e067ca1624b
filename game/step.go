package game

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// This file is the statement that an action's leaf proves, for public digests From and
// To. A state hashes to From. The party that is entitled to act signed an action in that
// state. The action is legal. The state that it leads to hashes to To.
//
// The prover chooses everything in a witness, so each part must be tied to From:
//
//   - The state must hash to From.
//   - The parties' keys must hash to the state's match ID.
//   - The board must hash to the state's root, and each row of a table to the board.
//   - The action must be signed, together with From, by one of those keys (move.go).
//   - Each dice secret must open a commitment in the state (roll.go).
//   - A seat's secret must open its commitment in the state (secret.go).
//   - A simultaneous move must open its seal in the state (sealing.go).
//   - An open action must also be signed by its author (open.go).
//
// The next state is computed from these alone (advance.go), so the prover has no say in it.
// A leaf does not show that From is a state that the match ever reached. That follows only
// from a chain of leaves that starts at the match's first state.

// A witness is what a prover knows of one action. When compiling, it gives only
// the shapes.
type witness struct {
	game    *rules.Game
	parties parties
	state   State
	board   engine.Board
	body    gadget.Body
	signed  action.Signed // for its reveals and signatures
	secret  *secret       // nil for a game with none, or if a proof stands in for it
	// skipsRare holds in the steps of a pack that take no rare kind of action.
	skipsRare bool
	// postpone, if a native run has it, is given each signature's check to make later.
	postpone postponer
}

// A stepResult is what an action leads to.
type stepResult struct {
	from, to arith.Value
	state    State
	board    engine.Board
	move     move
	input    engine.Input
	progress engine.Progress
}

// actionTableLevels is how far below a table's root an action's paths stop. The paths
// then share one hash.
const actionTableLevels = 1

// step is the whole statement. It runs natively to play, and compiles to the circuit.
func (w witness) step(s arith.Scope) stepResult {
	s.Section("state")
	state := arith.Open(s, "state", w.state)
	from := state.digest(s, w.game)
	parties, board := w.openMatch(s, state, actionTableLevels)

	m := w.openMove(s, state)
	w.authenticate(s, m, parties, from)
	w.requireAuthor(s, m, state.Match)
	rolled := m.roll(s, w.game, state, parties.Nonce)
	r := advance(s, w.game, state, state.Board, board, m, rolled)
	if w.secret != nil {
		w.secret.bind(s, w.game, state, board, r)
	}
	r.from = from
	r.finish(s, w.game)
	return r
}

// finish hashes the board into the state, and then the state.
func (r *stepResult) finish(s arith.Scope, g *rules.Game) {
	s.Section("board")
	r.state.Board = rootOf(s, r.board)
	s.Section("state")
	r.to = r.state.digest(s, g)
}

// openMatch takes the keys and the board as advice, and requires that they are the ones
// that the state commits to. tableLevels is as for [engine.Board].
func (w witness) openMatch(s arith.Scope, state State, tableLevels int) (parties, engine.Board) {
	// Without this, a prover could put its own key in another's seat.
	s.Section("keys")
	parties := arith.Open(s, "setup", w.parties)
	s.RequireEqual(parties.matchID(), state.Match, rules.BadSetup, "the keys are not this match's")

	// Without this, a prover could play on a board of its own making.
	s.Section("board")
	board := w.board.Open(s, tableLevels)
	s.RequireEqual(rootOf(s, board), state.Board, rules.BadSetup, "the board is not this state's")
	return parties, board
}

func rootOf(s arith.Scope, board engine.Board) arith.Value { return board.RootOf(board.Pack(s)) }
