package fold

import (
	"math/big"
	"slices"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
)

// This file multiplies points of G1 by scalars. Multiplying by λ is the free
// map φ, so a scalar is kept as a + b·λ, with a and b half as long as it is.

// A scalar is a + b·λ modulo r, for integers a and b that are not negative.
type scalar struct{ a, b variable }

// scalarBits holds the bits of a scalar's two parts, lowest first.
type scalarBits struct{ a, b []variable }

// addScaled returns sum + k·s.
func (b builder) addScaled(sum, s scalar, k variable) scalar {
	return scalar{b.MulAdd(s.a, k, sum.a), b.MulAdd(s.b, k, sum.b)}
}

// scalarBits splits s, and asserts that its parts fit the width.
func (b builder) scalarBits(s scalar, width int) scalarBits {
	return scalarBits{b.ToBinary(s.a, width), b.ToBinary(s.b, width)}
}

// reducedScalarBits splits a scalar that equals s modulo r but has parts no
// longer than λ. The parts of s must fit the width.
//
// The two differ by m·(λ, −1) + n·(1, λ + 1), where both pairs are zero as
// scalars. Bounding m and n keeps that an equation between integers.
func (b builder) reducedScalarBits(s scalar, width int) scalarBits {
	quotientWidth := width - lambda.BitLen() + 3
	bias := powerOfTwo(quotientWidth - 1) // m may be negative
	hinted := b.hint(reduceHint, 4, s.a, s.b, bias)
	reduced := scalar{hinted[0], hinted[1]}
	biasedM := hinted[2]
	n := hinted[3]
	b.ToBinary(biasedM, quotientWidth)
	b.ToBinary(n, quotientWidth)

	m := b.Sub(biasedM, bias)
	b.AssertIsEqual(b.Sub(s.a, reduced.a), b.Add(b.Mul(m, lambda), n))
	b.AssertIsEqual(b.Sub(s.b, reduced.b), b.Sub(b.Add(b.Mul(n, lambda), n), m))
	return b.scalarBits(reduced, lambda.BitLen())
}

// A multiple is a scalar times a point, not yet added up: Σ 2ʲ·multiple[j].
type multiple []summand

// A summand counts as its point, or as nothing if present is 0.
type summand struct {
	point   g1
	present variable
}

// multiple returns s·p. Each summand is nothing, p, φ(p) or p + φ(p) = −φ²(p).
func (b builder) multiple(s scalarBits, p g1) multiple {
	m := make(multiple, len(s.a))
	for j := range m {
		both := b.Mul(s.a[j], s.b[j])
		onlyB := b.Sub(s.b[j], both)
		root := b.Add(b.Sub(1, s.b[j]), b.Mul(onlyB, constant(omega)), b.Mul(both, constant(omegaSquared)))
		m[j] = summand{
			point:   g1{b.Mul(root, p.X), b.Mul(b.Sub(1, both, both), p.Y)},
			present: b.Add(s.a[j], onlyB),
		}
	}
	return m
}

// sum adds up multiples, with one chain of doublings for them all.
//
// Every addition asserts that its points differ in x. For an honest prover they
// do, even when a scalar is zero or a point repeats, because the running total
// starts from a point whose relation to the others nobody knows.
func (b builder) sum(multiples ...multiple) g1 {
	offset, err := bls12377.HashToG1(nil, []byte("turnfold/fold/offset"))
	check(err)
	length := len(slices.MaxFunc(multiples, func(m, n multiple) int { return len(m) - len(n) }))

	total := g1Of(offset)
	for j := length - 1; j >= 0; j-- {
		total = b.double(total)
		for _, m := range multiples {
			if j < len(m) {
				total = b.addSummand(total, m[j])
			}
		}
	}
	offset.ScalarMultiplication(&offset, new(big.Int).Neg(powerOfTwo(length)))
	return b.add(total, g1Of(offset))
}

func (b builder) addSummand(total g1, s summand) g1 {
	added := b.add(total, s.point)
	return g1{b.choose(s.present, added.X, total.X), b.choose(s.present, added.Y, total.Y)}
}
