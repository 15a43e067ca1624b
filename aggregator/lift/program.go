package lift

import (
	"slices"
	"sync"

	"github.com/turnfold/turnfold/internal/emulated"
)

// This file states, as identities modulo p, that a Groth16 proof (A, B, C) on BW6-761 is valid for the
// inputs (x₁, x₂):
//
//	e(A, B) · e(C, −δ) · m₀ · m₁^x₁ · m₂^x₂ = 1.
//
// The verifier works out the mᵢ from its own key, in key.go. The pairing is the twisted ate pairing, whose
// Miller loop walks the point of G1 (https://eprint.iacr.org/2021/1359, algorithm 2).

// A builder adds the curve's arithmetic to a program.
type builder struct{ *emulated.Builder }

// A verifier is the program, with those of its inputs that the circuit makes public.
type verifier struct {
	*emulated.Program
	key    key
	halves [Halves][Steps]emulated.Flag
}

// A key is what the program needs of a verifying key. It is trusted, since its digest is public.
type key struct {
	minusDelta point
	m0         compressed
	// table has m₁ · m₁^(±p) · m₂^(±1) · m₂^(±p). Bit i of an index is 1 if the i-th ± is a plus.
	table [tableSize]compressed
}

const tableSize = 1 << (Halves - 1)

func (k key) values() []value {
	values := slices.Concat([]value{k.minusDelta.x, k.minusDelta.y}, k.m0[:])
	for _, entry := range k.table {
		values = append(values, entry[:]...)
	}
	return values
}

// theVerifier declares its inputs in the order in which [Assign] gives them.
var theVerifier = sync.OnceValue(func() *verifier {
	b := builder{new(emulated.Builder)}
	v := new(verifier)
	v.key.minusDelta = b.inputPoint()
	v.key.m0 = b.inputCompressed()
	for i := range v.key.table {
		v.key.table[i] = b.inputCompressed()
	}
	for i := range v.halves {
		for j := range v.halves[i] {
			v.halves[i][j] = b.InputFlag()
		}
	}
	A := b.inputPoint()
	B := b.inputPoint()
	C := b.inputPoint()

	b.assertInG2(B)
	b.assertPairingIsOne(v.factors(b, A, B, C), v.key.m0)

	program, err := b.Build()
	if err != nil {
		panic(err) // Only a mistake in this package can cause one.
	}
	v.Program = program
	return v
})

// A step has the factors that one round of the Miller loop multiplies by, after it squares.
// They come in two lists, since one identity could not hold the product of both.
type step struct {
	doubling, addition []e6
}

// factors asserts that A and C are in G1, and returns what each step multiplies by.
func (v *verifier) factors(b builder, A, B, C point) (steps [Steps]step) {
	for _, pair := range []struct{ p, q point }{{A, B}, {C, v.key.minusDelta}} {
		for i, lines := range b.walkInG1(pair.p) {
			steps[i].doubling = append(steps[i].doubling, lines.tangent.at(pair.q))
			if lines.chord != nil {
				steps[i].addition = append(steps[i].addition, lines.chord.at(pair.q))
			}
		}
	}
	for i := range steps {
		steps[i].doubling = append(steps[i].doubling, b.expand(v.inputsFactor(i)))
	}
	return steps
}

// at returns the line's value at (x/w², y/w³), which is where the twist's point q lies on the curve,
// times w³. The final exponentiation removes that factor. The result is not zero, since y is not zero for
// a point of odd order.
func (l line) at(q point) e6 {
	return e6{0: &q.y, 1: new(l.slope.Mul(q.x).Neg()), 3: &l.offset}
}

// inputsFactor returns m₁^(±1 ± p) · m₂^(±1 ± p), with the signs that the inputs' halves have in one place.
// The loop squares it once for each lower place, and raising to p raises a pairing to λ. So all the places
// together give m₁^x₁ · m₂^x₂.
func (v *verifier) inputsFactor(place int) compressed {
	// The table has only the entries whose first sign is a plus. The rest are their inverses.
	first := v.halves[0][place]
	options := v.key.table[:]
	for half := Halves - 1; half > 0; half-- {
		isPlus := v.halves[half][place].Equals(first)
		minus := options[:len(options)/2]
		plus := options[len(options)/2:]
		options = nil
		for i := range plus {
			options = append(options, selectCompressed(isPlus, plus[i], minus[i]))
		}
	}
	return selectCompressed(first, options[0], options[0].inverse())
}

// assertPairingIsOne asserts that the final exponentiation sends the loop's result, times m0, to 1.
//
// That power sends every r-th power to 1. So instead of computing it, the prover shows a residue c for
// which the result times c^(a₀ + a₁·p) is 1, as r divides that exponent (https://eprint.iacr.org/2024/640).
// The power of c rides on the loop's own squarings. As c is compressed, it cannot be zero.
func (b builder) assertPairingIsOne(steps [Steps]step, m0 compressed) {
	c := b.residue(steps, m0)
	cToP := b.frobenius(c)
	digits := curve().digits

	f := addend(digits[Steps], c, cToP)
	for i := Steps - 1; i >= 0; i-- {
		f = b.compress(product(b.expand(f).mul(b.expand(f)), steps[i].doubling))
		if digits[i].sign == 0 {
			continue
		}
		withResidue := b.expand(f).mul(b.expand(addend(digits[i], c, cToP)))
		if i == 0 {
			b.assertProductIsOne(withResidue, m0)
			return
		}
		f = b.compress(product(withResidue, steps[i].addition))
	}
	panic("lift: the loop's last step has no digit")
}

func product(f e6, factors []e6) e6 {
	for _, factor := range factors {
		f = f.mul(factor)
	}
	return f
}
