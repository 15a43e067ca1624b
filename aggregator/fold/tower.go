package fold

import (
	"slices"
	"sync"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
)

// This file is the arithmetic of Fp2 and Fp12. In R1CS only products cost
// anything, so both use as few as they can and spend sums freely.

// An e2 is A0 + A1·u in Fp2.
type e2 struct{ A0, A1 variable }

func e2Of(x bls12377.E2) e2 {
	return e2{constant(x.A0), constant(x.A1)}
}

func (b builder) add2(x, y e2) e2 {
	return e2{b.Add(x.A0, y.A0), b.Add(x.A1, y.A1)}
}

func (b builder) sub2(x, y e2) e2 {
	return e2{b.Sub(x.A0, y.A0), b.Sub(x.A1, y.A1)}
}

func (b builder) scale2(x e2, k variable) e2 {
	return e2{b.Mul(x.A0, k), b.Mul(x.A1, k)}
}

func (b builder) conjugate2(x e2) e2 {
	return e2{x.A0, b.Neg(x.A1)}
}

// mul2 takes three constraints, by Karatsuba's method.
func (b builder) mul2(x, y e2) e2 {
	low := b.Mul(x.A0, y.A0)
	high := b.Mul(x.A1, y.A1)
	all := b.Mul(b.Add(x.A0, x.A1), b.Add(y.A0, y.A1))
	return e2{b.Add(low, b.Mul(high, uSquared)), b.Sub(all, low, high)}
}

// assertProduct2 asserts x·y = z in the same three constraints.
func (b builder) assertProduct2(x, y, z e2) {
	high := b.Mul(x.A1, y.A1)
	low := b.Sub(z.A0, b.Mul(high, uSquared))
	b.AssertProduct(x.A0, y.A0, low)
	b.AssertProduct(b.Add(x.A0, x.A1), b.Add(y.A0, y.A1), b.Add(z.A1, low, high))
}

// square2 takes two constraints.
func (b builder) square2(x e2) e2 {
	cross := b.Mul(x.A0, x.A1)
	all := b.Mul(b.Add(x.A0, x.A1), b.Add(x.A0, b.Mul(x.A1, uSquared)))
	return e2{b.Sub(all, b.Mul(cross, 1+uSquared)), b.Mul(cross, 2)}
}

func (b builder) assertEqual2(x, y e2) {
	b.AssertIsEqual(x.A0, y.A0)
	b.AssertIsEqual(x.A1, y.A1)
}

// degree is the degree of Fp12 over Fp.
const degree = 12

// An e12 is an element of Fp12 = Fp[w]/(w¹² − u²) as a polynomial in w, lowest
// coefficient first. Leading zeros are best left out. The even powers of w span
// Fp6, and w⁶ is u.
type e12 []variable

// e12Of returns Σ xᵢ·wⁱ.
func e12Of(x ...e2) e12 {
	f := slices.Repeat(e12{0}, degree/2+len(x))
	for i := range x {
		f[i] = x[i].A0
		f[i+degree/2] = x[i].A1
	}
	return f
}

// mul12 returns f·g in one constraint for each coefficient of their product as
// polynomials: at most 23, where a tower of Karatsuba products takes 54.
//
// The prover divides that product by the modulus. Both sides of
//
//	f·g = remainder + (w¹² − u²)·quotient
//
// are then evaluated at more points than their degree, so they are the same
// polynomial. The points are fixed: nothing here is left to chance.
func (b builder) mul12(f, g e12) e12 {
	n := len(f) + len(g) - 1
	division := b.hint(mul12Hint, n, slices.Concat([]variable{len(f)}, f, g)...)
	for _, z := range evaluationPoints()[:n] {
		b.AssertProduct(b.evaluate(g, z), b.evaluate(f, z), b.evaluate(division, z))
	}
	return division[:degree]
}

// A point holds the values, at one point, of 1, w … w¹¹ and then of the modulus
// times 1, w … w¹⁰.
type point [2*degree - 1]variable

// evaluationPoints returns the points 0, 1, −1, 2, −2 and so on.
var evaluationPoints = sync.OnceValue(func() []point {
	points := make([]point, 2*degree-1)
	for i := range points {
		z := fpOf((i + 1) / 2)
		value := fp.One()
		uu := fpOf(uSquared)
		if i%2 == 0 {
			z.Neg(&z)
		}
		for j := range points[i] {
			if j == degree {
				value.Sub(&value, &uu)
			}
			points[i][j] = constant(value)
			value.Mul(&value, &z)
		}
	}
	return points
})

func (b builder) evaluate(coefficients []variable, z point) variable {
	terms := make([]variable, len(coefficients))
	for i, c := range coefficients {
		terms[i] = b.Mul(c, z[i])
	}
	return b.total(terms)
}

// substitute returns f(k·w).
func (b builder) substitute(f e12, k variable) e12 {
	var power variable = 1
	image := make(e12, len(f))
	for i, c := range f {
		image[i] = b.Mul(c, power)
		power = b.Mul(power, k)
	}
	return image
}
