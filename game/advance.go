package game

import (
	"slices"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/phase"
	"github.com/turnfold/turnfold/rules"
)

// hierarchySection counts the engine's own rules, on either side of the game's.
const hierarchySection = "phase, turn and game"

// advance judges a move by the rules of the match, the turn, the phase and the game. It
// returns the board and the state after it, but leaves the state's root of the board
// for the caller to set. A turn or phase that begins records root as its start.
//
// A mechanism that the game does not declare has conditions that are known to be false,
// and adds no constraint.
func advance(
	s arith.Scope, g *rules.Game, state State, root arith.Value, board engine.Board, m move, rolled roll,
) stepResult {
	s.Section(hierarchySection)
	state = arith.Clone(state)
	state.record(s, m)
	j := judging{game: g, state: &state, move: m, forfeits: m.resigns.Or(m.timesOut)}
	j.admit(s, root, rolled)

	// The game's Step is not enabled for a forfeit, so none of its rules can forbid one by
	// mistake. Nor does it see a seal, whose move is not yet known.
	s.Section("rules")
	if definitionOf(g).JudgesForfeits() {
		j.input.Forfeit = s.When(j.forfeits)
	}
	board = board.Step(s.When(j.forfeits.OrIfPossible(m.seals).Not()), j.input, &j.progress)

	s.Section(hierarchySection)
	j.settle(s)

	// Each number must fit its field, or it could spill into the next when it is packed.
	arith.Fit(s, "state", &state)
	return stepResult{state: state, board: board, move: m, input: j.input, progress: j.progress}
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

// A judging is what the engine works out before the game's step, and needs again after it.
type judging struct {
	game     *rules.Game
	state    *State
	move     move
	forfeits arith.Bool
	// othersPlayOn holds for a forfeit that does not end the match.
	othersPlayOn arith.Bool

	input    engine.Input
	progress engine.Progress
}

// admit judges whether the move may come now, and prepares the game's step.
func (j *judging) admit(s arith.Scope, root arith.Value, rolled roll) {
	state := j.state
	m := j.move
	isOut := state.isOut()
	j.othersPlayOn = state.admitForfeit(s, j.game, m, j.forfeits, isOut)

	// A seat that leaves before the first turn does not begin it, so the others can still prepare.
	beforeTurns := m.beforeTurns
	if j.game.Eliminates {
		beforeTurns = beforeTurns.Or(j.othersPlayOn.And(state.Turn.Nonce.Is(0)))
	}
	entry := phase.Entry{
		Nonce:       m.Nonce,
		Seat:        m.Seat,
		Phase:       m.phase,
		Awaited:     state.Awaited,
		Forfeits:    j.forfeits,
		BeforeTurns: beforeTurns,
		Root:        root,
	}
	var beginsPhase arith.Bool
	state.Turn, beginsPhase = state.Turn.Admit(s, entry, state.Player)
	state.recordSecret(s, m, rolled)
	wasInRound := state.admitToRound(s, m, state.Match, j.forfeits)

	// Unless the game says otherwise, the end of a turn gives the next seat the move, and the
	// end of a round gives it back to the turn's player.
	nextPlayer := seatAfter(j.game, state.Player)
	j.progress = engine.Progress{Scores: state.Scores, IsOut: isOut, Reports: map[string]int{}}
	j.progress.Player = arith.If(m.endsTurn, nextPlayer, state.Player)
	j.progress.Awaited = arith.If(m.endsTurn.OrIfPossible(wasInRound), j.progress.Player, state.Awaited)

	j.input = engine.Input{
		Seat:        m.Seat,
		Is:          m.is,
		SkipsRare:   m.skipsRare,
		Params:      m.params,
		Author:      m.author,
		OpenID:      m.openID,
		Dice:        rolled.dice,
		Random:      engine.NewRandom(m.rolls, rolled.hash),
		BeginsPhase: beginsPhase,
		EndsTurn:    m.endsTurn,
		BeforeTurns: beforeTurns,
		IsInRound:   wasInRound,
		Unrevealed:  state.unrevealed(),
		Turns:       state.Turns,
		NextPlayer:  nextPlayer,
		IsOut:       slices.Clone(isOut),
		Changes:     m.changes,
	}
}

// settle puts in the state what the game's step decided.
func (j *judging) settle(s arith.Scope) {
	state := j.state
	m := j.move
	progress := &j.progress

	closesTurn := progress.EndedTurn
	if !progress.EndedTurn.IsKnownFalse() {
		state.Turns = state.Turns.Add(progress.EndedTurn.Int())
	}
	endsByForfeit := j.forfeits
	resigns := m.resigns
	timesOut := m.timesOut
	if j.game.Eliminates {
		turnGoesOn := arith.Any(m.endsTurn, progress.EndedTurn, j.input.BeforeTurns).Not()
		closesTurn = closesTurn.Or(state.eliminate(s, progress, turnGoesOn))
		endsByForfeit = j.forfeits.And(j.othersPlayOn.Not())
		resigns = resigns.And(endsByForfeit)
		timesOut = timesOut.And(endsByForfeit)
	}
	state.settleRound(s, progress)

	state.Player = progress.Player
	state.Awaited = progress.Awaited
	closesTurn = progress.Ended.Or(endsByForfeit).OrIfPossible(closesTurn)
	state.Turn = state.Turn.Settle(s, m.Seat, m.endsTurn, closesTurn)
	arith.Set(s.When(progress.Ended), &state.Ending, arith.Const(endedByPlay))
	arith.Set(s.When(resigns), &state.Ending, arith.Const(endedByResignation))
	arith.Set(s.When(timesOut), &state.Ending, arith.Const(endedByTimeout))
	arith.Set(s.When(endsByForfeit), &state.Loser, m.Seat)
}

func seatAfter(g *rules.Game, seat arith.Int) arith.Int {
	isLast := seat.Is(g.Seats - 1)
	return arith.If(isLast, arith.Const(0), seat.Add(arith.Const(1)))
}
