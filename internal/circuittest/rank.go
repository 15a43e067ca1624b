package circuittest

import (
	"maps"
	"slices"

	"github.com/consensys/gnark/constraint"
)

// A lie in one wire is easily caught. This file looks for any number of wires that could move together.

// An element is a pointer to an element of one of gnark-crypto's fields.
type element[E any] interface {
	*E
	SetInt64(n int64) *E
	Add(x, y *E) *E
	Mul(x, y *E) *E
	Neg(x *E) *E
	Inverse(x *E) *E
	IsZero() bool
}

// An R1CS is a circuit that is compiled for Groth16.
type R1CS interface {
	GetR1Cs() []constraint.R1C
	GetNbVariables() (internal, secret, public int)
}

// A Solution is a circuit, with the values that the two factors of each constraint have for an honest witness.
type Solution[E any] struct {
	System       R1CS
	Coefficients []E
	Left, Right  []E
}

// FreeWires differentiates every constraint at a solution, and returns in how many directions the wires can
// still move. The circuit's inputs are held still, and so are the wires that are listed.
func FreeWires[E any, P element[E]](s Solution[E], held ...int) int {
	internal, secret, public := s.System.GetNbVariables()
	var one, minusOne E
	P(&one).SetInt64(1)
	P(&minusOne).SetInt64(-1)

	solved := elimination[E, P]{}
	for _, wire := range held {
		solved.impose(form[E, P]{wire: one})
	}
	for i, c := range s.System.GetR1Cs() {
		derivative := form[E, P]{}
		add := func(side constraint.LinearExpression, factor E) {
			for _, term := range side {
				if term.WireID() >= secret+public {
					derivative.add(term.WireID(), s.Coefficients[term.CID], factor)
				}
			}
		}
		add(c.L, s.Right[i])
		add(c.R, s.Left[i])
		add(c.O, minusOne)
		// gnark forces a bit to zero with bit² = 0, whose derivative vanishes.
		bothAreZero := P(&s.Left[i]).IsZero() && P(&s.Right[i]).IsZero()
		if bothAreZero && len(derivative) == 0 && multipliesAWireByItself(c) {
			add(c.R, one)
		}
		solved.impose(derivative)
	}
	return internal - len(solved)
}

func multipliesAWireByItself(c constraint.R1C) bool {
	if len(c.R) != 1 {
		return false
	}
	return slices.ContainsFunc(c.L, func(term constraint.Term) bool { return term.VID == c.R[0].VID })
}

// Rank returns the rank of a sparse matrix, each of whose rows maps a column to its entry.
func Rank[E any, P element[E]](rows []map[int]E) int {
	solved := elimination[E, P]{}
	for _, row := range rows {
		solved.impose(row)
	}
	return len(solved)
}

// A form is a sparse linear form: the coefficient of each unknown that has one.
type form[E any, P element[E]] map[int]E

// add adds x·y to an unknown's coefficient.
func (f form[E, P]) add(unknown int, x, y E) {
	P(&x).Mul(&x, &y)
	f.addTerm(unknown, x)
}

func (f form[E, P]) addTerm(unknown int, term E) {
	sum := f[unknown]
	P(&sum).Add(&sum, &term)
	f[unknown] = sum
	if P(&sum).IsZero() {
		delete(f, unknown)
	}
}

// An elimination is a system of linear equations, each solved for one unknown in terms of earlier ones.
// Its length is its rank.
type elimination[E any, P element[E]] map[int]form[E, P]

// impose adds the equation f = 0.
func (e elimination[E, P]) impose(f form[E, P]) {
	f = e.substitute(f)
	if len(f) == 0 {
		return
	}
	last := slices.Max(slices.Collect(maps.Keys(f)))
	scale := f[last]
	delete(f, last)
	e[last] = form[E, P]{}
	if len(f) == 0 {
		return
	}
	P(&scale).Inverse(&scale)
	P(&scale).Neg(&scale)
	for unknown, c := range f {
		e[last].add(unknown, c, scale)
	}
}

// substitute rewrites f in the unknowns that are still free.
func (e elimination[E, P]) substitute(f form[E, P]) form[E, P] {
	result := form[E, P]{}
	for unknown, c := range f {
		value, isSolved := e[unknown]
		if !isSolved {
			result.addTerm(unknown, c)
			continue
		}
		if len(value) > 0 {
			e[unknown] = e.substitute(value)
		}
		for free, d := range e[unknown] {
			result.add(free, c, d)
		}
	}
	return result
}
