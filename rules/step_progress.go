package rules

import "github.com/turnfold/turnfold/internal/arith"

// This file is how a step function moves the match on: its turns, seats, scores and end.

// EndTurn ends the turn, whoever acts, and awaits the next turn's player. It does nothing
// if the turn has ended already, or in an action that comes before the turns.
func (s Step) EndTurn() {
	ends := s.When(s.EndsTurn().Not()).When(wrapBool(s.in.BeforeTurns.Not()))
	s.progress.EndedTurn = s.progress.EndedTurn.Or(ends.scope.Enabled())
	ends.passTo(wrapInt(s.in.NextPlayer))
}

// EndsTurn reports whether the action is the last of its turn, by its kind, by its player's
// choice, or by an earlier [Step.EndTurn].
func (s Step) EndsTurn() Bool { return wrapBool(s.in.EndsTurn.OrIfPossible(s.progress.EndedTurn)) }

// Turns returns the number of completed turns, with the one that this action ends.
func (s Step) Turns() Int {
	if s.progress.EndedTurn.IsKnownFalse() {
		return wrapInt(s.in.Turns)
	}
	return wrapInt(s.in.Turns.Add(s.progress.EndedTurn.Int()))
}

// GiveTurn gives seat the next turn, if the action ends one, and awaits that seat.
// Otherwise turns go round the seats in order.
func (s Step) GiveTurn(seat Int) { s.When(s.EndsTurn()).passTo(seat) }

func (s Step) passTo(seat Int) {
	Set(s, &s.progress.Player, seat.unwrap())
	s.Await(seat)
}

// Await makes seat the next to act. Otherwise that is the same seat again, or
// after the end of a turn the next turn's player.
func (s Step) Await(seat Int) { Set(s, &s.progress.Awaited, seat.unwrap()) }

// AwaitAll begins a round of simultaneous moves. Every seat that is still in seals an action of
// a sealed kind, and only then does each reveal its own, in seat order. The step function sees
// just the reveals. After the last, the turn's player is awaited, unless the rules say otherwise.
func (s Step) AwaitAll() {
	if !s.outline.HasSealedMoves() {
		panic("rules: AwaitAll needs a kind of action that is Sealed")
	}
	s.progress.AwaitsAll = s.progress.AwaitsAll.Or(s.scope.Enabled())
}

// Eliminate puts a seat out of the match, which ends when one seat is left. Any turn or move
// that would be its own passes to the next seat that is still in. Seats that go out later rank
// higher, and those that go out in the same action rank by score.
func (s Step) Eliminate(seat Int) { s.pickOut(seat).Set(s, arith.Truth(true)) }

// IsOut reports whether a seat has been eliminated, has resigned or has been timed out.
func (s Step) IsOut(seat Int) Bool { return wrapBool(s.pickOut(seat).Get()) }

func (s Step) pickOut(seat Int) Cursor[arith.Bool] {
	if !s.outline.Eliminates {
		panic("rules: no seat can go out unless the outline has Eliminates")
	}
	return Pick(s.progress.IsOut, seat)
}

// Score returns a seat's score.
func (s Step) Score(seat Int) Int { return wrapInt(Pick(s.progress.Scores, seat).Get()) }

// SetScore changes a seat's score, which must stay from 0 to 2^24 − 1.
func (s Step) SetScore(seat, score Int) { Pick(s.progress.Scores, seat).Set(s, score.unwrap()) }

// End ends the match. The highest score wins, and a tie for it is a draw.
func (s Step) End() { s.progress.Ended = s.progress.Ended.Or(s.scope.Enabled()) }

// EndBecause is [Step.End] and [Step.Because] together.
func (s Step) EndBecause(reason string) {
	s.End()
	s.Because(reason)
}

// Because tells people why the match ends, if this action ends it, in words that follow
// "because". The first reason counts. It costs nothing, and is in no proof.
func (s Step) Because(reason string) {
	if s.isKnownEnabled() && s.progress.Reason == "" {
		s.progress.Reason = reason
	}
}
