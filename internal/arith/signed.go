package arith

import (
	"fmt"
	"math/bits"
)

// Neg returns −n.
func (n Int) Neg() Int { return Const(0).Sub(n) }

// Abs returns n without its sign.
func (n Int) Abs() Int {
	magnitude := If(n.Less(Const(0)), n.Neg(), n)
	return Int{value: magnitude.value, low: max(0, n.low, -n.high), high: max(-n.low, n.high)}
}

// Bits returns the lowest count bits of n in two's complement, least first.
func (n Int) Bits(count int) []Bool {
	if count > maxBits {
		panic(fmt.Sprintf("rules: an integer gives at most %d bits", maxBits))
	}
	if n.low >= 0 {
		all := split(n.value, widthOf(n.high))
		return append(all, make([]Bool, count)...)[:count]
	}
	// Adding 2^k makes the number positive, and leaves its k lowest bits as they were.
	k := max(count, widthOf(max(-n.low, n.high)))
	return split(n.value.Add(powersOfTwo[k]), k+1)[:count]
}

// Within requires, wherever s is enabled, that n is from low to high. It returns n with
// those bounds, or low where s is not enabled. The name is for the error.
func (s Scope) Within(n Int, low, high int, name string) Int {
	v := If(s.enabled, n, Const(low))
	within := Int{value: v.value, low: int64(low), high: int64(high)}
	if v.value.circuit == nil {
		if v.Known() < low || v.Known() > high {
			s.fail(BadAction, fmt.Sprintf("%s must be from %d to %d", name, low, high))
		}
		return within
	}

	// A difference that splits into so few bits is not negative. Each check also bounds
	// v on the other side, which is enough if the range is a whole power of two.
	size := int64(high - low + 1)
	width := widthOf(size - 1)
	mayBeBelow := v.low < int64(low)
	mayBeAbove := v.high > int64(high)
	if mayBeBelow {
		split(v.Sub(Const(low)).value, width)
	}
	if mayBeAbove && (!mayBeBelow || size != 1<<width) {
		split(Const(high).Sub(v).value, width)
	}
	return within
}

// widthOf returns how many bits the numbers from 0 to n need, which is at least one.
func widthOf(n int64) int { return max(1, bits.Len64(uint64(n))) }
