package curve

import (
	"iter"

	"github.com/consensys/gnark/constraint"
)

// The sides of a constraint, which says left·right = output.
const (
	Left = iota
	Right
	Output
)

// Sides are the three linear expressions of one constraint.
type Sides = [3]constraint.LinearExpression

// A System views a rank-1 constraint system. Its wires are the constant 1, the public
// inputs and then the private values.
type System[S any] struct {
	*constraint.System
	// Coefficients are the values that a term's CID numbers.
	Coefficients []S
}

// Has reports whether a circuit was compiled for this curve.
func (c *Curve[S, G1, G2]) Has(cs constraint.ConstraintSystem) bool {
	return cs.Field().Cmp(c.Fr.Modulus) == 0
}

// System returns a view of a compiled circuit.
func (c *Curve[S, G1, G2]) System(cs constraint.ConstraintSystem) System[S] {
	return System[S]{
		System:       FieldOf[constraint.System](cs, "System"),
		Coefficients: *FieldOf[[]S](cs, "Coefficients"),
	}
}

// PublicWires counts the constant and the public inputs.
func (s System[S]) PublicWires() int { return len(s.Public) }

// Wires counts all the wires.
func (s System[S]) Wires() int { return len(s.Public) + len(s.Secret) + s.NbInternalVariables }

// Constraints yields each constraint's number and sides. The sides are valid only until
// the next step.
func (s System[S]) Constraints() iter.Seq2[int, Sides] {
	return func(yield func(int, Sides) bool) {
		constraints := s.GetR1CIterator()
		for j := range s.NbConstraints {
			next := constraints.Next()
			if !yield(j, Sides{next.L, next.R, next.O}) {
				return
			}
		}
	}
}
