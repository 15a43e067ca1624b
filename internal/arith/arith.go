// Package arith lets one function be both a program and a circuit.
//
// A [Value] is either a known element of BLS12-377's scalar field, or a wire of
// the circuit being compiled. Arithmetic on known values computes; arithmetic on
// wires emits constraints. In a native run every value is known, so the two
// cannot drift apart. [Bool] and [Int] are values with a range.
//
// Start with [Run] or [Compile], which give a [Scope]. Arithmetic is total: only
// a scope's requirements can fail. What a circuit cannot compute, it takes as
// advice, which the native run records in the order that the circuit reads it.
//
// # Records
//
// [Open], [Pack], [If] and [Pick] work on whole records. A record is a Value, a Bool,
// an Int, a [Sized], or a struct, array or slice of records. An Int that is stored has
// its width in a `bits:"n"` tag on its field or on a field around it, and is from 0 to
// 2^n − 1, or with `bits:"n,signed"` from −2^(n−1) to 2^(n−1) − 1. A field tagged
// `bits:"-"` is for the native run alone, and is no part of the record.
//
// # What the prover chooses
//
// The prover chooses every piece of advice, and every answer of a hint. All else in
// a circuit follows from those. Two things hold whatever the prover chooses: a Bool
// is 0 or 1, and an Int is within its bounds. [Open] establishes both, and every
// operation keeps them. Below, r is the field's modulus.
package arith
