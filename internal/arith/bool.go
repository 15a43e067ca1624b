package arith

import (
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/go-json-experiment/json"
)

// A Bool is a condition. The zero Bool is false.
type Bool struct {
	value Value // 0 or 1, by construction
}

// Truth returns the constant condition b.
func Truth(b bool) Bool {
	if b {
		return Bool{Value{known: fr.One()}}
	}
	return Bool{}
}

// Known returns b outside a circuit, and panics inside one.
func (b Bool) Known() bool { return b.Int().Known() == 1 }

// IsKnownFalse reports whether b is false whatever the witness.
func (b Bool) IsKnownFalse() bool { return b.value.circuit == nil && !b.Known() }

// Not returns the opposite of b.
func (b Bool) Not() Bool { return Bool{Truth(true).value.Sub(b.value)} }

// And reports whether b and c both hold.
func (b Bool) And(c Bool) Bool { return Bool{b.value.Mul(c.value)} }

// Or reports whether either of b and c holds.
func (b Bool) Or(c Bool) Bool { return Bool{b.value.Add(c.value).Sub(b.And(c).value)} }

// OrIfPossible is like [Bool.Or], and returns b itself if c is false whatever the witness.
// A circuit is then exactly what it would be without c.
func (b Bool) OrIfPossible(c Bool) Bool {
	if c.IsKnownFalse() {
		return b
	}
	return b.Or(c)
}

// Int returns 1 if b holds, and 0 if not.
func (b Bool) Int() Int { return Int{value: b.value, low: 0, high: 1} }

// Value returns b as a field element.
func (b Bool) Value() Value { return b.value }

// choose returns no + b·(yes − no), which is yes if b is 1, and no if b is 0.
func (b Bool) choose(yes, no Value) Value { return no.Add(b.value.Mul(yes.Sub(no))) }

// Count returns how many of the conditions hold.
func Count(conditions ...Bool) Int {
	var n Int
	for _, c := range conditions {
		n = n.Add(c.Int())
	}
	return n
}

// All reports whether every condition holds. It costs at most two constraints.
func All(conditions ...Bool) Bool {
	switch len(conditions) {
	case 1:
		return conditions[0]
	case 2:
		return conditions[0].And(conditions[1])
	}
	return Count(conditions...).Is(len(conditions))
}

// Any reports whether at least one condition holds, at the cost of [All].
func Any(conditions ...Bool) Bool { return All(opposites(conditions)...).Not() }

func opposites(conditions []Bool) []Bool {
	negated := make([]Bool, len(conditions))
	for i, c := range conditions {
		negated[i] = c.Not()
	}
	return negated
}

// MarshalJSON encodes a known condition.
func (b Bool) MarshalJSON() ([]byte, error) { return json.Marshal(b.Known()) }

// UnmarshalJSON decodes a known condition.
func (b *Bool) UnmarshalJSON(text []byte) error {
	var truth bool
	err := json.Unmarshal(text, &truth)
	*b = Truth(truth)
	return err
}
