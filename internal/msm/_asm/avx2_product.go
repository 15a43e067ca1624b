package main

import (
	"math"
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A product is two subroutines. The first multiplies into the start of the scratch
// memory, and the second reduces what it finds there. These registers point to their
// operands.
var (
	factorRegisters = [][2]reg.Register{{reg.R8, reg.R9}, {reg.R10, reg.R11}}
	resultRegister  = reg.R8
)

func (f avx2Field) sumOfProducts(products []product, chores ...chore) value {
	size := f.reductionPart() + unreducedPart(products)
	v := f.newValue(bounds{-size, size}, carriedLimb, nil)
	v.carry() // This only checks the top limb.
	v.write = func(at Mem) {
		for _, c := range chores {
			for step := range c.steps {
				c.do(func(first Mem, stride int) Mem { return first.Offset(step * stride) })
			}
		}
		arguments := []Op{scratchBase}
		for k, pr := range products {
			LEAQ(pr.x.at, factorRegisters[k][0])
			LEAQ(pr.y.at, factorRegisters[k][1])
			arguments = append(arguments, factorRegisters[k][0], factorRegisters[k][1])
		}
		switch suffix := f.bits + f.name; {
		case len(products) == 2:
			call("dot"+suffix, func() { f.expand(append(f.productRows(0), f.productRows(1)...)) }, arguments...)
		case isSquare(products):
			call("square"+suffix, func() { f.expand(f.squareRows()) }, arguments...)
		default:
			call("multiply"+suffix, func() { f.expand(f.productRows(0)) }, arguments...)
		}
		LEAQ(at, resultRegister)
		call("reduce"+f.bits+f.name, f.reduce, scratchBase, resultRegister)
	}
	return v
}

func (f avx2Field) limbAt(base reg.Register, i int) Mem {
	return Mem{Base: base, Disp: i * f.vectorBytes()}
}

// limbsAt returns the limbs from first up to end, of a carried number.
func (f avx2Field) limbsAt(base reg.Register, first, end int) (limbs []factor) {
	for i := first; i < end; i++ {
		limbs = append(limbs, factor{f.limbAt(base, i), carriedLimb})
	}
	return limbs
}

// productRows returns the schoolbook rows of the k-th pair of factors.
func (f avx2Field) productRows(k int) (rows []row) {
	x := f.limbsAt(factorRegisters[k][0], 0, f.limbs)
	for i, y := range f.limbsAt(factorRegisters[k][1], 0, f.limbs) {
		rows = append(rows, y.times(x, i))
	}
	return rows
}

// squareRows returns rows that have each product of two different limbs once, doubled.
func (f avx2Field) squareRows() (rows []row) {
	x := f.limbsAt(factorRegisters[0][0], 0, f.limbs)
	for i, limb := range x {
		doubled := row{firstColumn: 2*i + 1, limbs: x[i+1:], size: 2 * limb.size, multiplier: func([]*column) vector {
			v := loadYMM(limb.at)
			VADDPD(v, v, v)
			return v
		}}
		rows = append(rows, limb.times(x[i:i+1], 2*i), doubled)
	}
	return rows
}

// highLimb bounds the limbs in the high half of an unreduced product.
const highLimb = 1 << 52

// expand writes the sum of rows to the start of the scratch memory. It carries the low
// half, whose limbs the reduction multiplies.
func (f avx2Field) expand(rows []row) {
	var c carrier
	addRows(rows, 2*f.limbs-1, func(k int, limb vector, size float64) {
		require(size+exactLimit/radix <= highLimb, "a column of up to %g is too large", size)
		c.pass(limb, k >= f.limbs)
		VMOVUPD(limb, f.limbAt(scratchBase, k))
	})
}

// reduce divides the product t in the scratch memory by R′, modulo p.
//
// Montgomery's method clears one limb after another, and each step waits for the last.
// Here all the low limbs but one are replaced at once, by their residues:
//
//	s = t[n−1] + Σ t[i]·residues[i]    t/R′ = t[n…] + s/radix.
//
// One step of Montgomery's then adds the m·p that makes s a multiple of the radix.
func (f avx2Field) reduce() {
	low := f.limbsAt(scratchBase, 0, f.limbs)
	var rows []row
	for i, residue := range f.residues {
		rows = append(rows, low[i].times(f.constantLimbs(residue), 0))
	}
	var m vector
	rows = append(rows, row{limbs: f.constantLimbs(f.p), size: radix / 2, multiplier: func(columns []*column) vector {
		if m == nil {
			columns[0].addShort(low[f.limbs-1])
			m = f.cancelling(columns[0])
		}
		return m
	}})

	var c carrier
	addRows(rows, f.limbs, func(k int, limb vector, size float64) {
		if k == 0 {
			c.excess = limb // It is a multiple of the radix.
			return
		}
		require(size+highLimb <= exactLimit, "a column of up to %g is too large", size)
		VADDPD(f.limbAt(scratchBase, f.limbs+k-1), limb, limb)
		c.pass(limb, k == f.limbs)
		VMOVUPD(limb, f.limbAt(resultRegister, k-1))
	})
}

// cancelling returns the m of least magnitude for which c + m·p is a multiple of the radix.
func (f avx2Field) cancelling(c *column) vector {
	negInverse := new(big.Int).ModInverse(new(big.Int).Neg(f.p), big.NewInt(radix))
	var product column
	product.add(constantFactor(float64(centered(negInverse, big.NewInt(radix)).Int64())), c.low, c.lowSize)
	return product.low
}

// reductionPart bounds |s + m·p|/radix, in multiples of p.
func (f avx2Field) reductionPart() float64 {
	sum := 1.0
	for _, residue := range f.residues {
		sum += math.Abs(ratio(residue, f.p))
	}
	const slack = 0.001 // for t[n−1], and for rounding in this sum
	return sum*carriedLimb/radix + slack
}

func (f avx2Field) constantLimbs(x *big.Int) (limbs []factor) {
	for _, limb := range f.split(x) {
		limbs = append(limbs, constantFactor(limb))
	}
	return limbs
}
