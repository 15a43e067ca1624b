package rules

import (
	"fmt"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
)

// A Step is one action being judged, seen under some condition.
//
// All of a step function runs for every action. Where a Step's condition does
// not hold, it is not enabled: what is required, set or ended through it has no
// effect.
type Step struct {
	scope     arith.Scope
	outline   *Outline
	in        *engine.Input
	progress  *engine.Progress
	disclosed []arith.Int // by parameter, and nil except in a Secret's step
}

// When returns the step that is enabled only where s is and condition holds.
func (s Step) When(condition Bool) Step {
	s.scope = s.scope.When(condition.unwrap())
	return s
}

// Require makes the action illegal unless condition holds. A player is given the
// code and the reason; a prover is left with a circuit that cannot be satisfied.
func (s Step) Require(condition Bool, code Code, reason string) {
	s.scope.Require(condition.unwrap(), code, reason)
}

// Seat returns the seat that acts.
func (s Step) Seat() Int { return wrapInt(s.in.Seat) }

// Is reports whether the action is of any of these kinds.
func (s Step) Is(kinds ...string) Bool {
	for _, name := range kinds {
		if _, ok := s.outline.Kind(name); !ok {
			panic(fmt.Sprintf("rules: kind %q is not declared", name))
		}
	}
	return wrapBool(s.in.Is(kinds...))
}

// Param returns a parameter of the action, or 0 if its kind does not take it. A
// [Secret]'s step cannot read one that is disclosed.
func (s Step) Param(name string) Int {
	if s.disclosed != nil && s.outline.discloses(name) {
		panic(fmt.Sprintf("rules: a Secret's step reads %q, which it is to disclose", name))
	}
	return wrapInt(s.in.Params[s.outline.paramIndex(name)].Int)
}

// Disclose gives the value of a parameter that the action's kind discloses. It is
// for a [Secret]'s step; the public one reads the value with [Step.Param].
func (s Step) Disclose(name string, value Int) {
	if s.disclosed == nil {
		panic("rules: only a Secret's step can disclose")
	}
	Set(s, &s.disclosed[s.outline.paramIndex(name)], value.unwrap())
}

// Die returns die i, from 1 to 6. It means nothing unless the action's kind rolls.
// Whether an action is legal must not depend on it: the action has been sent by
// then, and its countersigner would be the one who cannot go on.
func (s Step) Die(i int) Int { return wrapInt(s.in.Dice[i]) }

// BeginsPhase reports whether the action is the first of a phase.
func (s Step) BeginsPhase() Bool { return wrapBool(s.in.BeginsPhase) }

// EndsTurn reports whether the action is the last of its turn.
func (s Step) EndsTurn() Bool { return wrapBool(s.in.EndsTurn) }

// Turns returns the number of completed turns, with the one that this action ends.
func (s Step) Turns() Int { return wrapInt(s.in.Turns) }

// Score returns a seat's score.
func (s Step) Score(seat Int) Int { return wrapInt(Pick(s.progress.Scores, seat).Get()) }

// SetScore changes a seat's score, which must stay from 0 to 2^24 − 1.
func (s Step) SetScore(seat, score Int) { Pick(s.progress.Scores, seat).Set(s, score.unwrap()) }

// Await makes seat the next to act. Otherwise that is the same seat again, or
// after the end of a turn the next turn's player.
func (s Step) Await(seat Int) { Set(s, &s.progress.Awaited, seat.unwrap()) }

// GiveTurn gives seat the next turn, if the action ends one, and awaits that seat.
// Otherwise turns go round the seats in order.
func (s Step) GiveTurn(seat Int) {
	s = s.When(s.EndsTurn())
	Set(s, &s.progress.Player, seat.unwrap())
	s.Await(seat)
}

// Section names the constraints that follow, in a report of the circuit's size.
func (s Step) Section(name string) { s.scope.Section("rules: " + name) }

// End ends the match. The highest score wins, and a tie for it is a draw.
func (s Step) End() { s.progress.Ended = s.progress.Ended.Or(s.scope.Enabled()) }

// Report adds a number to the action's [Event]. It costs nothing in the circuit.
func (s Step) Report(name string, n Int) {
	if s.scope.IsNative() && s.scope.Enabled().Known() {
		s.progress.Reports[name] = n.Known()
	}
}
