package fold

import (
	"math/bits"
	"slices"
)

// This file proves that a product of optimal ate pairings is 1.

// A pair is the two arguments of a pairing.
type pair struct {
	p g1
	q g2
}

// assertPairingIsOne asserts that every q is a finite point of G2, and that
// Π e(p, q) = 1. Every p must be in G1.
//
// The product is f^((p¹² − 1)/r), where f is the Miller loop's result. That power
// sends r-th powers and all of Fp6* to 1. So instead of computing it, the prover
// shows a residue c for which f is c^(p − x₀) times an element of Fp6*, as r
// divides p − x₀ (https://eprint.iacr.org/2024/640).
func (b builder) assertPairingIsOne(pairs []pair) {
	c := b.residue(pairs)
	f := b.millerLoop(c, pairs)

	// c(γ·w) is c^p, and c(−γ·w) is its conjugate over Fp6: its inverse, up to a
	// factor in Fp6. No factor of the result is zero, so it remains to show that
	// the result has only even powers of w.
	f = b.mul12(f, b.substitute(c, b.Neg(constant(gamma))))
	for i := 1; i < degree; i += 2 {
		b.AssertIsEqual(f[i], 0)
	}
}

// millerLoop returns f·c^x₀, the power of c riding on the loop's own squarings. It
// asserts that every q is a finite point of G2.
func (b builder) millerLoop(c e12, pairs []pair) e12 {
	walks := make([]*walk, len(pairs))
	for i, pair := range pairs {
		walks[i] = b.startWalk(pair.p, pair.q)
	}

	f := c
	for i := bits.Len64(seed) - 2; i >= 0; i-- {
		f = b.mul12(f, f)
		var lines []line
		for _, w := range walks {
			lines = append(lines, w.double())
		}
		if seed>>i&1 == 1 {
			f = b.mul12(f, c)
			for _, w := range walks {
				lines = append(lines, w.add())
			}
		}
		for some := range slices.Chunk(lines, 2) {
			f = b.mul12(f, b.lineProduct(some))
		}
	}
	for _, w := range walks {
		w.assertInG2()
	}
	return f
}

// residue returns the prover's c. It matters only up to a factor in Fp6, so it
// can be given as w plus an element of Fp6. That rules out c = 0, which would
// satisfy any product.
func (b builder) residue(pairs []pair) e12 {
	var inputs []variable
	for _, pair := range pairs {
		p := pair.p
		q := pair.q
		inputs = append(inputs, p.X, p.Y, q.X.A0, q.X.A1, q.Y.A0, q.Y.A1)
	}
	g := b.hint(residueHint, 6, inputs...)
	zero := e2{0, 0}
	one := e2{1, 0}
	return e12Of(e2{g[0], g[1]}, one, e2{g[2], g[3]}, zero, e2{g[4], g[5]})
}

// lineProduct returns the product of the values of one or two lines. Two lines
// are sparse enough to multiply in nine constraints, which saves a whole product
// in Fp12.
func (b builder) lineProduct(lines []line) e12 {
	k := lines[0]
	if len(lines) == 1 {
		return e12Of(e2{1, 0}, b.scale2(k.L, -1), e2{0, 0}, k.M)
	}
	l := lines[1]
	ll := b.mul2(k.L, l.L)
	mm := b.mul2(k.M, l.M)
	all := b.mul2(b.sub2(k.M, k.L), b.sub2(l.M, l.L))
	return e12Of(
		e2{b.Add(1, b.Mul(mm.A1, uSquared)), mm.A0}, // 1 + mm·w⁶
		b.scale2(b.add2(k.L, l.L), -1),
		ll,
		b.add2(k.M, l.M),
		b.sub2(all, b.add2(ll, mm)),
	)
}
