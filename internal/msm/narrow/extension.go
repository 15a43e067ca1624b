package narrow

import bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"

// An Fp2 is an element of Fp[u]/(u² + 5), the field of G2. Each method sets z and returns it.
type Fp2 bls12377.E2

func (z *Fp2) element() *bls12377.E2 { return (*bls12377.E2)(z) }

// Square sets z to x².
func (z *Fp2) Square(x *Fp2) *Fp2 { return z.Mul(x, x) }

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
