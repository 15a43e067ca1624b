package snark

import (
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/msm/hugepage"
	"github.com/turnfold/turnfold/internal/solver"
)

// A solveFunc fills a solution from a witness.
type solveFunc[S any] func(w witness.Witness, into solver.Solution[S], threads int) error

// newSolveFunc returns our solver for a circuit, or gnark's if ours does not know its instructions.
func newSolveFunc[S, G1, G2 comparable, PS solver.Scalar[S]](
	c *curve.Curve[S, G1, G2], cs constraint.ConstraintSystem,
) solveFunc[S] {
	sys := c.System(cs)
	ours, err := solver.New[S, PS](sys.System, sys.Coefficients)
	isSupported := err == nil
	return func(w witness.Witness, into solver.Solution[S], threads int) error {
		inputs, ok := c.Fr.Inputs(w)
		if !ok {
			return witness.ErrInvalidWitness
		}
		if !isSupported {
			return solveWithGnark(cs, w, into)
		}
		return ours.Solve(inputs, into, threads)
	}
}

func solveWithGnark[S any](cs constraint.ConstraintSystem, w witness.Witness, into solver.Solution[S]) error {
	solved, err := cs.Solve(w)
	if err != nil {
		return err
	}
	copy(into.Wires, *curve.FieldOf[[]S](solved, "W"))
	copy(into.A, *curve.FieldOf[[]S](solved, "A"))
	copy(into.B, *curve.FieldOf[[]S](solved, "B"))
	copy(into.C, *curve.FieldOf[[]S](solved, "C"))
	return nil
}

// newSolution returns room for one proof's vectors. Those that the quotient transforms
// can grow to the size of the domain.
func (p *prover[S, G1, G2]) newSolution() *solver.Solution[S] {
	rows := p.sys.NbConstraints
	n := p.divider.N
	inA := rows
	if p.form == Standard {
		inA = n
	}
	return &solver.Solution[S]{
		Wires: hugepage.Make[S](p.sys.Wires()),
		A:     hugepage.Make[S](inA)[:rows],
		B:     hugepage.Make[S](n)[:rows],
		C:     hugepage.Make[S](n)[:rows],
	}
}
