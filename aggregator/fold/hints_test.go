package fold

import (
	"testing"

	outer "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/constraint"
	cs "github.com/consensys/gnark/constraint/bw6-761"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
)

func lieInEachHint(t *testing.T, system constraint.ConstraintSystem, assignment frontend.Circuit) {
	circuittest.LieInEachHint(t, system.(*cs.R1CS).MHintsDependencies, func(options ...solver.Option) error {
		return solve(system, assignment, options...)
	})
}

// freeWires returns in how many directions the wires of an honest solution could move together.
func freeWires(system constraint.ConstraintSystem, assignment frontend.Circuit) int {
	r1cs := system.(*cs.R1CS)
	witness := must(frontend.NewWitness(assignment, outer.Modulus()))
	solution := must(r1cs.Solve(witness)).(*cs.R1CSSolution)
	return circuittest.FreeWires(circuittest.Solution[outer.Element]{
		System: r1cs, Coefficients: r1cs.Coefficients, Left: solution.A, Right: solution.B,
	})
}

func TestEachHintAnsweredFalsely(t *testing.T) {
	circuittest.SkipIfShort(t)
	t.Run("fold", func(t *testing.T) { lieInEachHint(t, narrowSystem(), narrowFold(mixedLeaves())) })
	t.Run("join", func(t *testing.T) { lieInEachHint(t, narrowJoinSystem(), mixedJoin()) })
}

func TestNoWireIsFree(t *testing.T) {
	circuittest.SkipIfShort(t)
	if free := freeWires(narrowSystem(), narrowFold(mixedLeaves())); free != 0 {
		t.Errorf("the fold's prover has %d degrees of freedom", free)
	}
	if free := freeWires(narrowJoinSystem(), mixedJoin()); free != 0 {
		t.Errorf("the join's prover has %d degrees of freedom", free)
	}

	// When one part remains, gnark's IsZero asks for the inverse of zero. That wire is only multiplied by zero.
	fused := ourKeys().join(run(span(1, 3)), ourFold(1, 2), fusing(ourFold(2, 3)))
	if free := freeWires(narrowJoinSystem(), fused); free != 1 {
		t.Errorf("with one part, the join's prover has %d degrees of freedom", free)
	}
}
