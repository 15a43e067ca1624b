package ntt

import "github.com/turnfold/turnfold/internal/msm/isa"

const (
	maxLanes = 8
	// maxLineLength is the longest transform that the kernels' bounds allow for.
	maxLineLength = 1 << 14
)

// A kernel is the steps of a transform, in assembly, on vectors with one scalar S in
// each lane. A vector is some consecutive words, and is passed by its first. Vectors
// are reduced only on their way out. Every step takes scratch memory first.
type kernel[S any] struct {
	lanes, vectorWords, scratchWords int
	// The kernel's Montgomery radix is 2^radixGap times gnark-crypto's, so a
	// multiplier must be that much too large for a product to come out right.
	radixGap int

	// gather and scatter move a scalar for each lane, which lie stride apart, and
	// prefetch those that lie ahead of them. Both distances count scalars.
	gather, scatter func(scratch, v *uint64, first *S, stride, ahead int)
	// scale multiplies v by power, and then power by ratio.
	scale func(scratch, v, power, ratio *uint64)
	// firstButterfly sets x, y = x + y, x − y, for vectors fresh from gather or scale.
	firstButterfly func(scratch, x, y *uint64)
	// butterflies sets x, y = x + w·y, x − w·y for count consecutive x and y.
	// The multipliers w lie stride words apart.
	butterflies func(scratch, x, y, twiddles *uint64, count, stride int)
}

// kernels are those of one field, by instruction set.
type kernels[S any] map[isa.Set]kernel[S]

// transform is the radix-2 FFT of each lane of v, which has so many vectors, from
// bit-reversed order to natural. The twiddles lie stride words apart, and are the powers
// of a root of unity of that order. Recursion keeps the early stages in cache.
func (k *kernel[S]) transform(scratch *uint64, v []uint64, length int, twiddles *uint64, stride int) {
	half := length / 2
	x := v
	y := v[half*k.vectorWords:]
	if half == 1 {
		k.firstButterfly(scratch, &x[0], &y[0])
		return
	}
	k.transform(scratch, x, half, twiddles, 2*stride)
	k.transform(scratch, y, half, twiddles, 2*stride)
	k.butterflies(scratch, &x[0], &y[0], twiddles, half, stride)
}
