package arith

import (
	"errors"
	"math"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/go-json-experiment/json"
)

// An Int is an integer, which may be negative. It never wraps around: it carries
// bounds that hold for every witness, and each operation derives its result's.
// An operation panics if they pass ±2^61. The zero Int is 0.
type Int struct {
	value     Value
	low, high int64
}

// maxMagnitude is far below r/2, so distinct Ints are distinct field elements. It also
// leaves room to add two bounds in an int64.
const maxMagnitude = 1 << 61

// Const returns the constant n.
func Const(n int) Int {
	var element fr.Element
	element.SetInt64(int64(n))
	return Int{value: Value{known: element}, low: int64(n), high: int64(n)}
}

// Known returns n outside a circuit, and panics inside one: a rule that branched
// on it would hold natively, and be missing from the proof.
func (n Int) Known() int {
	if n.value.circuit != nil {
		panic("rules: a step asks for a Known value, which a circuit does not have")
	}
	element := n.value.known
	if element.IsUint64() {
		return int(element.Uint64())
	}
	element.Neg(&element)
	return -int(element.Uint64())
}

// Value returns n as a field element.
func (n Int) Value() Value { return n.value }

// Add returns n + m.
func (n Int) Add(m Int) Int { return bounded(n.value.Add(m.value), n.low+m.low, n.high+m.high) }

// Sub returns n − m.
func (n Int) Sub(m Int) Int { return bounded(n.value.Sub(m.value), n.low-m.high, n.high-m.low) }

// Mul returns n·m.
func (n Int) Mul(m Int) Int {
	a := product(n.low, m.low)
	b := product(n.low, m.high)
	c := product(n.high, m.low)
	d := product(n.high, m.high)
	return bounded(n.value.Mul(m.value), min(a, b, c, d), max(a, b, c, d))
}

// product returns a·b, or a bound that is out of range if that would overflow.
func product(a, b int64) int64 {
	if math.Abs(float64(a)*float64(b)) > 2*maxMagnitude {
		return math.MaxInt64
	}
	return a * b
}

func bounded(v Value, low, high int64) Int {
	if low < -maxMagnitude || high > maxMagnitude {
		panic("rules: an integer could pass 2^61 in magnitude")
	}
	return Int{value: v, low: low, high: high}
}

// Equal reports whether n = m.
func (n Int) Equal(m Int) Bool { return n.value.Equal(m.value) }

// Is reports whether n is the constant k.
func (n Int) Is(k int) Bool {
	// A wire that is 0 or 1 is a condition already, and needs no constraint.
	isBit := n.value.circuit != nil && n.fits(1)
	switch {
	case isBit && k == 1:
		return Bool{n.value}
	case isBit && k == 0:
		return Bool{n.value}.Not()
	}
	return n.Equal(Const(k))
}

// In reports whether n is among the values, at one constraint for each.
func (n Int) In(values ...Int) Bool {
	// In a field, a product is 0 only if one of its factors is.
	product := Const(1).value
	for _, m := range values {
		product = product.Mul(n.value.Sub(m.value))
	}
	return product.Equal(Value{})
}

// AtLeast reports whether n ≥ m. It costs about a constraint for each bit of the
// widest difference that their bounds allow.
func (n Int) AtLeast(m Int) Bool {
	d := n.Sub(m)
	switch {
	case d.value.circuit == nil:
		return Truth(d.Known() >= 0)
	case d.low >= 0:
		return Truth(true)
	case d.high < 0:
		return Truth(false)
	}
	// The bounds give −2^k ≤ d < 2^k for every witness. So d + 2^k has k+1 bits, which
	// split fixes uniquely, and the top one is set just if d ≥ 0.
	k := bits.Len64(uint64(max(-d.low-1, d.high)))
	return split(d.value.Add(powersOfTwo[k]), k+1)[k]
}

// AtMost reports whether n ≤ m.
func (n Int) AtMost(m Int) Bool { return m.AtLeast(n) }

// Less reports whether n < m.
func (n Int) Less(m Int) Bool { return n.AtLeast(m).Not() }

// Min returns the lesser of n and m.
func (n Int) Min(m Int) Int {
	lesser := n.Less(m).choose(n.value, m.value)
	return Int{value: lesser, low: min(n.low, m.low), high: min(n.high, m.high)}
}

// Max returns the greater of n and m.
func (n Int) Max(m Int) Int {
	greater := n.Less(m).choose(m.value, n.value)
	return Int{value: greater, low: max(n.low, m.low), high: max(n.high, m.high)}
}

// fits reports whether the bounds alone show that 0 ≤ n < 2^width.
func (n Int) fits(width int) bool { return n.low >= 0 && n.high < 1<<width }

// MarshalJSON encodes a known integer.
func (n Int) MarshalJSON() ([]byte, error) { return json.Marshal(n.Known()) }

// UnmarshalJSON decodes a known integer.
func (n *Int) UnmarshalJSON(text []byte) error {
	var known int32
	if json.Unmarshal(text, &known) != nil {
		return errors.New("expected a whole number in range")
	}
	*n = Const(int(known))
	return nil
}
