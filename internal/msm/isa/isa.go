// Package isa names the instruction sets that there are kernels for.
package isa

// A Set is an instruction set. Its value is the name that users know its kernel by.
type Set string

const (
	// IFMA is AVX-512 with its 52-bit integer multiplier.
	IFMA Set = "avx512-ifma"
	// AVX2 is AVX2 with fused multiply-add.
	AVX2 Set = "avx2"
	// Portable is Go, over gnark-crypto's fields.
	Portable Set = "portable"
)

// All returns every set, fastest first.
func All() []Set { return []Set{IFMA, AVX2, Portable} }

// Present returns the sets that this build can run on this processor, fastest first.
func Present() []Set { return append(vectorSets(), Portable) }
