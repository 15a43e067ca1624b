// Package backend is the seam between Groth16 and the hardware. Provers, setups and
// ceremonies do all their heavy arithmetic through a [Backend]; users call one a kernel.
//
// Call [Choose] for one. Its calls are as large as a whole list of a key's points or a
// whole polynomial, and a key is prepared once, so a back end is free to keep its data
// in a form or a place of its own. Every back end gives the same results, and everything
// except an adder is safe for concurrent use. cpu.go has those that run on the processor.
package backend

import (
	"context"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/msm"
	"github.com/turnfold/turnfold/internal/msm/affine"
	"github.com/turnfold/turnfold/internal/msm/ntt"
)

// A Backend is the arithmetic of both curves on one kind of hardware.
type Backend struct {
	Name     string
	bls12377 Curve[fr377.Element, bls12377.G1Affine, bls12377.G2Affine]
	bw6761   Curve[fr761.Element, bw6761.G1Affine, bw6761.G2Affine]
}

// BLS12377 returns the arithmetic of the leaves' curve.
func (b *Backend) BLS12377() Curve[fr377.Element, bls12377.G1Affine, bls12377.G2Affine] {
	return b.bls12377
}

// BW6761 returns the arithmetic of the folds' curve.
func (b *Backend) BW6761() Curve[fr761.Element, bw6761.G1Affine, bw6761.G2Affine] {
	return b.bw6761
}

// A Curve is the arithmetic of gnark-crypto's scalars S and affine points G1 and G2.
type Curve[S, G1, G2 any] struct {
	G1 Group[G1, S]
	G2 Group[G2, S]
	// NewDomain prepares the transforms of n points, which is a power of two.
	NewDomain func(n int) Domain[S]
}

// A Group works on many points P at once. A method that takes a context fails if it ends.
type Group[P, S any] interface {
	// Prepare readies a list of a key's points, which must not change afterwards.
	Prepare(points msm.Multiples[P]) Bases[P, S]
	// NewMultiples works out so many rows of multiples, with which sums are quicker.
	NewMultiples(ctx context.Context, points []P, rows int, opts msm.Options) (msm.Multiples[P], error)
	// MultiplyBase turns each list of scalars into that many multiples of one point. The
	// scalars are a setup's secrets, so it leaves no copy of them.
	MultiplyBase(ctx context.Context, base P, lists [][]S, opts msm.Options) ([][]P, error)
	// NewAdder returns an adder for one goroutine, on which a ceremony builds its own steps.
	NewAdder() affine.Adder[P]
}

// Bases are prepared points.
type Bases[P, S any] interface {
	// MultiExp returns the sum of each point times its scalar.
	MultiExp(ctx context.Context, scalars []S, opts msm.Options) (P, error)
}

// A Domain converts, in place, between a polynomial's values in natural order and its
// coefficients in bit-reversed order.
type Domain[S any] interface {
	Interpolate(p []S, at ntt.Points, threads int)
	Evaluate(p []S, at ntt.Points, threads int)
}
