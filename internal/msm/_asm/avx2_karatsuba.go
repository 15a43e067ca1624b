package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// karatsubaLimbs is the length from which three products of halves beat the schoolbook.
// They are also one subroutine, which keeps a whole addition in the cache of decoded code.
const karatsubaLimbs = 16

const (
	// maxKaratsubaFactor bounds a factor here, as a fraction of R′.
	maxKaratsubaFactor = 0.25
	// topLimb bounds the last limb of such a factor.
	topLimb = radix/4 + 1
)

// Where things are in the scratch memory, in halves of a number. Each product takes two.
const (
	lowsAt        = 0 // x₀y₀
	highsAt       = 2 // x₁y₁
	crossAt       = 4 // (x₀ − x₁)(y₀ − y₁)
	differencesAt = 6 // x₀ − x₁, and then y₀ − y₁
)

// halvesResult points to where a product of halves goes.
var halvesResult = reg.R10

// karatsuba is expand for x·y, or for x² if there is only one factor. With halves x₀, x₁,
//
//	x·y = x₀y₀ + (x₀y₀ + x₁y₁ − (x₀ − x₁)(y₀ − y₁))·radix^half + x₁y₁·radix^limbs.
func (f avx2Field) karatsuba(factors ...reg.Register) {
	half := f.limbs / 2
	part := func(n int) Mem { return f.limbAt(scratchBase, n*half) }
	for n, base := range factors {
		for i := range half {
			difference := loadYMM(f.limbAt(base, i))
			VSUBPD(f.limbAt(base, half+i), difference, difference)
			VMOVUPD(difference, f.limbAt(scratchBase, (differencesAt+n)*half+i))
		}
	}
	f.multiplyHalves(factors, part(lowsAt))
	for _, base := range factors {
		LEAQ(f.limbAt(base, half), base)
	}
	f.multiplyHalves(factors, part(highsAt))
	for n, base := range factors {
		LEAQ(part(differencesAt+n), base)
	}
	f.multiplyHalves(factors, part(crossAt))

	plain := halvesLimb(half, carriedLimb)
	ofDifferences := halvesLimb(half, 2*carriedLimb)
	require(3*plain+ofDifferences <= exactLimit, "the sum of four limbs of products is not exact")
	require(plain+exactLimit/radix <= highLimb, "the top quarter, which is not carried, is too large")

	// The lower three quarters are carried side by side, and each passes its last excess to the next.
	var carriers [3]carrier
	for i := range half {
		limb := func(n int) Mem { return f.limbAt(scratchBase, n*half+i) }
		shared := loadYMM(limb(lowsAt + 1))
		quarters := [3]vector{loadYMM(limb(lowsAt)), YMM(), YMM()}
		VADDPD(limb(highsAt), shared, shared)
		VADDPD(quarters[0], shared, quarters[1])
		VSUBPD(limb(crossAt), quarters[1], quarters[1])
		VADDPD(limb(highsAt+1), shared, quarters[2])
		VSUBPD(limb(crossAt+1), quarters[2], quarters[2])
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
