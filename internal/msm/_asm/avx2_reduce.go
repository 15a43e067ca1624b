package main

import (
	"math"
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A reduction divides a product t, of twice n limbs, by R′ modulo p.
//
// Montgomery's method clears one limb after another, and each step waits for the last.
// Here all the low limbs but one are replaced at once, by their residues:
//
//	s = t[n−1] + Σ t[i]·residues[i]    t/R′ = t[n…] + s/radix.
//
// One step of Montgomery's then adds the m·p that makes s a multiple of the radix.
//
// The sum takes its terms in pairs, by Winograd's identity for inner products. For limbs
// a, b of t and limbs c, d of their residues,
//
//	a·c + b·d = (a + d)·(b + c) − a·b − c·d.
//
// Every column has the same a·b, and c·d is a constant, so that is one product for two.
type reduction struct {
	*field
	// residues[i] is radix^(i+1−n) modulo p, for i < n−1. All but the last are paired.
	residues []*big.Int
	// pairConstants is the sum of every c·d, each at its column's place.
	pairConstants *big.Int
}

func newReduction(f *field) reduction {
	require(f.limbs%2 == 0, "the residues of %d limbs do not pair up", f.limbs)
	r := reduction{field: f, pairConstants: new(big.Int)}
	for i := range f.limbs - 1 {
		power := new(big.Int).Lsh(big.NewInt(1), uint(avx2LimbBits*(f.limbs-1-i)))
		r.residues = append(r.residues, centered(power.ModInverse(power, f.p), f.p))
	}
	for i := 0; i+1 < len(r.residues); i += 2 {
		c := splitSigned(r.residues[i], f.limbs)
		d := splitSigned(r.residues[i+1], f.limbs)
		for j := range c {
			product := new(big.Int).Mul(big.NewInt(int64(c[j])), big.NewInt(int64(d[j])))
			r.pairConstants.Add(r.pairConstants, product.Lsh(product, uint(avx2LimbBits*j)))
		}
	}
	return r
}

// size bounds |s + m·p|/radix, in multiples of p.
func (r reduction) size() float64 {
	sum := 1.0
	for _, residue := range r.residues {
		sum += math.Abs(ratio(residue, r.p))
	}
	const slack = 0.001 // for the terms that are far below p, and for rounding in this sum
	return sum*carriedLimb/radix + math.Abs(ratio(r.pairConstants, r.p))/radix + slack
}

// pairsInFlight is lower than productsInFlight, as a pair keeps the processor busy for longer.
const pairsInFlight = 4

// emit reduces the product at the start of the scratch memory, to resultRegister.
func (r reduction) emit() {
	t := r.limbsAt(scratchBase, r.limbs)
	cancelConstants := r.constantLimbs(centered(new(big.Int).Neg(r.pairConstants), r.p))
	rows := []row{{0, r.limbs, func([]*column) func(*column, int) {
		return func(c *column, j int) { c.addShort(cancelConstants[j]) }
	}}}
	last := len(r.residues) - 1
	for i := 0; i < last; i += 2 {
		rows = append(rows, r.pairRow(t, i))
	}
	rows = append(rows,
		scaledRow(r.constantLimbs(r.residues[last]), 0, t[last].load),
		r.cancelPairs(t[:last]),
		r.montgomeryRow(t[last+1]),
	)

	var c carrier
	addRows(rows, r.limbs, pairsInFlight, func(k int, limb vector, size float64) {
		if k == 0 {
			c.excess = limb // It is a multiple of the radix.
			return
		}
		require(size+highLimb <= exactLimit, "a column of up to %g is too large", size)
		VADDPD(r.limbAt(scratchBase, r.limbs+k-1), limb, limb)
		c.pass(limb, k == r.limbs)
		VMOVUPD(limb, r.limbAt(resultRegister, k-1))
	})
}

// pairRow returns the row of (a + d)·(b + c), for limbs i and i+1 of t.
func (r reduction) pairRow(t []factor, i int) row {
	c := r.constantLimbs(r.residues[i])
	d := r.constantLimbs(r.residues[i+1])
	return row{0, r.limbs, func([]*column) func(*column, int) {
		a := t[i].load()
		b := t[i+1].load()
		return func(sum *column, j int) {
			// This is an addition, but the adders are busy and a multiplier is not.
			VFMADD231PD(double(1), sum.addRounded(a.plus(d[j]), b.plus(c[j])), sum.low)
		}
	}}
}

// cancelPairs emits the sum of every a·b, and returns the row that takes it off each column.
//
// That takes no instruction of its own, since each column's base is taken off anyway. The
// base includes the high part of the sum for that column, and the low part for the next.
func (r reduction) cancelPairs(t []factor) row {
	sum := newColumn()
	for i := 0; i < len(t); i += 2 {
		sum.add(t[i].load(), t[i+1].load())
	}
	base := r.spareLimb(0)
	lastBase := r.spareLimb(1)
	negatedLow := factor{r.spareLimb(2), sum.lowSize}
	require(sum.highSize+sum.lowSize*radix < biasRange, "the base of a column would leave its bias")
	VMOVUPD(sum.high, lastBase)
	VFMADD231PD(double(radix), sum.low, sum.high)
	VMOVUPD(sum.high, base)
	VMULPD(double(-1), sum.low, sum.low)
	VMOVUPD(sum.low, negatedLow.at)

	return row{0, r.limbs, func([]*column) func(*column, int) {
		return func(c *column, j int) {
			c.base = base
			c.baseSize = sum.highSize + sum.lowSize*radix
			switch j {
			case 0:
				c.addShort(negatedLow)
			case r.limbs - 1:
				c.base = lastBase
			}
		}
	}}
}

// montgomeryRow adds the last low limb of t to the first column, and returns the row of m·p.
func (r reduction) montgomeryRow(last factor) row {
	p := r.constantLimbs(r.p)
	m := factor{r.spareLimb(3), radix / 2}
	negInverse := new(big.Int).ModInverse(new(big.Int).Neg(r.p), big.NewInt(radix))
	isKnown := false
	return row{0, r.limbs, func(inFlight []*column) func(*column, int) {
		var y operand
		if isKnown {
			y = m.load()
		} else {
			first := inFlight[0]
			first.addShort(last)
			multiplier := constantFactor(splitSigned(centered(negInverse, big.NewInt(radix)), 1)[0])
			y = operand{newColumn().addRounded(multiplier.load(), operand{first.low, first.lowSize}), m.size}
			VMOVUPD(y.vector, m.at)
			isKnown = true
		}
		return func(c *column, j int) { c.add(p[j].load(), y) }
	}}
}

// spareLimb returns a place in the scratch memory, past the product.
func (r reduction) spareLimb(i int) Mem { return r.limbAt(scratchBase, 2*r.limbs+i) }

func (r reduction) constantLimbs(x *big.Int) (limbs []factor) {
	for _, limb := range splitSigned(x, r.limbs) {
		limbs = append(limbs, constantFactor(limb))
	}
	return limbs
}
