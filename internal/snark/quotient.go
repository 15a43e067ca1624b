package snark

import (
	"github.com/consensys/gnark-crypto/parallel"
	"github.com/consensys/gnark-crypto/utils"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/msm/ntt"
	"github.com/turnfold/turnfold/internal/solver"
)

// This file finds the scalars of the key's points Z. They stand for the quotient
// h = (a·b − c)/(Xⁿ − 1), where a, b and c take the three sides of constraint j at ωʲ.

// A divider works out quotients on one domain.
type divider[S comparable] struct {
	curve.Field[S]
	curve.Domain[S]
	transforms backend.Domain[S]
}

// coefficients interpolates one side of the constraints in place. The values must have the
// capacity of the whole domain.
func (d divider[S]) coefficients(values []S, threads int) []S {
	p := values[:d.N]
	clear(p[len(values):])
	d.transforms.Interpolate(p, ntt.OnDomain, threads)
	return p
}

// standard returns the coefficients of h, in the bit-reversed order of a [Standard] key.
// It overwrites the solution's a, b and c.
//
// The usual route evaluates all three on the coset, where Xⁿ is a constant g. But
// a·b = c + h·(Xⁿ − 1), so interpolating a·b alone from there gives c + h·(g − 1),
// and c can be taken off as coefficients: six transforms instead of seven.
func (d divider[S]) standard(s solver.Solution[S], threads int) []S {
	a := d.coefficients(s.A, threads)
	b := d.coefficients(s.B, threads)
	c := d.coefficients(s.C, threads)
	d.transforms.Evaluate(a, ntt.OnCoset, threads)
	d.transforms.Evaluate(b, ntt.OnCoset, threads)

	h := a
	parallel.Execute(d.N, func(i, j int) { d.MulAll(h[i:j], b[i:j]) }, threads)
	d.transforms.Interpolate(h, ntt.OnCoset, threads)

	scale := d.Vanishing(d.Shift, d.N)
	d.Inverse(&scale, &scale)
	parallel.Execute(d.N, func(i, j int) {
		d.SubAll(h[i:j], c[i:j])
		d.ScaleAll(h[i:j], &scale)
	}, threads)
	return h[:d.N-1] // The degree is n−2 at most, and bit reversal leaves Xⁿ⁻¹ last.
}

// lagrange returns one scalar for each constraint, for a [Lagrange] key. It overwrites the
// solution's b and c.
//
// Let D be X·d/dX. On the domain, Xⁿ − 1 is zero and D takes it to n. So applying D to
// a·b − c = h·(Xⁿ − 1) gives the values of h there:
//
//	n·h = Da·b + a·Db − Dc.
//
// The last term is linear in the wires, so the key's points K already include it. The
// other two are zero wherever there is no constraint, since a and b are. That leaves
// four transforms, and no work for the unused part of the domain.
func (d divider[S]) lagrange(s solver.Solution[S], threads int) []S {
	constraints := len(s.A)
	copy(s.C, s.A)
	h := d.differentiate(s.C, threads)
	parallel.Execute(constraints, func(i, j int) { d.MulAll(h[i:j], s.B[i:j]) }, threads)
	db := d.differentiate(s.B, threads)
	parallel.Execute(constraints, func(i, j int) {
		d.MulAll(db[i:j], s.A[i:j])
		d.AddAll(h[i:j], db[i:j])
	}, threads)
	return h[:constraints]
}

// maxBlockSize is how many coefficients are differentiated at once: enough for vector
// arithmetic to pay, and few enough to stay in cache.
const maxBlockSize = 256

// differentiate replaces the values of a polynomial p by those of Dp, whose k-th
// coefficient is k times p's.
func (d divider[S]) differentiate(values []S, threads int) []S {
	p := d.coefficients(values, threads)

	// In bit-reversed order, the k of each block are those of the first plus one offset.
	blockSize := min(d.N, maxBlockSize)
	blocks := d.N / blockSize
	first := d.Multiples(blocks, blockSize)
	offsets := d.Multiples(1, blocks)
	utils.BitReverse(first)
	utils.BitReverse(offsets)
	parallel.Execute(blocks, func(start, end int) {
		k := make([]S, blockSize)
		for block := start; block < end; block++ {
			for i := range k {
				k[i] = offsets[block]
			}
			d.AddAll(k, first)
			d.MulAll(p[block*blockSize:][:blockSize], k)
		}
	}, threads)

	d.transforms.Evaluate(p, ntt.OnDomain, threads)
	return p
}
