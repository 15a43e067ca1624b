package fold

import (
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
)

// This file walks a point Q of the twist to [x₀]Q, as the Miller loop of e(P, Q)
// does. It yields each step's line, evaluated at P, and proves that Q is in G2.

// A g2 is a finite point of the twist.
type g2 struct{ X, Y e2 }

func g2Of(q bls12377.G2Affine) g2 {
	return g2{e2Of(q.X), e2Of(q.Y)}
}

// A line is Y = L·X − M, in the coordinates of a walk. Its value at P is
// 1 − L·w + M·w³, which is never zero.
type line struct{ L, M e2 }

// A walk is a multiple T of Q, in coordinates divided by those of P. They put P
// at (1, 1), so that evaluating a line there is free, and make the twist
//
//	Y² = X³/κ + B,  with κ = y²/x³ and B = 1/(u·y²) for P = (x, y).
//
// The prover supplies each line and the point that it leads to, and the
// constraints leave it exactly one choice of both.
type walk struct {
	b     builder
	q, t  g2
	kappa variable
	b3    e2 // 3B
}

// startWalk asserts that Q is on the twist, which (0, 0) is not, and that neither
// coordinate of P is zero, which holds throughout G1.
func (b builder) startWalk(p g1, q g2) *walk {
	uInverse := e2{0, b.Inverse(uSquared)}
	b.assertProduct2(b.square2(q.X), q.X, b.sub2(b.square2(q.Y), uInverse))

	xInverse := b.Inverse(p.X)
	yInverse := b.Inverse(p.Y)
	q = g2{b.scale2(q.X, xInverse), b.scale2(q.Y, yInverse)}
	ratio := b.Mul(p.Y, xInverse)
	return &walk{
		b: b, q: q, t: q,
		kappa: b.Mul(ratio, ratio, xInverse),
		b3:    b.scale2(uInverse, b.Mul(yInverse, yInverse, 3)),
	}
}

// double moves T to 2T and returns the tangent.
func (w *walk) double() line {
	b := w.b
	t := w.t
	l := w.step(t)
	// A line through T is the tangent if it meets this equation. It fixes M,
	// since Y = 0 cannot satisfy it. Passing through T then fixes L, since 1/u is
	// not a square and so the twist has no point with X = 0.
	b.assertProduct2(b.sub2(t.Y, b.scale2(l.M, 2)), t.Y, w.b3)
	return l
}

// add moves T to T + Q and returns the chord.
func (w *walk) add() line {
	// Two points fix a line only if they differ. Comparing half of X is enough to
	// be sure, and fails an honest prover about once in p.
	w.b.AssertIsDifferent(w.t.X.A0, w.q.X.A0)
	l := w.step(w.q)
	w.assertOnLine(l, w.q)
	return l
}

// step moves T to T + other along a line through T. The caller must constrain
// that line to meet the twist again at other.
func (w *walk) step(other g2) line {
	b := w.b
	t := w.t
	h := b.hint(stepHint, 8, w.kappa,
		t.X.A0, t.X.A1, t.Y.A0, t.Y.A1, other.X.A0, other.X.A1, other.Y.A0, other.Y.A1)
	l := line{e2{h[0], h[1]}, e2{h[2], h[3]}}
	w.t = g2{e2{h[4], h[5]}, e2{h[6], h[7]}}
	w.assertOnLine(l, t)

	// The line meets the twist at three points, whose X add up to κ·L². The
	// third is the opposite of the sum.
	square := b.square2(l.L)
	xs := b.add2(b.add2(t.X, other.X), w.t.X)
	b.AssertProduct(square.A0, w.kappa, xs.A0)
	b.AssertProduct(square.A1, w.kappa, xs.A1)
	w.assertOnLine(l, g2{w.t.X, b.scale2(w.t.Y, -1)})
	return l
}

func (w *walk) assertOnLine(l line, p g2) {
	w.b.assertProduct2(p.X, l.L, w.b.add2(p.Y, l.M))
}

// assertInG2 asserts, of a walk that has reached [x₀]Q, that Q is in G2. Those are
// the points of the twist that the Frobenius endomorphism ψ multiplies by x₀
// (https://eprint.iacr.org/2022/352). Dividing by P's coordinates commutes with ψ.
func (w *walk) assertInG2() {
	b := w.b
	g := constant(gamma)
	b.assertEqual2(w.t.X, b.scale2(b.conjugate2(w.q.X), b.Mul(g, g)))
	b.assertEqual2(w.t.Y, b.scale2(b.conjugate2(w.q.Y), b.Mul(g, g, g)))
}
