package fold

import (
	"math/big"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
)

// widestSum is the width of the sums Σrᵢxᵢ in a fold of up to 511 slots.
const widestSum = challengeWidth + 9 + fr.Bits

func TestSumsOfLongScalars(t *testing.T) {
	// Adding 3p keeps the result finite when the scalar is zero.
	multiply := newGadget(4, func(b builder, in []variable) []variable {
		p := g1At(in[2:])
		s := b.reducedScalarBits(scalar{in[0], in[1]}, widestSum)
		return b.sum(b.multiple(s, p), multiple{{p, 1}, {p, 1}}).coordinates()
	})
	one := big.NewInt(1)
	edges := []*big.Int{new(big.Int), one, lambda, fr.Modulus(), new(big.Int).Sub(powerOfTwo(widestSum), one)}
	for _, a := range edges {
		for _, b := range edges {
			out, err := multiply.run(append([]variable{a, b}, g1Of(g1Times(one)).coordinates()...))
			n := new(big.Int).Mul(b, lambda)
			if err != nil || readG1(out) != g1Times(n.Add(n, a).Add(n, big.NewInt(3)).Mod(n, fr.Modulus())) {
				t.Errorf("%v + %v·λ: wrong product (%v)", a, b, err)
			}
		}
	}
}

// Modulo p, some m and n lead to any scalar at all. Only their bounds stop them.
func TestReductionCannotWrap(t *testing.T) {
	reduce := newGadget(2, func(b builder, in []variable) []variable {
		b.reducedScalarBits(scalar{in[0], in[1]}, widestSum)
		return nil
	})
	toZero := override(reduceHint, func(p *big.Int, in, out []*big.Int) error {
		a := in[0]
		b := in[1]
		bias := in[2]
		m := out[2]
		n := out[3]
		out[0].SetInt64(0)
		out[1].SetInt64(0)
		n.Mul(b, lambda).Add(n, a).Mul(n, new(big.Int).ModInverse(fr.Modulus(), p)).Mod(n, p)
		m.Mul(n, lambda).Add(m, n).Sub(m, b).Add(m, bias).Mod(m, p)
		return nil
	})
	wantAccepted(t, reduce.check([]variable{fr.Modulus(), 0}, toZero))
	wantRefused(t, reduce.check([]variable{5, 0}, toZero))

	// These wrap with only m out of bounds, and then with only n.
	p := fp.Modulus()
	zero := fp.Element{}
	biased := func(m *big.Int) fp.Element {
		return *new(fp.Element).SetBigInt(new(big.Int).Add(m, powerOfTwo(widestSum-lambda.BitLen()+2)))
	}
	m, rest := new(big.Int).DivMod(p, lambda, new(big.Int))
	wantRefused(t, reduce.check([]variable{rest, m}, answer(reduceHint, zero, zero, biased(new(big.Int).Neg(m)), zero)))
	n := new(big.Int).Add(m, big.NewInt(1))
	unbiased := biased(new(big.Int))
	wrapped := new(big.Int).Mul(n, lambda)
	wrapped.Add(wrapped, n).Sub(wrapped, p)
	longN := *new(fp.Element).SetBigInt(n)
	wantRefused(t, reduce.check([]variable{n, wrapped}, answer(reduceHint, zero, zero, unbiased, longN)))

	// With n = 1, each of these meets one of the two equations and not the other.
	in := []variable{6, new(big.Int).Add(lambda, big.NewInt(8))}
	wantAccepted(t, reduce.check(in, answer(reduceHint, fpOf(5), fpOf(7), unbiased, fpOf(1))))
	wantRefused(t, reduce.check(in, answer(reduceHint, fpOf(4), fpOf(7), unbiased, fpOf(1))))
	wantRefused(t, reduce.check(in, answer(reduceHint, fpOf(5), fpOf(6), unbiased, fpOf(1))))
}
