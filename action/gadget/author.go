package gadget

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
)

// A player's key is checked once, outside any circuit, with the match's setup. The author
// of an open action is in no setup, so the circuit must check that key itself.

const cofactor = 4

// OpenKey takes a key as advice, and requires that it has the prime order ℓ. Anyone could
// sign for a key of small order, and the additions of a signature check are sound only for
// one of order ℓ. Where s is not enabled there must be no key, and G stands in.
//
// The curve has 4ℓ points, so four times any of them has order ℓ, or is the identity. The
// prover therefore shows a point of the curve that gives the key when it is doubled twice.
func OpenKey(s arith.Scope, name string, key action.PublicKey) Point {
	var point, quarter twistededwards.PointAffine
	if key != (action.PublicKey{}) {
		_, _ = point.SetBytes(key[:]) // fails only on a short buffer
		quarter = quarterOf(point)
	}
	base := twistededwards.GetEdwardsCurve().Base
	opened := arith.If(s.Enabled(), openPoint(s, name, point), coordinates(base))
	preimage := arith.If(s.Enabled(), openPoint(s, name+"/4", quarter), coordinates(base))

	reason := "the " + name + " is not a point of prime order"
	if s.IsNative() {
		s.Require(arith.Truth(!s.Enabled().Known() || isCanonicalKey(key)), BadSignature, reason)
		return opened
	}
	requireOnCurve(s, preimage, reason) // which the doublings need, to divide by no zero
	c := newCurve(s)
	multiple := c.double(c.double(edwards{preimage.X.Variable(), preimage.Y.Variable()}))
	s.RequireEqual(s.Wire(multiple.x), opened.X, BadSignature, reason)
	s.RequireEqual(s.Wire(multiple.y), opened.Y, BadSignature, reason)
	isIdentity := opened.X.Equal(arith.Value{})
	s.Require(isIdentity.Not(), BadSignature, reason)
	return opened
}

func openPoint(s arith.Scope, name string, p twistededwards.PointAffine) Point {
	known := coordinates(p)
	return Point{X: s.AdviseIfEnabled(name+".X", known.X), Y: s.AdviseIfEnabled(name+".Y", known.Y)}
}

// requireOnCurve requires that −x² + y² = 1 + d·x²·y².
func requireOnCurve(s arith.Scope, p Point, reason string) {
	d := arith.Element(twistededwards.GetEdwardsCurve().D).Value()
	xx := p.X.Mul(p.X)
	yy := p.Y.Mul(p.Y)
	one := arith.Const(1).Value()
	s.RequireEqual(yy.Sub(xx), one.Add(d.Mul(xx).Mul(yy)), BadSignature, reason)
}

func quarterOf(p twistededwards.PointAffine) twistededwards.PointAffine {
	inverse := new(big.Int).ModInverse(big.NewInt(cofactor), order())
	return *p.ScalarMultiplication(&p, inverse)
}

func isCanonicalKey(key action.PublicKey) bool {
	_, err := key.Decode()
	return err == nil
}

// KeyWithX returns the key that has this x, or zeros if there is none. Two points share
// an x, but they differ by the point of order 2 and a sign, so only one has order ℓ.
func KeyWithX(x arith.Element) action.PublicKey {
	// The curve's equation gives y² = (1 + x²)/(1 − d·x²).
	d := twistededwards.GetEdwardsCurve().D
	one := fr.One()
	var xx, numerator, denominator, y fr.Element
	xx.Square((*fr.Element)(&x))
	numerator.Add(&one, &xx)
	denominator.Mul(&d, &xx)
	denominator.Sub(&one, &denominator)
	y.Div(&numerator, &denominator)
	if y.Sqrt(&y) == nil {
		return action.PublicKey{}
	}
	for range 2 {
		point := twistededwards.NewPointAffine(fr.Element(x), y)
		if key := action.PublicKey(point.Bytes()); isCanonicalKey(key) {
			return key
		}
		y.Neg(&y)
	}
	return action.PublicKey{}
}
