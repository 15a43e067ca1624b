package arith

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/frontend"
)

// A Value is a field element in a computation. The zero Value is a known 0.
type Value struct {
	known   fr.Element
	wire    frontend.Variable
	circuit *circuit // nil if the value is known
}

func constant(n *big.Int) Value { return Value{known: *new(fr.Element).SetBigInt(n)} }

// powersOfTwo is a table because packing shifts every number that it stores.
var powersOfTwo = func() (powers [WordBits + 1]Value) {
	powers[0].known.SetOne()
	for i := range WordBits {
		powers[i+1].known.Double(&powers[i].known)
	}
	return powers
}()

// Shift returns v·2^n.
func Shift(v Value, n int) Value { return v.Mul(powersOfTwo[n]) }

// Element returns a known value's element. A wire has none yet, and gives 0.
func (v Value) Element() Element { return Element(v.known) }

// Variable returns v in the form that gnark's gadgets take.
func (v Value) Variable() frontend.Variable {
	if v.circuit != nil {
		return v.wire
	}
	return v.known
}

// MarshalText encodes a known value as its [Element].
func (v Value) MarshalText() ([]byte, error) { return v.Element().MarshalText() }

// UnmarshalText decodes a known value as an [Element].
func (v *Value) UnmarshalText(text []byte) error {
	*v = Value{}
	return (*Element)(&v.known).UnmarshalText(text)
}

// Add returns v + w.
func (v Value) Add(w Value) Value {
	if c := circuitOf(v, w); c != nil {
		return c.value(c.api.Add(v.Variable(), w.Variable()))
	}
	v.known.Add(&v.known, &w.known)
	return v
}

// Sub returns v − w.
func (v Value) Sub(w Value) Value {
	if c := circuitOf(v, w); c != nil {
		return c.value(c.api.Sub(v.Variable(), w.Variable()))
	}
	v.known.Sub(&v.known, &w.known)
	return v
}

// Mul returns v·w, which costs a constraint if both are wires.
func (v Value) Mul(w Value) Value {
	if c := circuitOf(v, w); c != nil {
		return c.value(c.api.Mul(v.Variable(), w.Variable()))
	}
	v.known.Mul(&v.known, &w.known)
	return v
}

// Equal reports whether v = w.
func (v Value) Equal(w Value) Bool {
	if c := circuitOf(v, w); c != nil {
		return Bool{c.value(c.api.IsZero(v.Sub(w).wire))}
	}
	return Truth(v.known == w.known)
}

// circuitOf returns the circuit that any of values is a wire of, or nil.
func circuitOf(values ...Value) *circuit {
	for i := range values {
		if c := values[i].circuit; c != nil {
			return c
		}
	}
	return nil
}
