package arith

import (
	"fmt"
	"math/big"
	"math/bits"
)

// Digits returns the lowest count digits, in a constant base, of the number with
// these bits. The number and base^count together have fewer than WordBits bits.
func (s Scope) Digits(number []Bool, base, count int, name string) []Int {
	rest := join(number)
	knownRest := rest.Element().Big()
	inverse := Const(base).value
	inverse.known.Inverse(&inverse.known)

	digits := make([]Int, count)
	for i := range digits {
		remainder := new(big.Int)
		knownRest.QuoRem(knownRest, big.NewInt(int64(base)), remainder)
		digits[i] = s.openDigit(fmt.Sprintf("%s[%d]", name, i), int(remainder.Int64()), base)
		rest = rest.Sub(digits[i].value).Mul(inverse)
	}

	// Whatever digits the prover gave, number = digits + base^count·rest in the field.
	// With rest no wider than the number, both sides are below r, so they are equal as
	// integers. The digits are then the remainder of a division, which is unique.
	s.requireWidth(rest, len(number), name)
	return digits
}

// openDigit takes a digit as advice, and requires that it is below its base.
func (s Scope) openDigit(name string, known, base int) Int {
	width := bits.Len(uint(base - 1))
	digit := Open(s, "", Sized{Int: Const(known), Bits: width, Name: name}).Int
	s.Always().Require(digit.Less(Const(base)), BadAction, "a digit is not below its base")
	digit.high = int64(base - 1)
	return digit
}
