package narrow

import bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"

// An Fp2 is an element of Fp[u]/(u² + 5), the field of G2. Each method sets z and returns it.
type Fp2 bls12377.E2

func (z *Fp2) element() *bls12377.E2 { return (*bls12377.E2)(z) }

func (z *Fp2) coefficients() (low, high *Fp) { return (*Fp)(&z.A0), (*Fp)(&z.A1) }

// Mul sets z to x·y. Four products and two reductions cost what Karatsuba's three and three
// do, and need fewer sums.
func (z *Fp2) Mul(x, y *Fp2) *Fp2 {
	x0, x1 := x.coefficients()
	y0, y1 := y.coefficients()
	z0, z1 := z.coefficients()
	var low Fp
	low.twistedDot(x0, y0, x1, y1)
	z1.dot(x0, y1, x1, y0)
	*z0 = low
	return z
}

// Square sets z to x².
func (z *Fp2) Square(x *Fp2) *Fp2 {
	x0, x1 := x.coefficients()
	z0, z1 := z.coefficients()
	var cross Fp
	cross.Mul(x0, x1)
	z0.twistedDot(x0, x0, x1, x1)
	z1.Double(&cross)
	return z
}

// Add sets z to x + y.
func (z *Fp2) Add(x, y *Fp2) *Fp2 { return (*Fp2)(z.element().Add(x.element(), y.element())) }

// Sub sets z to x − y.
func (z *Fp2) Sub(x, y *Fp2) *Fp2 { return (*Fp2)(z.element().Sub(x.element(), y.element())) }

// Neg sets z to −x.
func (z *Fp2) Neg(x *Fp2) *Fp2 { return (*Fp2)(z.element().Neg(x.element())) }

// Double sets z to 2x.
func (z *Fp2) Double(x *Fp2) *Fp2 { return (*Fp2)(z.element().Double(x.element())) }

// Inverse sets z to 1/x.
func (z *Fp2) Inverse(x *Fp2) *Fp2 { return (*Fp2)(z.element().Inverse(x.element())) }

// SetOne sets z to 1.
func (z *Fp2) SetOne() *Fp2 { return (*Fp2)(z.element().SetOne()) }
