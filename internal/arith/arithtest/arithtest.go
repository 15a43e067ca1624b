// Package arithtest puts small computations of package arith to gnark's solver.
// Call [Compile], and then [Circuit.Accepts] with the trace of a native run.
package arithtest

import (
	"math/big"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/snark"
)

// A Circuit is a compiled computation.
type Circuit struct {
	t      testing.TB
	system constraint.ConstraintSystem
}

type computation struct {
	Advice []frontend.Variable
	f      func(arith.Scope) `gnark:"-"`
}

func (c *computation) Define(api frontend.API) error {
	_, err := arith.Compile(api, c.Advice, c.f)
	return err
}

// Compile compiles f, which takes this many values as advice.
func Compile(t testing.TB, advice int, f func(arith.Scope)) Circuit {
	t.Helper()
	shape := &computation{Advice: make([]frontend.Variable, advice), f: f}
	circuit, err := snark.Compile(ecc.BLS12_377, shape)
	if err != nil {
		t.Fatal(err)
	}
	return Circuit{t, circuit.System()}
}

// Accepts reports whether the advice of a native run satisfies the circuit.
func (c Circuit) Accepts(trace *arith.Trace, opts ...solver.Option) bool {
	c.t.Helper()
	assignment := new(computation)
	for _, advice := range trace.Advice {
		assignment.Advice = append(assignment.Advice, advice.Value.Big())
	}
	w, err := frontend.NewWitness(assignment, c.system.Field())
	if err != nil {
		c.t.Fatal(err)
	}
	return c.system.IsSolved(w, opts...) == nil
}

// Given returns the trace that has just these values as advice.
func Given(values ...arith.Value) *arith.Trace {
	return arith.Run(func(s arith.Scope) {
		for _, v := range values {
			s.Advise("", v)
		}
	})
}

// Value returns n modulo r.
func Value(n *big.Int) arith.Value { return arith.Element(*new(fr.Element).SetBigInt(n)).Value() }

// wideBits is more than any range check has, and fewer than a whole field element.
const wideBits = 200

// Skew has the prover give the bits of each wide number plus an offset. For a
// multiple of r, they add up to the same field element.
func Skew(offset *big.Int) solver.Option {
	return AnswerHint(func(field *big.Int, terms, bits []*big.Int) error {
		if len(bits) > wideBits {
			terms = []*big.Int{new(big.Int).Add(terms[0], offset), terms[1]}
		}
		return arith.BitsHint(field, terms, bits)
	})
}

// AnswerHint has the prover give its own answers in place of [arith.BitsHint]'s.
func AnswerHint(answer solver.Hint) solver.Option {
	return solver.OverrideHint(solver.GetHintID(arith.BitsHint), answer)
}

// Judge runs f natively and puts its advice to f's circuit. It returns the native
// run's violation, or nil, and fails the test unless the circuit's verdict is the same.
// So that the circuit judges the case and not a constant, f takes its inputs as advice.
func Judge(t testing.TB, f func(arith.Scope)) *arith.Violation {
	t.Helper()
	trace := arith.Run(f)
	accepted := Compile(t, len(trace.Advice), f).Accepts(trace)
	if accepted != (trace.Violation == nil) {
		t.Errorf("the native run's violation is %v, but the circuit's verdict is %t", trace.Violation, accepted)
	}
	return trace.Violation
}
