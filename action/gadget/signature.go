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
	return coordinates(decoded.A), nil
}

func coordinates(p twistededwards.PointAffine) Point {
	return Point{X: arith.Element(p.X).Value(), Y: arith.Element(p.Y).Value()}
}

// Verify reports whether signature is key's signature of m.
func (key Point) Verify(m action.Message, signature action.Signature) bool {
	point := twistededwards.NewPointAffine(fr.Element(key.X.Element()), fr.Element(key.Y.Element()))
	public := eddsa.PublicKey{A: point}
	valid, err := public.Verify(signature[:], m.Bytes(), action.NewHasher())
	return valid && err == nil
}

// pointBytes is the length of R, which comes before S in a signature.
const pointBytes = 32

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
		_, _ = r.SetBytes(signature[:pointBytes]) // fails only on a short buffer
		scalar.SetBytes(signature[pointBytes:])
	}
	advise := func(part string, e fr.Element) arith.Value {
		return s.AdviseIfEnabled(name+part, arith.Element(e).Value())
	}
	return Signature{
		name:      name,
		signature: signature,
		r:         Point{X: advise(".R.X", r.X), Y: advise(".R.Y", r.Y)},
		scalar:    advise(".S", scalar),
	}
}

// Require requires, wherever s is enabled, that sig is key's signature of the message
// (state, history). The key must have the prime order ℓ even where s is not enabled.
// The circuit does not check that: whoever checks a match's setup does.
//
// The native run asks gnark-crypto, which accepts if S < ℓ, R is in the subgroup of
// order ℓ, and S·G = R + h·A once both sides are multiplied by the cofactor. Here A is
// the key, and h is the hash of R, A and the message.
//
// The circuit computes S·G − h·A, and requires that it is R. That point is in the
// subgroup, so R needs no check of its own. Within the subgroup the cofactor is
// invertible, so the equations with and without it accept the same signatures.
func (sig Signature) Require(s arith.Scope, key Point, state, history arith.Value) {
	reason := "the " + sig.name + " is not valid for this action in this position"
	if s.IsNative() {
		if s.Enabled().Known() {
			message := action.Message{State: state.Element(), History: history.Element()}
			s.Require(arith.Truth(key.Verify(message, sig.signature)), BadSignature, reason)
		}
		return
	}
	c := newCurve(s)
	h := arith.Tag(action.ChallengeTag).Hash(sig.r.X, sig.r.Y, key.X, key.Y, state, history)
	sG := c.mulBase(sig.scalar)
	hA := c.mul(key, h)
	r := c.subtract(sG, hA)
	s.RequireEqual(s.Wire(r.x), sig.r.X, BadSignature, reason)
	s.RequireEqual(s.Wire(r.y), sig.r.Y, BadSignature, reason)
}
