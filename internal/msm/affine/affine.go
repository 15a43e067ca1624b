// Package affine adds many independent pairs of curve points at once.
//
// An affine addition costs three multiplications and an inversion. A batch
// shares one inversion (Montgomery's trick) for three more multiplications
// each, and six is still well under the eleven of a mixed Jacobian addition.
//
// Call a group's function for an [Adder]. To read the code, start at portable.go.
// vector.go does the same with assembly that ../_asm generates.
package affine

//go:generate go run -C ../_asm . -for affine -target ifma -in ../affine
//go:generate go run -C ../_asm . -for affine -target avx2 -in ../affine

import (
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

// BatchSize is the most additions in one batch: enough to make the inversion
// some 5% of their cost on IFMA, while the batch needs only a megabyte.
const BatchSize = 2048

// An Addition asks for *Sum = *A + *B, or *A − *B if Subtract is set.
type Addition[P any] struct {
	Sum, A, B *P
	Subtract  bool
}

// An Adder carries out batches of additions. It is not safe for concurrent use.
type Adder[P any] interface {
	// Add does up to BatchSize additions. Operands may be equal, opposite or
	// infinite. All are read before any sum is written, so a sum may overwrite
	// any operand of the batch.
	Add(batch []Addition[P])
	// Double doubles up to BatchSize points in place, so many times over.
	Double(points []P, times int)
	// Forget clears all that the adder has kept of its batches. Which points were
	// added can reveal a secret scalar.
	Forget()
}

// BLS12377G1 returns an adder for G1 of BLS12-377. Here and below, the instruction set
// must be present, and every set gives the same sums.
func BLS12377G1(set isa.Set) Adder[bls12377.G1Affine] {
	if prefersNarrowLimbs {
		return narrowG1()
	}
	return newAdder[bls12377.G1Affine, fp377.Element](kernelsFp377, set)
}

// BLS12377G2 returns an adder for G2 of BLS12-377.
func BLS12377G2(set isa.Set) Adder[bls12377.G2Affine] {
	if prefersNarrowLimbs {
		return narrowG2()
	}
	return newAdder[bls12377.G2Affine, bls12377.E2](kernelsFp377Squared, set)
}

// BW6761G1 returns an adder for G1 of BW6-761.
func BW6761G1(set isa.Set) Adder[bw6761.G1Affine] {
	return newAdder[bw6761.G1Affine, fp761.Element](kernelsFp761, set)
}

// BW6761G2 returns an adder for G2 of BW6-761.
func BW6761G2(set isa.Set) Adder[bw6761.G2Affine] {
	return newAdder[bw6761.G2Affine, fp761.Element](kernelsFp761, set)
}

// newAdder serves points P whose coordinates C are built on a base field F.
func newAdder[P ~point[C], C comparable, F any, PC field[C], PF field[F]](all kernels[F], set isa.Set) Adder[P] {
	plain := new(portable[P, C, PC])
	if set == isa.Portable {
		return plain
	}
	return newVector[P, F, PF](all[set], plain)
}
