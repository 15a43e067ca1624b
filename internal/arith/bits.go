package arith

import (
	"fmt"
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/constraint/solver"
)

// WordBits is the most bits that a field element holds without wrapping: every
// number of this many bits is below the modulus r.
const WordBits = fr.Bits - 1

// BitsHint gives the bits, from the second lowest up, of the sum of two integers.
// It is exported for tests that falsify it.
//
// Its full name is part of every compiled circuit, so it cannot be moved or renamed.
func BitsHint(_ *big.Int, terms, bits []*big.Int) error {
	sum := new(big.Int).Add(terms[0], terms[1])
	for i, bit := range bits {
		bit.SetUint64(uint64(sum.Bit(i + 1)))
	}
	return nil
}

// RegisterHint makes this package's hints known to gnark's solver. [Compile] calls it. So
// must whatever makes an assignment, since its circuit may have been read from a file.
var RegisterHint = sync.OnceFunc(func() { solver.RegisterHint(BitsHint, DivisionHint) })

// candidateBits returns the low n bits of offset + v, least first.
//
// In a circuit the prover chooses all but the lowest, which is defined as whatever
// the others leave over. Their weighted sum therefore equals offset + v in the field,
// at no cost. Nothing here makes any of them 0 or 1: the caller must do that.
func candidateBits(offset *big.Int, v Value, n int) []Bool {
	bits := make([]Bool, n)
	c := v.circuit
	if c == nil {
		sum := new(big.Int).Add(offset, v.Element().Big())
		for i := range bits {
			bits[i] = Truth(sum.Bit(i) == 1)
		}
		return bits
	}
	if n > 1 {
		wires, err := c.api.Compiler().NewHint(BitsHint, n-1, offset, v.wire)
		must(err)
		for i, wire := range wires {
			bits[i+1] = Bool{c.value(wire)}
		}
	}
	sum := v.Add(constant(offset))
	bits[0] = Bool{sum.Sub(join(bits))}
	return bits
}

// split returns the n ≤ WordBits bits of v, and constrains a wire to be below 2^n.
//
// Each candidate is constrained to be a bit, so their weighted sum is an integer
// below 2^n, and so below r. It equals v in the field, and hence as an integer. An
// integer has only one binary form, so the prover has no choice of bits.
func split(v Value, n int) []Bool {
	bits := candidateBits(new(big.Int), v, n)
	for _, bit := range bits {
		assertIsBit(bit)
	}
	return bits
}

// assertIsBit constrains (1 − b)·b = 0, whose only solutions are 0 and 1.
func assertIsBit(b Bool) { assertZeroProduct(b.Not().value, b.value) }

// assertZeroProduct constrains v·w = 0, unless both are known.
func assertZeroProduct(v, w Value) {
	if c := circuitOf(v, w); c != nil {
		c.AssertProduct(v.Variable(), w.Variable(), 0)
	}
}

// join returns the number that has these bits, least first.
func join(bits []Bool) Value {
	var sum Value
	for i, bit := range bits {
		sum = sum.Add(Shift(bit.value, i))
	}
	return sum
}

// FromBits returns the integer that has these bits, least first.
func FromBits(bits []Bool) Int { return bounded(join(bits), 0, 1<<len(bits)-1) }

// Bits returns the low n ≤ WordBits bits of v, least first. It requires that v
// has no more, even in a scope that is not enabled. The name is for the error.
func (s Scope) Bits(v Value, n int, name string) []Bool {
	s.checkKnownWidth(v, n, name)
	if n == 0 {
		s.Always().RequireZero(v, BadAction, name+" must be 0")
		return nil
	}
	return split(v, n)
}

// requireWidth is like [Scope.Bits] for a caller that needs only the range check.
func (s Scope) requireWidth(v Value, n int, name string) {
	s.checkKnownWidth(v, n, name)
	if v.circuit != nil {
		split(v, n)
	}
}

// checkKnownWidth is the native half of a range check. It ignores a wire.
func (s Scope) checkKnownWidth(v Value, n int, name string) {
	if v.circuit != nil {
		return
	}
	limbs := fr.Element(v.known.Bits())
	if limbs.BitLen() > n {
		greatest := powersOfTwo[n].Sub(powersOfTwo[0])
		s.fail(BadAction, fmt.Sprintf("%s must be from 0 to %d", name, greatest.Element().Big()))
	}
}
