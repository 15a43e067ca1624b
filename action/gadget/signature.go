package gadget

import (
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards/eddsa"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
)

// A Point is a public key as a circuit holds it.
type Point struct {
	X, Y arith.Value
}

// PointOf returns the coordinates of a key that passes [action.PublicKey.Decode].
func PointOf(key action.PublicKey) (Point, error) {
	decoded, err := key.Decode()
	if err != nil {
		return Point{}, err
	}
	return Point{arith.Element(decoded.A.X).Value(), arith.Element(decoded.A.Y).Value()}, nil
}

// Verify reports whether signature is key's signature of m.
func (key Point) Verify(m action.Message, signature action.Signature) bool {
	public := eddsa.PublicKey{A: twistededwards.NewPointAffine(fr.Element(key.X.Element()), fr.Element(key.Y.Element()))}
	valid, err := public.Verify(signature[:], m.Bytes(), action.NewHasher())
	return valid && err == nil
}

// A Signature is an [action.Signature] as a circuit holds it.
type Signature struct {
	name      string
	signature action.Signature
	r         Point
	scalar    arith.Value
}

// OpenSignature takes R and S as advice. There must be no signature unless s is enabled.
func OpenSignature(s arith.Scope, name string, signature action.Signature) Signature {
	var r twistededwards.PointAffine
	var scalar fr.Element
	if signature != (action.Signature{}) {
		_, _ = r.SetBytes(signature[:32]) // fails only on a short buffer
		scalar.SetBytes(signature[32:])
	}
	advise := func(part string, e fr.Element) arith.Value {
		return s.AdviseIfEnabled(name+part, arith.Element(e).Value())
	}
	return Signature{name, signature, Point{advise(".R.X", r.X), advise(".R.Y", r.Y)}, advise(".S", scalar)}
}

// Require requires, wherever s is enabled, that sig is key's signature of the message
// (state, history). The key must have prime order in any case, which whoever checks
// a match's setup has seen to.
//
// The native run asks gnark-crypto. The circuit checks R = S·G − h·A, with h the
// hash of R, A and the message. That puts R in the subgroup, as gnark-crypto
// demands, and there its equation with the cofactor says the same.
func (sig Signature) Require(s arith.Scope, key Point, state, history arith.Value) {
	reason := "the " + sig.name + " is not valid for this action in this position"
	if s.API() == nil {
		valid := s.Enabled().Known() && key.Verify(action.Message{State: state.Element(), History: history.Element()}, sig.signature)
		s.Require(arith.Truth(valid), BadSignature, reason)
		return
	}
	c := newCurve(s)
	h := arith.Tag(action.ChallengeTag).Hash(sig.r.X, sig.r.Y, key.X, key.Y, state, history)
	r := c.subtract(c.mulBase(sig.scalar), c.mul(key, h))
	s.RequireEqual(s.Wire(r.x), sig.r.X, BadSignature, reason)
	s.RequireEqual(s.Wire(r.y), sig.r.Y, BadSignature, reason)
}
