package game

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/phase"
	"github.com/turnfold/turnfold/rules"
)

// This file is the statement that an action proof proves, for public digests
// From and To: a state hashes to From; the party entitled to act signed an action
// there; the action is legal; and the state that it leads to hashes to To.
//
// Everything in a witness comes from the prover. From fixes the state, the state
// fixes the keys, the board and the secrets, and the signatures fix the action.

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
	postpone func(check func() bool)
}

// A result is what a witness leads to.
type result struct {
	from, to arith.Value
	state    State
	board    engine.Board
	move     move
	input    engine.Input
	reports  map[string]int
}

func (w witness) step(s arith.Scope) result {
	s.Section("state")
	state := arith.Open(s, "state", w.state)
	from := state.digest(s, w.game)
	parties, board := w.openMatch(s, state, 1)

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
	r.from, r.to = from, r.state.digest(s, w.game)
	return r
}

// openMatch returns the keys and the board that a state commits to.
// It opens the top levels of the board's tables too.
func (w witness) openMatch(s arith.Scope, state State, levels int) (parties, engine.Board) {
	s.Section("keys")
	parties := arith.Open(s, "setup", w.parties)
	s.RequireEqual(parties.id(), state.Match, rules.BadSetup, "the keys are not this match's")
	s.Section("board")
	board := w.board.Open(s, levels)
	s.RequireEqual(rootOf(s, board), state.Board, rules.BadSetup, "the board is not this state's")
	return parties, board
}

// A move is an action that has been written into the history, but not yet judged.
type move struct {
	gadget.Body
	class
	// other is the seat that countersigns a roll.
	other           rules.Int
	reveal, counter gadget.Reveal
	// sent is the history that the action's party signs. final is the same, or for
	// a roll the history that the other seat countersigns.
	sent, final arith.Value
}

func (w witness) openMove(s arith.Scope, history arith.Value) move {
	s.Section("action and history")
	m := move{Body: arith.Open(s, "action", w.body)}
	m.class = classify(s, w.game, m.Body)
	if w.game.Dice == 0 {
		m.sent = m.Sent(s, history)
		m.final = m.sent
		return m
	}
	m.other = seatAfter(w.game, m.Seat)
	m.reveal = gadget.OpenReveal(s.When(m.rolls), "reveal", w.signed.Reveal)
	m.counter = gadget.OpenReveal(s.When(m.rolls), "counter-reveal", w.signed.Countersignature.Reveal)
	m.sent = m.Sent(s, history, m.reveal)
	m.final = arith.If(m.rolls, gadget.Answered(m.sent, m.counter), m.sent)
	return m
}

func (w witness) authenticate(s arith.Scope, m move, parties parties, from arith.Value) {
	s.Section("signatures")
	parties.requireReferee(s.When(m.timesOut))
	signer := arith.If(m.timesOut, parties.Referee, arith.Pick(parties.Players, m.Seat).Get())
	w.requireSigned(s, "signature", w.signed.Signature, signer, from, m.sent)
	if w.game.Dice > 0 {
		other := arith.Pick(parties.Players, m.other).Get()
		w.requireSigned(s.When(m.rolls), "countersignature", w.signed.Countersignature.Signature, other, from, m.final)
	}
}

func (w witness) requireSigned(s arith.Scope, name string, signature action.Signature, key gadget.Point, state, history arith.Value) {
	if opened := gadget.OpenSignature(s, name, signature); w.postpone == nil {
		opened.Require(s, key, state, history)
	} else if s.Enabled().Known() {
		w.postpone(func() bool {
			return key.Verify(action.Message{State: state.Element(), History: history.Element()}, signature)
		})
	}
}

// roll returns the move's dice, and replaces the state's commitments that it used.
func (m move) roll(s arith.Scope, g *rules.Game, state State, setupNonce arith.Value) []rules.Int {
	if g.Dice == 0 {
		return nil
	}
	s.Section("dice")
	m.reveal.Redeem(s.When(m.rolls), setupNonce, m.Seat, state.Commitments)
	m.counter.Redeem(s.When(m.rolls), setupNonce, m.other, state.Commitments)
	return gadget.Roll(s, state.Match, m.Nonce, m.reveal, m.counter, g.Dice)
}

// advance judges a move at each level, on a board with this root. It returns the
// board and the state after it, whose root it leaves for the caller to set.
func advance(s arith.Scope, g *rules.Game, state State, root arith.Value, board engine.Board, m move, dice []rules.Int) result {
	s.Section("phase, turn and game")
	state = arith.Clone(state)
	s.RequireEqual(m.Nonce.Value(), state.Actions.Add(rules.Const(1)).Value(), rules.BadSignature, "its nonce is not its number in the match")
	s.Require(state.Ending.Is(unfinished), rules.GameOver, "the match has ended")
	state.Actions, state.History, state.Turns = m.Nonce, m.final, state.Turns.Add(m.endsTurn.Int())

	forfeits := m.resigns.Or(m.timesOut)
	in := engine.Input{Seat: m.Seat, Is: m.is, Params: m.Params, Dice: dice, EndsTurn: m.endsTurn, Turns: state.Turns}
	entry := phase.Entry{Nonce: m.Nonce, Seat: m.Seat, Phase: m.phase, Awaited: state.Awaited, Forfeits: forfeits, BeforeTurns: m.beforeTurns, Root: root}
	state.Turn, in.BeginsPhase = state.Turn.Admit(s, entry, state.Player)
	for _, commitment := range m.Hidden {
		arith.Pick(state.Secrets, m.Seat).Set(s.When(m.hides), commitment)
	}

	player := arith.If(m.endsTurn, seatAfter(g, state.Player), state.Player)
	standing := engine.Standing{Scores: state.Scores, Player: player, Awaited: arith.If(m.endsTurn, player, state.Awaited), Reports: map[string]int{}}
	s.Section("rules")
	board = board.Step(s.When(forfeits.Not()), in, &standing)
	s.Section("phase, turn and game")
	state.Player = standing.Player
	state.Awaited = standing.Awaited
	state.Turn = state.Turn.Settle(s, m.Seat, m.endsTurn, standing.Ended.Or(forfeits))

	arith.Set(s.When(standing.Ended), &state.Ending, rules.Const(endedByPlay))
	arith.Set(s.When(m.resigns), &state.Ending, rules.Const(endedByResignation))
	arith.Set(s.When(m.timesOut), &state.Ending, rules.Const(endedByTimeout))
	arith.Set(s.When(forfeits), &state.Loser, m.Seat)
	arith.Fit(s, "state", &state)
	return result{state: state, board: board, move: m, input: in, reports: standing.Reports}
}

func rootOf(s arith.Scope, board engine.Board) arith.Value { return board.RootOf(board.Words(s)) }

func seatAfter(g *rules.Game, seat rules.Int) rules.Int {
	return arith.If(seat.Is(g.Seats-1), rules.Const(0), seat.Add(rules.Const(1)))
}
