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
	// In a step of a pack that holds no rare kind, that kind's rules are known not to be enabled.
	// To keep that known makes what they require, set and draw cost nothing.
	if s.in.SkipsRare && (condition.unwrap().IsKnownFalse() || s.scope.Enabled().IsKnownFalse()) {
		s.scope = s.scope.Never()
		return s
	}
	s.scope = s.scope.When(condition.unwrap())
	return s
}

// Require makes the action illegal unless condition holds. A player is given the
// code and the reason; a prover is left with a circuit that cannot be satisfied.
func (s Step) Require(condition Bool, code Code, reason string) {
	s.scope.Require(condition.unwrap(), code, reason)
}

// Within makes the action [BadAction] unless n is from low to high. It returns n with those
// bounds, which makes later comparisons cheaper, or low where s is not enabled. It costs up to
// two constraints for each bit of high − low.
func (s Step) Within(n Int, low, high int) Int {
	return wrapInt(s.scope.Within(n.unwrap(), low, high, "a number"))
}

// Section names the constraints that follow, in a report of the circuit's size.
func (s Step) Section(name string) { s.scope.Section("rules: " + name) }

// Report adds a number to the action's [Event]. It costs nothing in the circuit.
func (s Step) Report(name string, n Int) {
	if s.isKnownEnabled() {
		s.progress.Reports[name] = n.Known()
	}
}

// isKnownEnabled reports whether this is a native run, in which s is enabled.
func (s Step) isKnownEnabled() bool { return s.scope.IsNative() && s.scope.Enabled().Known() }

func (s Step) kind(name string) Kind {
	kind, ok := s.outline.Kind(name)
	if !ok {
		panic(fmt.Sprintf("rules: kind %q is not declared", name))
	}
	return kind
}
