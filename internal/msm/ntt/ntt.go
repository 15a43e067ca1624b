// Package ntt is the number-theoretic transform, the FFT over a curve's scalar
// field, which is the next largest cost of a Groth16 proof after package msm's.
//
// Make a [Domain] with [BLS12377] or [BW6761]. Results are exactly gnark-crypto's, whose
// code is the portable kernel. The vector code starts at matrix.go. Neither keeps a
// table as long as the domain.
package ntt

//go:generate go run -C ../_asm . -for ntt -target ifma -in ../ntt
//go:generate go run -C ../_asm . -for ntt -target avx2 -in ../ntt

import (
	"fmt"

	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fft377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	fft761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr/fft"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

// Points says where a polynomial's values are taken.
type Points bool

const (
	// OnDomain is the n-th roots of unity, ωⁱ.
	OnDomain Points = false
	// OnCoset is g·ωⁱ, where g is gnark-crypto's FrMultiplicativeGen.
	OnCoset Points = true
)

// A Domain converts, in place, between a polynomial's n values in natural order
// and its n coefficients in bit-reversed order. It is safe for concurrent use.
type Domain[S any] struct {
	n                     int
	interpolate, evaluate func(p []S, at Points, threads int)
}

// BLS12377 returns gnark-crypto's domain of n points, a power of two, on an instruction
// set that is present.
func BLS12377(n int, set isa.Set) Domain[fr377.Element] {
	d := fft377.NewDomain(uint64(n), fft377.WithoutPrecompute())
	if k, ok := kernels253.suiting(n, set); ok {
		return newMatrix(k, n, d.Generator, d.FrMultiplicativeGen).domain()
	}
	return gnarkDomain(n, d.FFTInverse, d.FFT, fft377.DIF, fft377.DIT, fft377.WithNbTasks, fft377.OnCoset())
}

// BW6761 is [BLS12377] for the other curve.
func BW6761(n int, set isa.Set) Domain[fr761.Element] {
	d := fft761.NewDomain(uint64(n), fft761.WithoutPrecompute())
	if k, ok := kernels377.suiting(n, set); ok {
		return newMatrix(k, n, d.Generator, d.FrMultiplicativeGen).domain()
	}
	return gnarkDomain(n, d.FFTInverse, d.FFT, fft761.DIF, fft761.DIT, fft761.WithNbTasks, fft761.OnCoset())
}

// suiting returns the set's kernel, if it has one and n points make a matrix for it.
func (all kernels[S]) suiting(n int, set isa.Set) (k kernel[S], ok bool) {
	k, ok = all[set]
	fillsLanes := n >= k.lanes*k.lanes
	fitsBounds := n <= maxLineLength*maxLineLength
	return k, ok && fillsLanes && fitsBounds
}

// gnarkDomain is the portable kernel: gnark-crypto's FFT, given by its functions for one curve.
func gnarkDomain[S, Decimation, Option any](
	n int, inverse, forward func([]S, Decimation, ...Option), inFrequency, inTime Decimation,
	withThreads func(int) Option, onCoset Option,
) Domain[S] {
	options := func(at Points, threads int) []Option {
		if at == OnCoset {
			return []Option{withThreads(threads), onCoset}
		}
		return []Option{withThreads(threads)}
	}
	return Domain[S]{
		n:           n,
		interpolate: func(p []S, at Points, threads int) { inverse(p, inFrequency, options(at, threads)...) },
		evaluate:    func(p []S, at Points, threads int) { forward(p, inTime, options(at, threads)...) },
	}
}

// Interpolate turns values into coefficients. It panics unless there are n.
func (d Domain[S]) Interpolate(p []S, at Points, threads int) {
	d.checkLength(p)
	d.interpolate(p, at, threads)
}

// Evaluate turns coefficients into values. It panics unless there are n.
func (d Domain[S]) Evaluate(p []S, at Points, threads int) {
	d.checkLength(p)
	d.evaluate(p, at, threads)
}

func (d Domain[S]) checkLength(p []S) {
	if len(p) != d.n {
		panic(fmt.Sprintf("ntt: got %d elements for a domain of %d", len(p), d.n))
	}
}
