package rules

import "github.com/turnfold/turnfold/internal/arith"

// An Int is an integer, which may be negative. The zero Int is 0.
//
// It never wraps around. Each Int carries bounds that hold whatever the players do,
// and an operation panics if its result's could pass ±2^61.
//
// In a board, an Int needs a `bits:"n"` tag on its field or on one around it.
// An action that leaves it outside 0 to 2^n − 1 is illegal. With `bits:"n,signed"` the
// range is −2^(n−1) to 2^(n−1) − 1.
type Int struct {
	wrappedInt
}

type wrappedInt = arith.Wrapper[arith.Int]

func wrapInt(n arith.Int) Int { return Int{arith.Wrap(n)} }

func (n Int) unwrap() arith.Int { return arith.Unwrap(n.wrappedInt) }

// Const returns the constant n.
func Const(n int) Int { return wrapInt(arith.Const(n)) }

// Consts returns a list of constants, such as a look-up table for [Pick].
func Consts(values ...int) []Int {
	list := make([]Int, len(values))
	for i, n := range values {
		list[i] = Const(n)
	}
	return list
}

// Known returns n's value, for views and bots. Never call it in a step function: a
// circuit has no such value, so the game would not compile to one.
func (n Int) Known() int { return n.unwrap().Known() }

// Add returns n + m. It costs no constraint.
func (n Int) Add(m Int) Int { return wrapInt(n.unwrap().Add(m.unwrap())) }

// Sub returns n − m. It costs no constraint.
func (n Int) Sub(m Int) Int { return wrapInt(n.unwrap().Sub(m.unwrap())) }

// Mul returns n·m. It costs one constraint, or none if either is a constant.
func (n Int) Mul(m Int) Int { return wrapInt(n.unwrap().Mul(m.unwrap())) }

// Neg returns −n. It costs no constraint.
func (n Int) Neg() Int { return wrapInt(n.unwrap().Neg()) }

// Abs returns n without its sign, for one constraint more than [Int.Less].
func (n Int) Abs() Int { return wrapInt(n.unwrap().Abs()) }

// DivMod returns q and r such that n = q·m + r and 0 ≤ r < |m|. So for a positive m it rounds
// down, where Go's / rounds towards zero. If m is 0, both are 0. It costs about a constraint
// for each bit of q, and two for each bit of m.
func (n Int) DivMod(m Int) (q, r Int) {
	quotient, remainder := n.unwrap().DivMod(m.unwrap())
	return wrapInt(quotient), wrapInt(remainder)
}

// Div returns the quotient of [Int.DivMod], at the same cost.
func (n Int) Div(m Int) Int {
	q, _ := n.DivMod(m)
	return q
}

// Mod returns the remainder of [Int.DivMod], at the same cost.
func (n Int) Mod(m Int) Int {
	_, r := n.DivMod(m)
	return r
}

// Bits returns the lowest count bits of n, least first, in two's complement if n is negative.
// There are at most 60. It costs a constraint for each bit that n's bounds allow.
func (n Int) Bits(count int) []Bool {
	bits := make([]Bool, count)
	for i, bit := range n.unwrap().Bits(count) {
		bits[i] = wrapBool(bit)
	}
	return bits
}

// FromBits returns the number that has these bits, least first. It costs no constraint.
func FromBits(bits ...Bool) Int { return wrapInt(arith.FromBits(unwrapBools(bits))) }

// Clamp returns the number from low to high that is nearest to n, at the cost of two [Int.Min].
func (n Int) Clamp(low, high int) Int { return n.Max(Const(low)).Min(Const(high)) }

// Min returns the lesser of n and m, for one constraint more than [Int.Less].
func (n Int) Min(m Int) Int { return wrapInt(n.unwrap().Min(m.unwrap())) }

// Max returns the greater of n and m, for one constraint more than [Int.Less].
func (n Int) Max(m Int) Int { return wrapInt(n.unwrap().Max(m.unwrap())) }

// Equal reports whether n = m. It costs at most two constraints.
func (n Int) Equal(m Int) Bool { return wrapBool(n.unwrap().Equal(m.unwrap())) }

// Is reports whether n is the constant k. It costs at most two constraints.
func (n Int) Is(k int) Bool { return wrapBool(n.unwrap().Is(k)) }

// In reports whether n is among the values, at about one constraint for each.
func (n Int) In(values ...Int) Bool {
	unwrapped := make([]arith.Int, len(values))
	for i, m := range values {
		unwrapped[i] = m.unwrap()
	}
	return wrapBool(n.unwrap().In(unwrapped...))
}

// Less reports whether n < m. It costs about a constraint for each bit of the widest
// difference that their bounds allow.
func (n Int) Less(m Int) Bool { return wrapBool(n.unwrap().Less(m.unwrap())) }

// Greater reports whether n > m, at the cost of [Int.Less].
func (n Int) Greater(m Int) Bool { return m.Less(n) }

// AtMost reports whether n ≤ m, at the cost of [Int.Less].
func (n Int) AtMost(m Int) Bool { return wrapBool(n.unwrap().AtMost(m.unwrap())) }

// AtLeast reports whether n ≥ m, at the cost of [Int.Less].
func (n Int) AtLeast(m Int) Bool { return wrapBool(n.unwrap().AtLeast(m.unwrap())) }

// MarshalJSON writes n as a number, outside a step function.
func (n Int) MarshalJSON() ([]byte, error) { return n.unwrap().MarshalJSON() }

// UnmarshalJSON reads a constant that fits in an int32.
func (n *Int) UnmarshalJSON(text []byte) error {
	var read arith.Int
	if err := read.UnmarshalJSON(text); err != nil {
		return err
	}
	*n = wrapInt(read)
	return nil
}
