package arith

import (
	"fmt"
	"math/big"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/constraint/solver"
)

// WordBits is the most bits that a field element holds without wrapping.
const WordBits = fr.Bits - 1

func init() { solver.RegisterHint(BitsHint) }

// BitsHint gives the bits, from the second lowest up, of the sum of two integers.
// It is the one hint of this package, and is exported for tests that falsify it.
func BitsHint(_ *big.Int, terms, bits []*big.Int) error {
	sum := new(big.Int).Add(terms[0], terms[1])
	for i, bit := range bits {
		bit.SetUint64(uint64(sum.Bit(i + 1)))
	}
	return nil
}

// candidateBits returns the low n bits of offset + v, least first. Wires among
// them add up to that in the field, since the lowest is whatever the rest leave
// over. The caller must constrain each to be a bit.
func candidateBits(offset *big.Int, v Value, n int) []Bool {
	out := make([]Bool, n)
	c := v.circuit
	if c == nil {
		sum := new(big.Int).Add(offset, v.Element().Big())
		for i := range out {
			out[i] = Truth(sum.Bit(i) == 1)
		}
		return out
	}
	if n > 1 {
		wires, err := c.api.Compiler().NewHint(BitsHint, n-1, offset, v.wire)
		must(err)
		for i, wire := range wires {
			out[i+1] = Bool{c.value(wire)}
		}
	}
	out[0] = Bool{v.Add(constant(offset)).Sub(join(out))}
	return out
}

// split returns the bits of v, and constrains a wire to have only n ≤ WordBits.
func split(v Value, n int) []Bool {
	out := candidateBits(new(big.Int), v, n)
	for _, bit := range out {
		assertNotBoth(bit.Not(), bit)
	}
	return out
}

// assertNotBoth constrains a·b = 0, unless both are known.
func assertNotBoth(a, b Bool) {
	if c := circuitOf(a.value, b.value); c != nil {
		c.AssertProduct(a.value.Variable(), b.value.Variable(), 0)
	}
}

// join returns the number that has these bits, least first.
func join(bits []Bool) (sum Value) {
	for i, bit := range bits {
		sum = sum.Add(Shift(bit.value, i))
	}
	return sum
}

// FromBits returns the integer that has these bits, least first.
func FromBits(bits []Bool) Int { return bounded(join(bits), 0, 1<<len(bits)-1) }

// Bits returns the low n ≤ WordBits bits of v, least first. It requires that v
// has no more, even in a scope that is not enabled; what names v if it does.
func (s Scope) Bits(v Value, n int, what string) []Bool {
	s.checkWidth(v, n, what)
	if n == 0 {
		s.Always().RequireEqual(v, Value{}, BadAction, what+" must be 0")
		return nil
	}
	return split(v, n)
}

// Narrow is like [Scope.Bits] for a caller that needs only the range check.
func (s Scope) Narrow(v Value, n int, what string) {
	s.checkWidth(v, n, what)
	if v.circuit != nil {
		split(v, n)
	}
}

// checkWidth is the native half of a range check.
func (s Scope) checkWidth(v Value, n int, what string) {
	if limbs := fr.Element(v.known.Bits()); v.circuit == nil && limbs.BitLen() > n {
		s.fail(BadAction, fmt.Sprintf("%s must be from 0 to %d", what, powersOfTwo[n].Sub(powersOfTwo[0]).Element().Big()))
	}
}

// CanonicalBits returns the bits of v's one representative below the modulus r.
func CanonicalBits(v Value) []Bool { return BitsBetween(v, new(big.Int), fr.Modulus()) }

// BitsBetween returns the bits, least first, of the integer low + v. It constrains
// a wire to make that less than limit, which is at most low + r. With so many bits
// a field element has a second decomposition, and the range rules that out.
func BitsBetween(v Value, low, limit *big.Int) []Bool {
	high := new(big.Int).Sub(limit, big.NewInt(1))
	out := candidateBits(low, v, high.BitLen())
	if v.circuit == nil {
		return out
	}
	// Where the bound has a 0, b·(1 − tight − b) = 0 says both that b is a bit,
	// and that it is 0 if the number is tight.
	eachRun(out, high, func(run []Bool, bound uint, tight Bool) {
		for _, b := range run {
			if bound == 0 {
				assertNotBoth(Bool{b.Not().value.Sub(tight.value)}, b)
			} else {
				assertNotBoth(b.Not(), b)
			}
		}
	})
	if low.Sign() > 0 {
		// A number is at least low if its complement is at most low's.
		complement := make([]Bool, len(out))
		for i, b := range out {
			complement[i] = b.Not()
		}
		eachRun(complement, new(big.Int).Not(low), func(run []Bool, bound uint, tight Bool) {
			if bound == 0 {
				assertNotBoth(Bool{Count(run...).value}, tight)
			}
		})
	}
	return out
}

// eachRun visits a number's bits from the top, in the runs over which the bound's
// bit stays the same. The number is tight if it has had a 1 wherever the bound has
// so far. It is at most the bound if, while tight, it has no 1 where that has a 0.
func eachRun(number []Bool, bound *big.Int, visit func(run []Bool, bound uint, tight Bool)) {
	tight := Truth(true)
	for end := len(number); end > 0; {
		start := end - 1
		bit := bound.Bit(end - 1)
		for start > 0 && bound.Bit(start-1) == bit {
			start--
		}
		run := number[start:end]
		visit(run, bit, tight)
		if bit == 1 && start > 0 {
			tight = All(append([]Bool{tight}, run...)...)
		}
		end = start
	}
}

// Digits returns the lowest count digits, in a constant base, of the number with
// these bits. The number and base^count together have fewer than WordBits bits.
func (s Scope) Digits(number []Bool, base, count int, name string) []Int {
	digits := make([]Int, count)
	rest := join(number)
	left := rest.Element().Big()
	inverse := Const(base).value
	inverse.known.Inverse(&inverse.known)
	for i := range digits {
		_, known := left.QuoRem(left, big.NewInt(int64(base)), new(big.Int))
		digit := Open(s, "", Sized{Const(int(known.Int64())), bits.Len(uint(base - 1)), fmt.Sprintf("%s[%d]", name, i)}).Int
		s.Always().Require(digit.Less(Const(base)), BadAction, "a digit is not below its base")
		digit.high = int64(base - 1)
		digits[i] = digit
		rest = rest.Sub(digit.value).Mul(inverse)
	}
	// Now number = digits + base^count·rest in the field. If rest is short, nothing
	// has wrapped, and that is the one division of integers.
	s.Narrow(rest, len(number), name)
	return digits
}
