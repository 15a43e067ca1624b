package lift

import (
	"math/big"

	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/emulated"
)

// This file is the arithmetic of Fp6* modulo Fp3*. The final exponentiation sends Fp3* to 1, so the
// Miller loop may ignore such factors. That halves what the prover must show for each step.

// degree is the degree of Fp6 over Fp.
const degree = 6

// An e6 is an element of Fp6, as the coefficients of 1, w … w⁵. A nil coefficient is zero. The even
// powers of w span Fp3.
type e6 [degree]*value

// mul returns f·g, without reducing anything modulo p.
func (f e6) mul(g e6) e6 {
	var product e6
	for k := range product {
		product[k] = f.coefficientOfProduct(g, k)
	}
	return product
}

// coefficientOfProduct returns the coefficient of wᵏ in f·g. The terms in w⁶·wᵏ count too, times −4.
func (f e6) coefficientOfProduct(g e6, k int) *value {
	low := f.convolution(g, k)
	high := f.convolution(g, k+degree)
	switch {
	case high == nil:
		return low
	case low == nil:
		return new(high.Times(minusW6).Neg())
	}
	return new(low.Sub(high.Times(minusW6)))
}

// convolution returns the coefficient of wᵏ in the product of f and g as polynomials.
func (f e6) convolution(g e6, k int) *value {
	var sum *value
	for i, x := range f {
		j := k - i
		if x == nil || j < 0 || j >= degree || g[j] == nil {
			continue
		}
		term := x.Mul(*g[j])
		if sum != nil {
			term = term.Add(*sum)
		}
		sum = &term
	}
	return sum
}

// A compressed is g + w, for the g in Fp3 with these coefficients of 1, w² and w⁴. It is never zero.
// Every element of Fp6* outside Fp3 has this form, up to a factor in Fp3*.
type compressed [degree / 2]value

func (b builder) inputCompressed() compressed { return compressed{b.Input(), b.Input(), b.Input()} }

func (b builder) expand(g compressed) e6 {
	return e6{0: &g[0], 1: new(b.Int(1)), 2: &g[1], 4: &g[2]}
}

// inverse returns −g + w. Its product with g + w is w² − g², which is in Fp3*.
func (g compressed) inverse() compressed { return compressed{g[0].Neg(), g[1].Neg(), g[2].Neg()} }

func selectCompressed(flag emulated.Flag, yes, no compressed) compressed {
	var selected compressed
	for i := range selected {
		selected[i] = flag.Select(yes[i], no[i])
	}
	return selected
}

// frobenius returns (g + w)^p. That power sends w to ζ·w, and the result is then divided by ζ.
func (b builder) frobenius(g compressed) compressed {
	var image compressed
	for i := range g {
		power := (2*i - 1 + degree) % degree
		scale := new(fp.Element).Exp(curve().zeta, big.NewInt(int64(power)))
		image[i] = g[i].Mul(b.Constant(*scale)).Reduced()
	}
	return image
}

// assertProductIsOne asserts that f·g is in Fp3. The caller must know that f is not zero.
func (b builder) assertProductIsOne(f e6, g compressed) {
	for k := 1; k < degree; k += 2 {
		b.AssertZero(*f.coefficientOfProduct(b.expand(g), k))
	}
}

// compress returns f, which must not be zero, as three values that the prover shows.
func (b builder) compress(f e6) compressed {
	solve := func(known []fp.Element) []fp.Element { return compressNatively(nativeE6(known)) }
	g := compressed(b.Advise(len(compressed{}), solve, b.coefficients(f)...))
	b.assertProductIsOne(f, g.inverse())
	return g
}

// coefficients returns all six, with the zeros.
func (b builder) coefficients(f e6) []value {
	all := make([]value, degree)
	for i, c := range f {
		all[i] = b.Int(0)
		if c != nil {
			all[i] = *c
		}
	}
	return all
}

// nativeE6 returns the element with these coefficients of 1, w … w⁵.
func nativeE6(c []fp.Element) bw6761.E6 {
	return bw6761.E6{
		B0: bw6761.E3{A0: c[0], A1: c[2], A2: c[4]},
		B1: bw6761.E3{A0: c[1], A1: c[3], A2: c[5]},
	}
}

func compressNatively(f bw6761.E6) []fp.Element {
	var g bw6761.E3
	g.Inverse(&f.B1)
	g.Mul(&g, &f.B0)
	return []fp.Element{g.A0, g.A1, g.A2}
}
