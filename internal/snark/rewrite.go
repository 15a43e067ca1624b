package snark

import (
	"iter"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/solver"
)

// With a [Lagrange] key, a constraint costs the quotient nothing if its left and right
// sides are both zero. Many are about bits, which are mostly 0, but gnark writes those as
// x·(1 − x) = 0. So such a key is for equivalent constraints, in which
//
//	(1 + x)·y = z    becomes    x·y = z − y.
//
// Setup and the prover each find them from the circuit, by [system.findOnes].

// The sides of a constraint, which says left·right = output.
const (
	left = iota
	right
	output
)

// ones has, for each constraint, the side that loses its 1, or else output.
type ones []uint8

// findOnes picks the first side that is 1 plus something, in each constraint that has one.
func (s system[S]) findOnes(form Form) ones {
	found := make(ones, s.NbConstraints)
	isFirst := true
	for j, sides := range s.constraints() {
		found[j] = output
		for _, side := range [...]uint8{right, left} {
			terms := sides[side]
			if form == Lagrange && len(terms) > 1 && terms[0] == (constraint.Term{CID: constraint.CoeffIdOne}) {
				found[j] = side
			}
		}
		// The first stays as it is, so that the constant wire keeps a point in the verifying key.
		if found[j] != output && isFirst {
			found[j] = output
			isFirst = false
		}
	}
	return found
}

// A signedTerm is a term of one constraint, which is added or subtracted.
type signedTerm struct {
	constraint.Term
	row          int
	isSubtracted bool
}

// rewrittenTerms yields the terms on one side of every constraint, once it has lost its 1.
func (s system[S]) rewrittenTerms(side int, lost ones) iter.Seq[signedTerm] {
	return func(yield func(signedTerm) bool) {
		for j, sides := range s.constraints() {
			added := sides[side]
			subtracted := constraint.LinearExpression(nil)
			switch loser := int(lost[j]); {
			case loser == output:
			case side == loser:
				added = added[1:]
			case side == output:
				subtracted = sides[left+right-loser]
			}
			for i, terms := range [...]constraint.LinearExpression{added, subtracted} {
				for _, term := range terms {
					if !yield(signedTerm{term, j, i == 1}) {
						return
					}
				}
			}
		}
	}
}

// takeOnes brings the left and right sides of a solution into line with the rewritten
// constraints. Nothing reads their outputs.
func (f field[S]) takeOnes(s solver.Solution[S], lost ones) {
	sides := [...][]S{left: s.A, right: s.B}
	for j, side := range lost {
		if side != output {
			f.sub(&sides[side][j], &sides[side][j], &f.one)
		}
	}
}
