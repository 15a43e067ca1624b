package snark

import (
	"iter"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/solver"
)

// With a [Lagrange] key, a constraint costs the quotient nothing if its left and right
// sides are both zero. Many are about bits, which are mostly 0, but gnark writes those as
// x·(1 − x) = 0. So such a key is for equivalent constraints, in which
//
//	(1 + x)·y = z    becomes    x·y = z − y.
//
// Setup and the prover each find them from the circuit, by [findOnes].

// removedOnes has, for each constraint, the side from which a 1 is removed, or else unchanged.
type removedOnes []uint8

// unchanged marks a constraint that keeps both its left and its right side.
const unchanged = curve.Output

// findOnes decides how the constraints are rewritten for a form of key.
func findOnes[S any](sys curve.System[S], form Form) removedOnes {
	removed := make(removedOnes, sys.NbConstraints)
	isFirst := true
	for j, sides := range sys.Constraints() {
		side := uint8(unchanged)
		switch {
		case form == Standard:
		case isOnePlusSomething(sides[curve.Left]):
			side = curve.Left
		case isOnePlusSomething(sides[curve.Right]):
			side = curve.Right
		}
		// The first stays as it is, so that the constant wire keeps a point in the verifying key.
		if side != unchanged && isFirst {
			side = unchanged
			isFirst = false
		}
		removed[j] = side
	}
	return removed
}

func isOnePlusSomething(side constraint.LinearExpression) bool {
	one := constraint.Term{CID: constraint.CoeffIdOne, VID: 0}
	return len(side) > 1 && side[0] == one
}

// A signedTerm is a term of one constraint, which is added or subtracted.
type signedTerm struct {
	constraint.Term
	row          int
	isSubtracted bool
}

// rewrittenTerms yields the terms on one side of every rewritten constraint.
func rewrittenTerms[S any](sys curve.System[S], side int, removed removedOnes) iter.Seq[signedTerm] {
	return func(yield func(signedTerm) bool) {
		for j, sides := range sys.Constraints() {
			added := sides[side]
			var subtracted constraint.LinearExpression
			switch shortened := int(removed[j]); {
			case shortened == unchanged:
			case side == shortened:
				added = added[1:]
			case side == curve.Output:
				otherFactor := curve.Left + curve.Right - shortened
				subtracted = sides[otherFactor]
			}
			// With only one call of yield, the compiler can inline the caller's loop here.
			for i, terms := range [...]constraint.LinearExpression{added, subtracted} {
				for _, term := range terms {
					if !yield(signedTerm{Term: term, row: j, isSubtracted: i == 1}) {
						return
					}
				}
			}
		}
	}
}

// subtractOnes makes the left and right sides of a solution those of the rewritten
// constraints. It leaves the outputs as they are, since nothing reads them.
func subtractOnes[S comparable](f curve.Field[S], s solver.Solution[S], removed removedOnes) {
	sides := [...][]S{curve.Left: s.A, curve.Right: s.B}
	for j, side := range removed {
		if side != unchanged {
			f.Sub(&sides[side][j], &sides[side][j], &f.One)
		}
	}
}
