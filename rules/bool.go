package rules

import "github.com/turnfold/turnfold/internal/arith"

// A Bool is a condition. The zero Bool is false. In a board it takes one bit, and
// needs no tag.
type Bool struct {
	wrappedBool
}

type wrappedBool = arith.Wrapper[arith.Bool]

func wrapBool(b arith.Bool) Bool { return Bool{arith.Wrap(b)} }

func (b Bool) unwrap() arith.Bool { return arith.Unwrap(b.wrappedBool) }

func unwrapBools(conditions []Bool) []arith.Bool {
	unwrapped := make([]arith.Bool, len(conditions))
	for i, c := range conditions {
		unwrapped[i] = c.unwrap()
	}
	return unwrapped
}

// Truth returns the constant condition b.
func Truth(b bool) Bool { return wrapBool(arith.Truth(b)) }

// All reports whether every condition holds. It costs at most two constraints.
func All(conditions ...Bool) Bool { return wrapBool(arith.All(unwrapBools(conditions)...)) }

// Any reports whether at least one condition holds. It costs at most two constraints.
func Any(conditions ...Bool) Bool { return wrapBool(arith.Any(unwrapBools(conditions)...)) }

// Count returns how many of the conditions hold. It costs no constraint.
func Count(conditions ...Bool) Int { return wrapInt(arith.Count(unwrapBools(conditions)...)) }

// Known returns b's value, for views and bots. Never call it in a step function: a
// circuit has no such value, so the game would not compile to one.
func (b Bool) Known() bool { return b.unwrap().Known() }

// Not returns the opposite of b. It costs no constraint.
func (b Bool) Not() Bool { return wrapBool(b.unwrap().Not()) }

// And reports whether b and c both hold. It costs one constraint.
func (b Bool) And(c Bool) Bool { return wrapBool(b.unwrap().And(c.unwrap())) }

// Or reports whether either of b and c holds. It costs one constraint.
func (b Bool) Or(c Bool) Bool { return wrapBool(b.unwrap().Or(c.unwrap())) }

// Int returns 1 if b holds, and 0 if not. It costs no constraint.
func (b Bool) Int() Int { return wrapInt(b.unwrap().Int()) }

// MarshalJSON writes b as true or false, outside a step function.
func (b Bool) MarshalJSON() ([]byte, error) { return b.unwrap().MarshalJSON() }

// UnmarshalJSON reads a constant condition.
func (b *Bool) UnmarshalJSON(text []byte) error {
	var read arith.Bool
	err := read.UnmarshalJSON(text)
	*b = wrapBool(read)
	return err
}
