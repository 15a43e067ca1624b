package arith

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
)

// CanonicalBits returns the bits of v's one representative below the modulus r.
func CanonicalBits(v Value) []Bool { return BitsBetween(v, new(big.Int), fr.Modulus()) }

// BitsBetween returns the bits, least first, of the integer low + v. It constrains
// a wire to make that integer less than limit, which is at most low + r.
//
// The candidate bits add up to low + v only modulo r, and there may be so many of
// them that they could also spell low + v ± r. So the number that they spell is
// constrained to be at least low and below limit. That range has at most r integers,
// no two of which are equal modulo r, so the prover has no choice of bits.
func BitsBetween(v Value, low, limit *big.Int) []Bool {
	high := new(big.Int).Sub(limit, big.NewInt(1))
	bits := candidateBits(low, v, high.BitLen())
	if v.circuit == nil {
		return bits
	}
	assertBitsAtMost(bits, high)
	if low.Sign() > 0 {
		assertAtLeast(bits, low)
	}
	return bits
}

// assertBitsAtMost constrains each candidate to be a bit, and the number that they
// spell to be at most high.
func assertBitsAtMost(candidates []Bool, high *big.Int) {
	eachRun(candidates, high, func(run []Bool, boundBit uint, tight Bool) {
		for _, b := range run {
			if boundBit == 1 {
				assertIsBit(b)
				continue
			}
			// The constraint is (1 − b − tight)·b = 0. If tight is 0, it says that b
			// is a bit. If tight is 1, it says that b² = 0, so that b is 0.
			assertZeroProduct(b.Not().value.Sub(tight.value), b.value)
		}
	})
}

// assertAtLeast constrains the number with these bits to be at least low. That is
// so just if its complement is at most low's complement.
func assertAtLeast(bits []Bool, low *big.Int) {
	complement := opposites(bits)
	eachRun(complement, new(big.Int).Not(low), func(run []Bool, boundBit uint, tight Bool) {
		if boundBit == 0 {
			// These are bits already, so their sum is 0 only if each one is.
			assertZeroProduct(Count(run...).value, tight.value)
		}
	})
}

// eachRun compares a number with a constant bound. It visits the number's bits from
// the top, in the runs over which the bound's bit stays the same.
//
// At each run, tight says whether the number has had a 1 wherever the bound has had
// one so far. The number is above the bound just if, at the highest place where they
// differ, it has a 1 and the bound has a 0. It is tight at that place. So visit holds
// it to the bound by refusing any 1 in a run where the bound has 0 and tight holds.
func eachRun(number []Bool, bound *big.Int, visit func(run []Bool, boundBit uint, tight Bool)) {
	tight := Truth(true)
	for end := len(number); end > 0; {
		start := end - 1
		boundBit := bound.Bit(start)
		for start > 0 && bound.Bit(start-1) == boundBit {
			start--
		}
		run := number[start:end]
		visit(run, boundBit, tight)
		if boundBit == 1 && start > 0 {
			tight = All(append([]Bool{tight}, run...)...)
		}
		end = start
	}
}
