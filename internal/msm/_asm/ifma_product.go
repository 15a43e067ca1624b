package main

import (
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// workingRegisters are those that a round of a product needs for its own temporaries.
const workingRegisters = 4

// sumOfProducts is Montgomery multiplication by operand scanning. Round i adds x·y[i]
// to the total t, then the multiple m·p that clears t's lowest limb, and drops
// that limb. IFMA gives the halves of a limb product separately, so
//
//	t[j] ← t[j+1] + hi(x[j]·y[i]) + lo(x[j+1]·y[i]) + hi(p[j]·m) + lo(p[j+1]·m).
//
// A limb gathers at most six such halves a round, far from overflowing.
// The rounds are a loop, so that a whole kernel fits the instruction cache.
func (f ifmaField) sumOfProducts(products []product, prefetches ...prefetch) value {
	if isSquare(products) && len(prefetches) == 0 {
		return f.square(products[0].x)
	}
	Comment("Multiply.")
	t := f.newValue(bounds{0, 1 + unreducedPart(products)}, false, func(int) vector { return zero(ZMM()) })

	spare := ifmaRegisters - f.limbs - workingRegisters - 2*len(products)
	p := f.factor(&spare, func(j int) vector { return broadcast(f.limbOfMultiple(1, j)) })
	xs := make([]func(int) vector, len(products))
	for k, pr := range products {
		xs[k] = f.factor(&spare, func(j int) vector { return loadZMM(pr.x.limb(j)) })
	}

	f.eachRound(func(offset reg.Register) {
		rows := make([]ifmaRow, len(products))
		for k, pr := range products {
			rows[k] = ifmaRow{xs[k], loadZMM(pr.y.limb(f.limbs).Idx(offset, 1))}
		}
		t.cancel(t.addRowsAndShift(rows), p)
		// The prefetches are spread over the rounds, since all at once they would stall the multipliers.
		for _, c := range prefetches {
			c.do(func(first Mem, stride int) Mem { return f.atRound(first, stride, offset) })
		}
	})
	return t
}

// square works out each product of two different limbs only once. It leaves the columns in
// the scratch memory, and then reduces them as sumOfProducts does.
func (f ifmaField) square(s stored) value {
	Comment("Square.")
	x := f.load(s).(*ifmaValue).limb
	columns := stored{field: f.field, at: Mem{Base: scratchBase}}
	for k := range 2 * f.limbs {
		// The halves have a sum each, so that fewer products wait for one another.
		low := zero(ZMM())
		high := zero(ZMM())
		for i := max(0, k-f.limbs); 2*i < k; i++ {
			if k-i < f.limbs {
				VPMADD52LUQ(x[i], x[k-i], low)
			}
			if i < k-1-i {
				VPMADD52HUQ(x[i], x[k-1-i], high)
			}
		}
		VPADDQ(high, low, low)
		VPADDQ(low, low, low)
		if k%2 == 0 {
			VPMADD52LUQ(x[k/2], x[k/2], low)
		} else {
			VPMADD52HUQ(x[k/2], x[k/2], low)
		}
		VMOVDQU64(low, columns.limb(k))
	}

	size := 1 + unreducedPart([]product{{s, s}})
	t := f.newValue(bounds{0, size}, false, func(i int) vector { return loadZMM(columns.limb(i)) })
	spare := ifmaRegisters - f.limbs - workingRegisters
	p := f.factor(&spare, func(j int) vector { return broadcast(f.limbOfMultiple(1, j)) })
	f.eachRound(func(offset reg.Register) {
		lowest := ZMM()
		VMOVDQA64(t.limb[0], lowest)
		for j := range f.limbs - 1 {
			VMOVDQA64(t.limb[j+1], t.limb[j])
		}
		VMOVDQU64(columns.limb(2*f.limbs).Idx(offset, 1), t.limb[f.limbs-1])
		t.cancel(lowest, p)
	})
	return t
}

// eachRound emits a loop with a round for each limb. Its register, which counts up to zero,
// is the offset of that limb from the end of a stored value.
func (f ifmaField) eachRound(body func(offset reg.Register)) {
	offset := GP64()
	round := newLabel("round")
	MOVQ(I32(-f.length()), offset)
	Label(round)
	body(offset)
	ADDQ(Imm(uint64(f.vectorBytes())), offset)
	JNZ(LabelRef(round))
}

// atRound moves an address on by one stride, of a limb or half of one, in each round.
func (f ifmaField) atRound(first Mem, stride int, offset reg.Register) Mem {
	if stride != f.vectorBytes() {
		require(2*stride == f.vectorBytes(), "there is no stride of %d bytes", stride)
		half := GP64()
		MOVQ(offset, half)
		SARQ(Imm(1), half)
		offset = half
	}
	return first.Offset(f.limbs*stride).Idx(offset, 1)
}

// factor returns the limbs of a factor that every round reads: kept in
// registers if enough are spare, and otherwise fetched on each use.
func (f ifmaField) factor(spare *int, fetch func(j int) vector) func(j int) vector {
	if *spare < f.limbs {
		return fetch
	}
	*spare -= f.limbs
	kept := f.newValue(bounds{}, true, fetch)
	return func(j int) vector { return kept.limb[j] }
}

// An ifmaRow is a whole factor times one limb of another.
type ifmaRow struct {
	x func(j int) vector
	y vector
}

// addRowsAndShift adds rows to t, and removes and returns the lowest limb.
// Each limb starts from zero, so that its products wait for no earlier round.
func (t *ifmaValue) addRowsAndShift(rows []ifmaRow) (lowest vector) {
	lowest = ZMM()
	columns := append([]vector{lowest}, t.limb...)
	x := make([]vector, len(rows))
	for j, column := range columns {
		zero(column)
		for k, r := range rows {
			if j > 0 {
				VPMADD52HUQ(r.y, x[k], column)
			}
			if j < t.limbs {
				x[k] = r.x(j)
				VPMADD52LUQ(r.y, x[k], column)
			}
		}
		if j < t.limbs {
			VPADDQ(t.limb[j], column, column)
		}
	}
	return lowest
}

// cancel adds the multiple of p that clears the limb just shifted out of t.
func (t *ifmaValue) cancel(lowest vector, p func(j int) vector) {
	radix := big.NewInt(1 << ifmaLimbBits)
	negInverse := new(big.Int).ModInverse(new(big.Int).Neg(t.p), radix)
	m := zero(ZMM())
	VPMADD52LUQ_BCST(constant(negInverse.Uint64()), lowest, m)
	// Adding lo(p[0]·m) only rounds the limb up, so its carry need not wait for m.
	VPADDQ_BCST(constant(ifmaLimbMask), lowest, lowest)
	VPSRLQ(Imm(ifmaLimbBits), lowest, lowest)
	VPADDQ(lowest, t.limb[0], t.limb[0])
	for j := range t.limbs {
		pj := p(j)
		if j > 0 {
			VPMADD52LUQ(m, pj, t.limb[j-1])
		}
		VPMADD52HUQ(m, pj, t.limb[j])
	}
}
