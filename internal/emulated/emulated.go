// Package emulated checks arithmetic modulo p, the 761-bit base field of BW6-761, in a
// circuit on BLS12-377.
//
// Describe the arithmetic once, to a [Builder], as identities between values that the prover
// chooses. [Builder.Build] gives a [Program]. Its Run method is the honest prover, and its
// Assert method is the circuit.
//
// No product is reduced by itself. All the identities are summed with random weights, and one
// quotient serves that sum. The cost is therefore about a thousand constraints for each value that
// the prover chooses, and one for each product. circuit.go has the argument, and docs/lift.md
// gives it with every bound.
package emulated

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
)

const (
	// limbBits is the size of the pieces into which every number is cut. Smaller limbs allow
	// products of more factors, and each limb costs a constraint.
	limbBits = 11
	// wordBits is how many bits of the witness go into one element of the circuit's field.
	wordBits = 252
	// weightBits is the size of a random weight.
	weightBits = 12 * limbBits
	// maxNormBits is the most that the sum of a program may need. The carries are two bits
	// and a limb longer, and must not wrap around the circuit's field.
	maxNormBits = wordBits - limbBits - 2
)

// A Builder records a program. Its zero value is an empty one.
type Builder struct {
	nodes []node
	// bits counts the bits of all the values that are chosen rather than computed.
	bits       int
	inputs     []int
	identities []Value
	constants  map[string]Value
}

type operation uint8

const (
	// chosen is a number that is read from bits: an input, advice or a weight.
	chosen operation = iota
	constant
	add
	subtract
	multiply
)

// A node is one value of a program. It stands for an integer, and also for a polynomial in
// X whose value at 2^limbBits is that integer. Nothing is ever reduced modulo p.
type node struct {
	operation operation
	// x and y are the operands of a sum, difference or product.
	x, y int
	// A chosen value is width bits, from firstBit on.
	firstBit, width int
	// advice is set on the first of some chosen values that the prover works out together.
	advice *advice
	// number is the value of a constant.
	number *big.Int

	// degree bounds the polynomial's degree, and norm the sum of its coefficients' sizes.
	degree int
	norm   *big.Int
}

// A Solver is how an honest prover finds advice from earlier values. Soundness never rests on one.
type Solver func(known []fp.Element) []fp.Element

type advice struct {
	from  []Value
	solve Solver
}

// A Value is an element of Fp in a program.
type Value struct {
	builder *Builder
	index   int
}

// A Flag is a value that is 0 or 1.
type Flag struct{ Value }

func (b *Builder) append(n node) Value {
	b.nodes = append(b.nodes, n)
	return Value{b, len(b.nodes) - 1}
}

func (v Value) node() *node { return &v.builder.nodes[v.index] }

// choose returns a number of some bits, which nothing constrains yet.
func (b *Builder) choose(width int) Value {
	largest := new(big.Int).Sub(powerOfTwo(width), big.NewInt(1))
	n := bounded(chosen, largest)
	n.firstBit = b.bits
	n.width = width
	b.bits += width
	return b.append(n)
}

// bounded returns a node whose limbs are at most those of largest.
func bounded(op operation, largest *big.Int) node {
	limbs := limbsOf(largest)
	norm := int64(0)
	for _, limb := range limbs {
		norm += int64(limb)
	}
	return node{operation: op, degree: max(0, len(limbs)-1), norm: big.NewInt(norm)}
}

// Input returns the next of the elements that are given to [Program.Run].
func (b *Builder) Input() Value { return b.input(fp.Bits) }

// InputFlag is [Builder.Input] for a single bit.
func (b *Builder) InputFlag() Flag { return Flag{b.input(1)} }

func (b *Builder) input(width int) Value {
	v := b.choose(width)
	b.inputs = append(b.inputs, v.index)
	return v
}

// Advise returns count values that the prover is free to choose, so the caller must
// constrain them. An honest prover calls solve with the values of from.
func (b *Builder) Advise(count int, solve Solver, from ...Value) []Value {
	values := make([]Value, count)
	for i := range values {
		values[i] = b.choose(fp.Bits)
	}
	values[0].node().advice = &advice{from, solve}
	return values
}

// Constant returns a fixed element. A long one weighs as much in a product as an input does.
func (b *Builder) Constant(x fp.Element) Value {
	if known, ok := b.constants[x.String()]; ok {
		return known
	}
	number := x.BigInt(new(big.Int))
	n := bounded(constant, number)
	n.number = number
	if b.constants == nil {
		b.constants = map[string]Value{}
	}
	b.constants[x.String()] = b.append(n)
	return b.constants[x.String()]
}

// Int returns a small constant.
func (b *Builder) Int(n uint64) Value { return b.Constant(fp.NewElement(n)) }

// AssertEqual requires that x and y are equal modulo p.
func (b *Builder) AssertEqual(x, y Value) { b.AssertZero(x.Sub(y)) }

// AssertZero requires that x is a multiple of p.
func (b *Builder) AssertZero(x Value) { b.identities = append(b.identities, x) }

// Add returns v + w.
func (v Value) Add(w Value) Value { return v.combine(add, w) }

// Sub returns v − w.
func (v Value) Sub(w Value) Value { return v.combine(subtract, w) }

// Mul returns v·w.
func (v Value) Mul(w Value) Value {
	switch {
	case v.isOne():
		return w
	case w.isOne():
		return v
	}
	return v.combine(multiply, w)
}

func (v Value) isOne() bool { return v.node().operation == constant && v.node().number.BitLen() == 1 }

// Times returns n·v.
func (v Value) Times(n uint64) Value { return v.Mul(v.builder.Int(n)) }

// Neg returns −v.
func (v Value) Neg() Value { return v.builder.Int(0).Sub(v) }

// combine also bounds the result. The norm of a sum or difference is at most the sum of the
// norms, and that of a product is at most their product.
func (v Value) combine(op operation, w Value) Value {
	x := v.node()
	y := w.node()
	result := node{operation: op, x: v.index, y: w.index, norm: new(big.Int)}
	if op == multiply {
		result.degree = x.degree + y.degree
		result.norm.Mul(x.norm, y.norm)
	} else {
		result.degree = max(x.degree, y.degree)
		result.norm.Add(x.norm, y.norm)
	}
	return v.builder.append(result)
}

// Reduced returns a value that equals v modulo p, and is as light in a product as an input.
func (v Value) Reduced() Value {
	reduced := v.builder.Advise(1, func(known []fp.Element) []fp.Element { return known }, v)[0]
	v.builder.AssertEqual(reduced, v)
	return reduced
}

// Select returns yes if f is 1, and no if it is 0.
func (f Flag) Select(yes, no Value) Value {
	result := no.Add(f.Mul(yes.Sub(no)))
	// The result is the very polynomial of one option, so the larger of their norms bounds it.
	result.node().norm = yes.node().norm
	if no.node().norm.Cmp(yes.node().norm) > 0 {
		result.node().norm = no.node().norm
	}
	return result
}

// Equals returns 1 if f and g are the same, and 0 if not.
func (f Flag) Equals(g Flag) Flag {
	return Flag{f.Select(g.Value, g.not().Value)}
}

func (f Flag) not() Flag {
	result := f.builder.Int(1).Sub(f.Value)
	result.node().norm = big.NewInt(1)
	return Flag{result}
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// limbsOf returns the limbs of a number that is not negative, lowest first.
func limbsOf(number *big.Int) []uint64 {
	limbs := make([]uint64, (number.BitLen()+limbBits-1)/limbBits)
	for i := range number.BitLen() {
		limbs[i/limbBits] |= uint64(number.Bit(i)) << (i % limbBits)
	}
	return limbs
}
