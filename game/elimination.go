package game

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// This file is the part of an action's statement that lets one seat go out while the others
// play on. In a game without elimination, the state's Out is empty and none of it applies.

// IsOut reports whether a seat has been eliminated, has resigned or has been timed out, in a
// game in which the others can play on.
func (p *Position) IsOut(seat int) bool {
	return seat >= 0 && seat < len(p.state.Out) && p.state.Out[seat].Known() > 0
}

// isOut returns, by seat, whether it has gone out.
func (state State) isOut() []arith.Bool {
	isOut := make([]arith.Bool, len(state.Out))
	for seat, order := range state.Out {
		isOut[seat] = order.Is(0).Not()
	}
	return isOut
}

// admitForfeit judges whether the move's seat may go out now, if it forfeits. It marks that
// seat in isOut, and returns whether the match then goes on.
func (state State) admitForfeit(
	s arith.Scope, g *rules.Game, m move, forfeits arith.Bool, isOut []arith.Bool,
) (othersPlayOn arith.Bool) {
	if !g.Eliminates {
		return arith.Truth(false)
	}
	// Without this, a seat that is out could resign again, or its timeout could end the match.
	seat := arith.Pick(isOut, m.Seat)
	s.Require(seat.Get().Not(), rules.WrongTurn, "that seat is out of the match")

	// If another seat could resign while the awaited one moved, the match would go on along
	// two honest histories. The referee may also time out a seat that withholds its half of
	// the awaited seat's roll, which would otherwise stop the match for good.
	othersPlayOn = forfeits.And(arith.Count(isOut...).Less(arith.Const(g.Seats - 2)))
	isAwaited := m.Seat.Equal(state.Awaited)
	if g.HasRolls() {
		countersigns := m.Seat.Equal(countersignerOf(g, state, state.Awaited))
		isAwaited = isAwaited.Or(m.timesOut.And(countersigns))
	}
	s.When(othersPlayOn).Require(isAwaited, rules.WrongTurn, "while others play on, a seat can leave only at its move")

	seat.Set(s.When(forfeits), arith.Truth(true))
	return othersPlayOn
}

// eliminate records the seats that went out in this action, and passes on any turn or move that
// would be theirs. It returns whether that cuts the turn short. turnGoesOn holds unless the
// action has ended the turn, or comes before the first.
func (state *State) eliminate(s arith.Scope, progress *engine.Progress, turnGoesOn arith.Bool) (cutsTurn arith.Bool) {
	if len(state.Out) == 0 {
		return arith.Truth(false)
	}
	wasOut := state.isOut()
	order := arith.Count(wasOut...).Add(arith.Const(1))
	for seat, isOut := range progress.IsOut {
		arith.Set(s.When(isOut).When(wasOut[seat].Not()), &state.Out[seat], order)
	}
	isDecided := arith.Count(progress.IsOut...).AtLeast(arith.Const(len(state.Out) - 1))
	progress.Ended = progress.Ended.Or(isDecided)

	cutsTurn = turnGoesOn.And(arith.Pick(progress.IsOut, state.Player).Get())
	stillIn := seatsStillIn(progress.IsOut)
	progress.Player = arith.Pick(stillIn, progress.Player).Get()
	progress.Awaited = arith.If(cutsTurn, progress.Player, arith.Pick(stillIn, progress.Awaited).Get())
	return cutsTurn
}

// seatsStillIn returns, for each seat, the first from there on that is not out.
func seatsStillIn(isOut []arith.Bool) []arith.Int {
	stillIn := make([]arith.Int, len(isOut))
	var next arith.Int
	for range 2 { // the second pass carries the answer round from the first seat to the last
		for seat := len(isOut) - 1; seat >= 0; seat-- {
			next = arith.If(isOut[seat], next, arith.Const(seat))
			stillIn[seat] = next
		}
	}
	return stillIn
}
