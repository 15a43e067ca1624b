package game

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/phase"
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
//   - Each dice secret must open a commitment in the state (move.go).
//   - A seat's secret must open its commitment in the state (secret.go).
//
// The next state is computed from these alone, so the prover has no say in it. A leaf
// does not show that From is a state that the match ever reached. That follows only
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
	reports  map[string]int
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

	m := w.openMove(s, state.History)
	w.authenticate(s, m, parties, from)
	dice := m.roll(s, w.game, state, parties.Nonce)
	r := advance(s, w.game, state, state.Board, board, m, dice)
	if w.secret != nil {
		w.secret.bind(s, state, board, r)
	}

	s.Section("board")
	r.state.Board = rootOf(s, r.board)
	s.Section("state")
	r.from = from
	r.to = r.state.digest(s, w.game)
	return r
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

// hierarchySection counts the engine's own rules, on either side of the game's.
const hierarchySection = "phase, turn and game"

// advance judges a move by the rules of the match, the turn, the phase and the game. It
// returns the board and the state after it, but leaves the state's root of the board
// for the caller to set. A turn or phase that begins records root as its start.
func advance(
	s arith.Scope, g *rules.Game, state State, root arith.Value, board engine.Board, m move, dice []arith.Int,
) stepResult {
	s.Section(hierarchySection)
	state = arith.Clone(state)
	state.record(s, m)
	forfeits := m.resigns.Or(m.timesOut)
	entry := phase.Entry{
		Nonce:       m.Nonce,
		Seat:        m.Seat,
		Phase:       m.phase,
		Awaited:     state.Awaited,
		Forfeits:    forfeits,
		BeforeTurns: m.beforeTurns,
		Root:        root,
	}
	var beginsPhase arith.Bool
	state.Turn, beginsPhase = state.Turn.Admit(s, entry, state.Player)

	// A hiding action replaces its seat's commitment. secret.go checks it against the secret.
	for _, commitment := range m.Hidden {
		arith.Pick(state.Secrets, m.Seat).Set(s.When(m.hides), commitment)
	}

	// Unless the game says otherwise, the end of a turn gives the next seat the move.
	progress := engine.Progress{Scores: state.Scores, Reports: map[string]int{}}
	progress.Player = arith.If(m.endsTurn, seatAfter(g, state.Player), state.Player)
	progress.Awaited = arith.If(m.endsTurn, progress.Player, state.Awaited)

	// The game's step is not enabled for a forfeit, so no rule of its own can forbid one.
	s.Section("rules")
	input := engine.Input{
		Seat:        m.Seat,
		Is:          m.is,
		Params:      m.Params,
		Dice:        dice,
		BeginsPhase: beginsPhase,
		EndsTurn:    m.endsTurn,
		Turns:       state.Turns,
	}
	board = board.Step(s.When(forfeits.Not()), input, &progress)

	s.Section(hierarchySection)
	state.Player = progress.Player
	state.Awaited = progress.Awaited
	state.Turn = state.Turn.Settle(s, m.Seat, m.endsTurn, progress.Ended.Or(forfeits))
	arith.Set(s.When(progress.Ended), &state.Ending, arith.Const(endedByPlay))
	arith.Set(s.When(m.resigns), &state.Ending, arith.Const(endedByResignation))
	arith.Set(s.When(m.timesOut), &state.Ending, arith.Const(endedByTimeout))
	arith.Set(s.When(forfeits), &state.Loser, m.Seat)

	// Each number must fit its field, or it could spill into the next when it is packed.
	arith.Fit(s, "state", &state)
	return stepResult{state: state, board: board, move: m, input: input, reports: progress.Reports}
}

// record adds a move to the state's counts and history.
func (state *State) record(s arith.Scope, m move) {
	// Nonces go up by one, so the last state of a span says how many actions it holds.
	expected := state.Actions.Add(arith.Const(1))
	s.RequireEqual(m.Nonce.Value(), expected.Value(), rules.BadSignature, "its nonce is not its number in the match")

	// Nothing follows the end, so a finished match's outcome cannot be changed.
	s.Require(state.Ending.Is(unfinished), rules.GameOver, "the match has ended")

	state.Actions = m.Nonce
	state.History = m.final
	state.Turns = state.Turns.Add(m.endsTurn.Int())
}

func rootOf(s arith.Scope, board engine.Board) arith.Value { return board.RootOf(board.Pack(s)) }

func seatAfter(g *rules.Game, seat arith.Int) arith.Int {
	isLast := seat.Is(g.Seats - 1)
	return arith.If(isLast, arith.Const(0), seat.Add(arith.Const(1)))
}
