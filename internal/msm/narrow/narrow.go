// Package narrow has the fields of BLS12-377's points, with products that suit WebAssembly.
//
// [Fp] and [Fp2] have the layout, the methods and the results of gnark-crypto's elements, so
// package affine adds points over them with the formulas that it already has. Only the
// products differ: ../_asm writes them in limbs of 29 bits, for which nothing is emulated.
package narrow

//go:generate go run -C ../_asm . -for narrow -in ../narrow

import "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"

// An Fp is an element of the base field. Each method sets z and returns it.
type Fp fp.Element

func (z *Fp) element() *fp.Element { return (*fp.Element)(z) }

// reduceOnce brings z from below 2p to below p, as a sum does. Few products need it.
func (z *Fp) reduceOnce() { z.Add(z, new(Fp)) }

// Add sets z to x + y.
func (z *Fp) Add(x, y *Fp) *Fp { return (*Fp)(z.element().Add(x.element(), y.element())) }

// Sub sets z to x − y.
func (z *Fp) Sub(x, y *Fp) *Fp { return (*Fp)(z.element().Sub(x.element(), y.element())) }

// Neg sets z to −x.
func (z *Fp) Neg(x *Fp) *Fp { return (*Fp)(z.element().Neg(x.element())) }

// Double sets z to 2x.
func (z *Fp) Double(x *Fp) *Fp { return (*Fp)(z.element().Double(x.element())) }

// Inverse sets z to 1/x.
func (z *Fp) Inverse(x *Fp) *Fp { return (*Fp)(z.element().Inverse(x.element())) }

// SetOne sets z to 1.
func (z *Fp) SetOne() *Fp { return (*Fp)(z.element().SetOne()) }
