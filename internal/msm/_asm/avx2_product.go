package main

import (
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

func (f avx2Field) sumOfProducts(products []product, prefetches ...prefetch) value {
	size := f.reduction.size() + unreducedPart(products)
	v := f.newValue(bounds{-size, size}, carriedLimb, nil)
	v.carry() // This only checks the top limb.
	v.write = func(at Mem) {
		for _, c := range prefetches {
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
		name, body := f.expansion(products)
		call(name+f.bits+f.name, body, arguments...)
		LEAQ(at, resultRegister)
		call("reduce"+f.bits+f.name, f.reduction.emit, scratchBase, resultRegister)
	}
	return v
}

// expansion returns the subroutine that multiplies out some products.
func (f avx2Field) expansion(products []product) (name string, body func()) {
	x := factorRegisters[0][0]
	y := factorRegisters[0][1]
	rowsOf := func(factors [2]reg.Register) []row {
		return productRows(f.limbsAt(factors[0], f.limbs), f.limbsAt(factors[1], f.limbs))
	}
	isLong := f.limbs >= karatsubaLimbs
	if isLong {
		size := max(products[0].x.magnitude(), products[0].y.magnitude()) * ratio(f.p, f.wholeRadix())
		require(size < maxKaratsubaFactor, "a factor has too long a top limb for Karatsuba's method")
	}
	switch {
	case len(products) == 2:
		return "dot", func() { f.expand(append(rowsOf(factorRegisters[0]), rowsOf(factorRegisters[1])...)) }
	case isSquare(products) && isLong:
		return "square", func() { f.karatsuba(x) }
	case isSquare(products):
		return "square", func() { f.expand(squareRows(f.limbsAt(x, f.limbs))) }
	case isLong:
		return "multiply", func() { f.karatsuba(x, y) }
	}
	return "multiply", func() { f.expand(rowsOf(factorRegisters[0])) }
}

func (f *field) limbAt(base reg.Register, i int) Mem {
	return Mem{Base: base, Disp: i * f.vectorBytes()}
}

// limbsAt returns the first limbs of a carried number.
func (f *field) limbsAt(base reg.Register, count int) (limbs []factor) {
	for i := range count {
		limbs = append(limbs, factor{f.limbAt(base, i), carriedLimb})
	}
	return limbs
}

// productRows returns the schoolbook rows of x·y.
func productRows(x, y []factor) (rows []row) {
	for i, limb := range y {
		rows = append(rows, scaledRow(x, i, limb.load))
	}
	return rows
}

// squareRows returns rows that have each product of two different limbs once, doubled.
func squareRows(x []factor) (rows []row) {
	for i, limb := range x {
		doubled := func() operand { return limb.load().plus(limb) }
		rows = append(rows, scaledRow(x[i:i+1], 2*i, limb.load), scaledRow(x[i+1:], 2*i+1, doubled))
	}
	return rows
}

const (
	// productsInFlight is the most columns that are summed side by side, in two registers
	// each. A product waits four cycles for the one before it in its column, and the
	// processor can start one a cycle, so fewer than five leave it idle.
	productsInFlight = 6
	// highLimb bounds the limbs in the high half of an unreduced product.
	highLimb = 13 * radix
)

// expand writes the sum of rows to the start of the scratch memory. It carries the low
// half, whose limbs the reduction multiplies.
func (f avx2Field) expand(rows []row) {
	var c carrier
	addRows(rows, 2*f.limbs-1, productsInFlight, func(k int, limb vector, size float64) {
		require(size+exactLimit/radix <= highLimb, "a column of up to %g is too large", size)
		c.pass(limb, k >= f.limbs)
		VMOVUPD(limb, f.limbAt(scratchBase, k))
	})
}
