package gadget

import (
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/rankone"
)

// This file adds points of the signatures' curve in a circuit, in two equivalent forms.
//
// An addition costs 6 constraints in Edwards form, where it is correct for any two
// points. It costs 3 in Montgomery form, where it divides by u₂ − u₁.
//
// Every division a/b here is the one constraint q·b = a. That fixes q if b ≠ 0. But if
// a and b were both 0, the prover could choose q, and so forge the result. Each function
// therefore says why its divisors are not 0, or what its caller must ensure.

// A curve emits the constraints of point arithmetic.
type curve struct {
	api frontend.API
	rankone.Builder
}

func newCurve(s arith.Scope) curve { return curve{api: s.API(), Builder: s.RankOne()} }

// order returns ℓ ≈ 1.17·2^250, the prime order of the base point G and of every key.
func order() *big.Int { return new(twistededwards.GetEdwardsCurve().Order) }

// An edwards point is on −x² + y² = 1 + d·x²·y². gnark has a gadget for these, but
// to import it builds tables for four other curves whenever a program starts.
type edwards struct {
	x, y frontend.Variable
}

// addEdwards returns p + q. It divides by 1 ± τ, where τ = d·x₁·x₂·y₁·y₂. Neither is 0
// for any two points of the curve, because −1 is a square and d is not.
func (c curve) addEdwards(p, q edwards) edwards {
	x1y2 := c.api.Mul(p.x, q.y)
	y1x2 := c.api.Mul(p.y, q.x)
	τ := c.api.Mul(c.api.Mul(x1y2, y1x2), twistededwards.GetEdwardsCurve().D)
	allProducts := c.api.Mul(c.api.Add(p.x, p.y), c.api.Add(q.x, q.y))
	cross := c.api.Add(x1y2, y1x2)
	straight := c.api.Sub(allProducts, cross) // x₁·x₂ + y₁·y₂
	return edwards{
		x: c.api.DivUnchecked(cross, c.api.Add(1, τ)),
		y: c.api.DivUnchecked(straight, c.api.Sub(1, τ)),
	}
}

// double is addEdwards(p, p), in one constraint fewer. By the curve's equation,
// y² − x² is 1 + τ, so the divisors are the same.
func (c curve) double(p edwards) edwards {
	xx := c.api.Mul(p.x, p.x)
	yy := c.api.Mul(p.y, p.y)
	twoXY := c.api.Mul(p.x, p.y, 2)
	onePlusτ := c.api.Sub(yy, xx)
	return edwards{
		x: c.api.DivUnchecked(twoXY, onePlusτ),
		y: c.api.DivUnchecked(c.api.Add(yy, xx), c.api.Sub(2, onePlusτ)),
	}
}

func (c curve) subtract(p, q edwards) edwards { return c.addEdwards(p, edwards{c.api.Neg(q.x), q.y}) }

// A montgomery point is on B·v² = u³ + A·u² + u. The identity has no such form.
type montgomery struct {
	u, v frontend.Variable
}

// montgomeryCoefficients returns A = 2(a + d)/(a − d) and B = 4/(a − d).
var montgomeryCoefficients = sync.OnceValues(func() (A, B fr.Element) {
	params := twistededwards.GetEdwardsCurve()
	var halfB fr.Element
	halfB.Sub(&params.A, &params.D)
	halfB.Inverse(&halfB)
	halfB.Double(&halfB)

	A.Add(&params.A, &params.D)
	A.Mul(&A, &halfB)
	B.Double(&halfB)
	return A, B
})

// toMontgomery converts a point of order ℓ. It divides by 1 − y and by x, which are 0
// only at the identity and at the point of order 2.
func (c curve) toMontgomery(p edwards) montgomery {
	u := c.api.DivUnchecked(c.api.Add(1, p.y), c.api.Sub(1, p.y))
	return montgomery{u, c.api.DivUnchecked(u, p.x)}
}

// toEdwards converts a point of order ℓ. It divides by v and by u + 1, which are 0
// only at points of even order.
func (c curve) toEdwards(p montgomery) edwards {
	return edwards{
		x: c.api.DivUnchecked(p.u, p.v),
		y: c.api.DivUnchecked(c.api.Sub(p.u, 1), c.api.Add(p.u, 1)),
	}
}

// add returns p + q. The caller must ensure that q ≠ ±p.
func (c curve) add(p, q montgomery) montgomery {
	λ, u := c.chord(p, q)
	return c.sumAt(u, λ, p)
}

// doubleAndAdd returns (p + q) + p in 5 constraints, by never computing the v of
// p + q (Eisenträger, Lauter and Montgomery, 2003). The caller must ensure that
// q ≠ ±p, and that p + q ≠ ±p.
func (c curve) doubleAndAdd(p, q montgomery) montgomery {
	λ1, u := c.chord(p, q)
	sumOfSlopes := c.api.DivUnchecked(c.api.Mul(p.v, 2), c.api.Sub(p.u, u))
	λ2 := c.api.Sub(sumOfSlopes, λ1)
	return c.sumAt(c.thirdU(λ2, p.u, u), λ2, p)
}

// chord returns the slope from p to q, and the u of their sum. It divides by the
// difference of their u, which is 0 only if q = ±p.
func (c curve) chord(p, q montgomery) (λ, u frontend.Variable) {
	λ = c.api.DivUnchecked(c.api.Sub(q.v, p.v), c.api.Sub(q.u, p.u))
	return λ, c.thirdU(λ, p.u, q.u)
}

// thirdU returns B·λ² − A − u₁ − u₂, where a line of slope λ meets the curve a third time.
func (c curve) thirdU(λ, u1, u2 frontend.Variable) frontend.Variable {
	A, B := montgomeryCoefficients()
	return c.MulAdd(c.api.Mul(λ, B), λ, c.api.Sub(0, A, u1, u2))
}

// sumAt returns the sum whose u is known, on the line through p with slope λ.
func (c curve) sumAt(u, λ frontend.Variable, p montgomery) montgomery {
	return montgomery{u, c.MulAdd(c.api.Sub(p.u, u), λ, c.api.Neg(p.v))}
}
