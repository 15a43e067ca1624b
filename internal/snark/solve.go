package snark

import (
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/msm/hugepage"
	"github.com/turnfold/turnfold/internal/solver"
)

// A solveFunc fills a solution from a witness.
type solveFunc[S any] func(w witness.Witness, into solver.Solution[S], threads int) error

// newSolveFunc returns our solver of a system whose witnesses are vectors V, or else gnark's,
// which is given as solveWithGnark.
func newSolveFunc[V ~[]S, S comparable, PS solver.Scalar[S]](
	sys *constraint.System, coefficients []S, solveWithGnark func(witness.Witness) (solver.Solution[S], error),
) solveFunc[S] {
	ours, unsupported := solver.New[S, PS](sys, coefficients)
	return func(w witness.Witness, into solver.Solution[S], threads int) error {
		inputs, ok := w.Vector().(V)
		if !ok {
			return witness.ErrInvalidWitness
		}
		if unsupported == nil {
			return ours.Solve(inputs, into, threads)
		}
		solved, err := solveWithGnark(w)
		copy(into.Wires, solved.Wires)
		copy(into.A, solved.A)
		copy(into.B, solved.B)
		copy(into.C, solved.C)
		return err
	}
}

// newSolution returns room for one proof's vectors. Those that the quotient transforms
// can grow to the size of the domain.
func (p *prover[S, G1, G2]) newSolution() *solver.Solution[S] {
	rows := p.sys.NbConstraints
	n := p.divider.n
	inA := rows
	if p.form == Standard {
		inA = n
	}
	return &solver.Solution[S]{
		Wires: hugepage.Make[S](p.sys.wires()),
		A:     hugepage.Make[S](inA)[:rows],
		B:     hugepage.Make[S](n)[:rows],
		C:     hugepage.Make[S](n)[:rows],
	}
}
