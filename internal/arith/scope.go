package arith

import (
	"errors"

	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/permutation/poseidon2"

	"github.com/turnfold/turnfold/internal/rankone"
)

// A Code names a rule, such as "out_of_range", for programs that act on rejections.
type Code string

// BadAction is the code of a value outside its type.
const BadAction Code = "bad_action"

// A Violation is a requirement that failed in a native run.
type Violation struct {
	Code   Code
	Reason string
}

// Advice is one value that a circuit is told, and must check.
type Advice struct {
	Name  string
	Value Element
	Bits  int // the width that it is checked against, or 0
}

// A Trace is what a native run leaves.
type Trace struct {
	Advice    []Advice
	Violation *Violation // the first, or nil
}

// A Scope is a place in a computation, with the condition under which it is
// enabled. A circuit has no branches, so the code in a scope always runs; the
// condition decides only whether its requirements and assignments take effect.
type Scope struct {
	enabled Bool
	trace   *Trace   // in a native run
	circuit *circuit // otherwise
}

// A circuit is one compilation in progress.
type circuit struct {
	rankone.Builder
	api         frontend.API
	permutation *poseidon2.Permutation
	advice      []frontend.Variable // not yet read
	counter     sectionCounter
}

func (c *circuit) value(wire frontend.Variable) Value { return Value{wire: wire, circuit: c} }

// Run runs f natively. It goes on past a violation, so that even an illegal
// input has a whole witness, which tests can put to the circuit.
func Run(f func(Scope)) *Trace {
	trace := new(Trace)
	f(Scope{enabled: Truth(true), trace: trace})
	return trace
}

// Compile emits f's constraints, and counts them by section. There must be one
// advice wire for each value that a native run of f records.
func Compile(api frontend.API, advice []frontend.Variable, f func(Scope)) ([]Section, error) {
	RegisterHint()
	permutation, err := poseidon2.NewPoseidon2FromParameters(api, spongeWidth, fullRounds, partialRounds)
	if err != nil {
		return nil, err
	}
	builder, err := rankone.New(api)
	if err != nil {
		return nil, err
	}
	c := &circuit{Builder: builder, api: api, permutation: permutation, advice: advice}
	f(Scope{enabled: Truth(true), circuit: c})
	if len(c.advice) > 0 {
		return nil, errors.New(divergence)
	}
	c.counter.endSection(c.Constraints())
	return c.counter.sections, nil
}

const divergence = "the circuit and the native run take different paths: a step must do the same work every time"

// IsNative reports whether s is part of a native run, and not of a circuit.
func (s Scope) IsNative() bool { return s.circuit == nil }

// API returns the compiler, for a gadget that is not shared with the native run.
func (s Scope) API() frontend.API { return s.circuit.api }

// RankOne returns what such a gadget adds raw constraints with.
func (s Scope) RankOne() rankone.Builder { return s.circuit.Builder }

// Wire adopts the result of such a gadget.
func (s Scope) Wire(v frontend.Variable) Value { return s.circuit.value(v) }

// When returns the part of s that is enabled only if condition holds.
func (s Scope) When(condition Bool) Scope {
	s.enabled = s.enabled.And(condition)
	return s
}

// Always returns the scope that is enabled whatever s's condition.
func (s Scope) Always() Scope {
	s.enabled = Truth(true)
	return s
}

// Never returns the scope that is not enabled, whatever the witness.
func (s Scope) Never() Scope { return s.Always().Otherwise() }

// Otherwise returns the scope that is enabled just where s is not.
func (s Scope) Otherwise() Scope {
	s.enabled = s.enabled.Not()
	return s
}

// Enabled returns s's condition.
func (s Scope) Enabled() Bool { return s.enabled }

// Require demands that condition holds wherever s is enabled. If it does not, a
// native run reports code and reason, and a circuit is unsatisfied.
func (s Scope) Require(condition Bool, code Code, reason string) {
	s.RequireEqual(condition.value, Truth(true).value, code, reason)
}

// RequireEqual is a cheaper Require(v.Equal(w), …). The one constraint is
// (v − w)·enabled = 0, which forces v = w if s is enabled, and says nothing if not.
func (s Scope) RequireEqual(v, w Value, code Code, reason string) {
	if s.enabled.IsKnownFalse() {
		return
	}
	if s.circuit != nil {
		s.circuit.AssertProduct(v.Sub(w).Variable(), s.enabled.value.Variable(), 0)
		return
	}
	if v.known != w.known {
		s.fail(code, reason)
	}
}

// RequireZero is like [Scope.RequireEqual], and demands that v is 0.
func (s Scope) RequireZero(v Value, code Code, reason string) {
	s.RequireEqual(v, Value{}, code, reason)
}

func (s Scope) fail(code Code, reason string) {
	if s.circuit != nil {
		panic("rules: " + reason) // a constant is at fault, so no witness can help
	}
	if s.trace.Violation == nil {
		s.trace.Violation = &Violation{Code: code, Reason: reason}
	}
}

// Advise records and returns v in a native run. In a circuit it ignores v, and
// returns the wire that will hold it. The prover may put anything there.
func (s Scope) Advise(name string, v Value) Value { return s.AdviseBits(name, v, 0) }

// AdviseBits is like [Scope.Advise], and checks that v has at most n bits if n > 0.
func (s Scope) AdviseBits(name string, v Value, n int) Value {
	v = s.advise(name, v, n)
	if n > 0 {
		s.requireWidth(v, n, name)
	}
	return v
}

func (s Scope) advise(name string, v Value, bits int) Value {
	c := s.circuit
	if c == nil {
		s.trace.Advice = append(s.trace.Advice, Advice{Name: name, Value: v.Element(), Bits: bits})
		return v
	}
	if len(c.advice) == 0 {
		panic("rules: " + divergence)
	}
	wire := c.advice[0]
	c.advice = c.advice[1:]
	return c.value(wire)
}

// AdviseIfEnabled is like [Scope.Advise] for a value that means nothing where s
// is not enabled. There it must be 0, so that a prover has no freedom at all.
func (s Scope) AdviseIfEnabled(name string, v Value) Value {
	v = s.Advise(name, v)
	s.Otherwise().RequireZero(v, BadAction, "the action takes no "+name)
	return v
}
