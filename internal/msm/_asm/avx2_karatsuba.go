package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// karatsubaLimbs is the length from which three products of halves beat the schoolbook.
// They are also one subroutine, which keeps a whole addition in the cache of decoded code.
const karatsubaLimbs = 16

// topLimb bounds the last limb of a factor here, which holds less than R′/4.
const topLimb = radix/4 + 1

// halvesResult points to where a product of halves goes.
var halvesResult = reg.R10

// karatsuba is expand for x·y, or for x² if there is only one factor. With halves x₀, x₁,
//
//	x·y = x₀y₀ + (x₀y₀ + x₁y₁ − (x₀ − x₁)(y₀ − y₁))·radix^half + x₁y₁·radix^limbs.
func (f avx2Field) karatsuba(factors ...reg.Register) {
	half := f.limbs / 2
	// The scratch memory has x₀y₀, x₁y₁, the third product and its factors, in halves.
	part := func(n int) Mem { return f.limbAt(scratchBase, n*half) }
	for n, base := range factors {
		for i := range half {
			difference := loadYMM(f.limbAt(base, i))
			VSUBPD(f.limbAt(base, half+i), difference, difference)
			VMOVUPD(difference, f.limbAt(scratchBase, (6+n)*half+i))
		}
	}
	f.multiplyHalves(factors, part(0))
	for _, base := range factors {
		LEAQ(f.limbAt(base, half), base)
	}
	f.multiplyHalves(factors, part(2))
	for n, base := range factors {
		LEAQ(part(6+n), base)
	}
	f.multiplyHalves(factors, part(4))

	plain := halvesLimb(half, carriedLimb)
	ofDifferences := halvesLimb(half, 2*carriedLimb)
	require(3*plain+ofDifferences <= exactLimit, "the sum of four limbs of products is not exact")
	require(plain+exactLimit/radix <= highLimb, "the top quarter, which is not carried, is too large")

	// The lower three quarters are carried side by side, and each passes its last excess to the next.
	var carriers [3]carrier
	for i := range half {
		limb := func(n int) Mem { return f.limbAt(scratchBase, n*half+i) }
		shared := loadYMM(limb(1))
		quarters := [3]vector{loadYMM(limb(0)), YMM(), YMM()}
		VADDPD(limb(2), shared, shared)
		VADDPD(quarters[0], shared, quarters[1])
		VSUBPD(limb(4), quarters[1], quarters[1])
		VADDPD(limb(3), shared, quarters[2])
		VSUBPD(limb(5), quarters[2], quarters[2])
		for n, quarter := range quarters {
			carriers[n].pass(quarter, false)
			VMOVUPD(quarter, limb(n))
		}
	}
	for n := range carriers {
		next := loadYMM(part(n + 1))
		carriers[n].pass(next, true)
		VMOVUPD(next, part(n+1))
	}
}

// halvesLimb bounds a limb of a product of halves whose own limbs are within size.
func halvesLimb(half int, size float64) float64 {
	return float64(half) * (radix/2 + (size*size+radix/2)/radix)
}

// multiplyHalves writes the limbs of a product of halves, not carried.
func (f avx2Field) multiplyHalves(factors []reg.Register, to Mem) {
	// The largest halves are differences, in whose last limb a short top limb takes part.
	limbsOf := func(base reg.Register) []factor {
		limbs := f.limbsAt(base, f.limbs/2)
		for i := range limbs {
			limbs[i].size = 2 * carriedLimb
		}
		limbs[len(limbs)-1].size = carriedLimb + topLimb
		return limbs
	}
	name := "squareHalves"
	arguments := []Op{halvesResult, factors[0]}
	if len(factors) == 2 {
		name = "multiplyHalves"
		arguments = append(arguments, factors[1])
	}
	LEAQ(to, halvesResult)
	call(name+f.bits+f.name, func() {
		rows := squareRows(limbsOf(factors[0]))
		if len(factors) == 2 {
			rows = productRows(limbsOf(factors[0]), limbsOf(factors[1]))
		}
		addRows(rows, f.limbs-1, productsInFlight, func(k int, limb vector, _ float64) {
			VMOVUPD(limb, f.limbAt(halvesResult, k))
		})
	}, arguments...)
}
