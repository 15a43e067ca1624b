package main

import (
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of affine.Addition.
const (
	sumField      = 0
	aField        = 8
	bField        = 16
	subtractField = 24
	additionBytes = 32
)

// An adderKernel describes a pair of emitted functions to the Go side.
type adderKernel struct {
	Name, Base              string
	LineWords, ScratchWords int
}

// An adder emits batched affine addition in two passes, as affine's portable
// adder does it in Go. With λ = (y₂ − y₁)/(x₂ − x₁),
//
//	x₃ = λ² − x₁ − x₂    y₃ = λ(x₁ − x₃) − y₁.
//
// Each lane keeps its own running product of denominators, and between the
// passes Go inverts those products.
//
// Coordinates stay in gnark-crypto's form, x·R, although our products divide
// by R′. The slope makes up the difference by being λ·√(R·R′): its square is
// λ²·R, and its product with a coordinate needs only a shift by √(R′/R).
type adder struct {
	coordinateField
	batch reg.Register
	lines *region
}

// A line is what the first pass leaves for the second, for one vector of additions.
type line struct {
	x1, y1, run element
	// The slope is numerator/denominator. The shared inverse is that of this denominator
	// and all earlier ones, so their product, the prefix, must be multiplied back in.
	// Where the numerator has one coefficient it already includes the prefix, which is nil.
	numerator   element
	denominator stored
	prefix      *stored
}

func emitAdder(name string, coordinates coordinateField) adderKernel {
	a := adder{coordinateField: coordinates, batch: reg.RBX, lines: &region{base: reg.RDI}}
	f := a.base()
	l := a.emitDraw(name)
	drawScratch := f.scratch.words()
	a.emitIntersect(name, l)
	return adderKernel{
		Name:         name,
		Base:         f.bits,
		LineWords:    a.lines.words(),
		ScratchWords: max(drawScratch, f.scratch.words()),
	}
}

// begin starts a function of either pass, and returns its count of vectors.
func (a adder) begin(name, moreParameters string) reg.Register {
	a.base().begin(name, "batch *byte, vectors int, lines, scratch, "+moreParameters+" *byte")
	Load(Param("batch"), a.batch)
	Load(Param("lines"), a.lines.base)
	return Load(Param("vectors"), GP64())
}

// emitDraw emits the first pass, which reads every operand.
func (a adder) emitDraw(name string) (l line) {
	f := a.base()
	vectors := a.begin("draw"+name, "runs, exceptions")
	exceptions := Load(Param("exceptions"), GP64())
	runs := f.variable(f.literal(big.NewInt(1)))
	repeat(vectors, func() {
		var rise element
		l, rise = a.differences(Mem{Base: exceptions})
		if extension, ok := a.coordinateField.(quadraticField); ok {
			l.numerator, l.denominator = extension.rationalize(a.lines, rise, l.run, a.prefetchPoints(aField, 1))
			l.prefix = new(f.put(a.lines, runs.value()))
		} else {
			l.denominator = l.run[0]
			l.numerator = element{f.put(a.lines, mul(runs, rise[0], a.prefetchPoints(aField, 1)).carry())}
		}
		runs.set(mul(l.denominator, runs, a.prefetchPoints(bField, 1), a.prefetchLine(1)).carry())
		a.advance(1)
		INCQ(exceptions)
	})
	runs.value().scatter(f.array("runs"))
	f.end()
	return l
}

// differences reads a pair of points for each lane, and returns their line's rise and
// run. It writes a bit for each lane that the formula may not hold for.
func (a adder) differences(exceptions Mem) (l line, rise element) {
	f := a.base()
	first := a.points(aField)
	for i := range a.degree() {
		l.x1 = append(l.x1, f.put(a.lines, f.gather(first.skip(f, i))))
		l.y1 = append(l.y1, f.put(a.lines, f.gather(first.skip(f, a.degree()+i))))
	}
	second := a.points(bField)
	for i := range a.degree() {
		x2 := f.gather(second.skip(f, i))
		if i == 0 {
			// Infinity has x = 0, and equal or opposite points have no run. A run of
			// zero would also spoil the whole lane's product.
			f.separate(x2, l.x1[0], exceptions)
		}
		l.run = append(l.run, f.put(a.lines, x2.sub(l.x1[i]).carry()))
		y2 := f.gather(second.skip(f, a.degree()+i)).negateWhere(a.fields(subtractField))
		rise = append(rise, f.temporary(y2.sub(l.y1[i]).carry()))
	}
	return l, rise
}

// emitIntersect emits the second pass, which runs backwards from the last
// vector and writes every sum.
func (a adder) emitIntersect(name string, l line) {
	f := a.base()
	halfGap := f.radixGap() / 2
	vectors := a.begin("intersect"+name, "inverses")
	// Go inverted in gnark-crypto's form, to R²/runs. Slopes of λ·√(R·R′) need
	// R′·√(R·R′)/runs, and this product's own division by R′ must be undone.
	scale := f.temporary(f.literal(new(big.Int).Lsh(f.wholeRadix(), uint(3*halfGap))))
	inverse := f.variable(f.gather(f.array("inverses")).carry())
	inverse.set(mul(scale, inverse).carry())
	repeat(vectors, func() {
		var slope, drop element
		reciprocal := inverse
		if l.prefix != nil {
			reciprocal = f.temporary(mul(*l.prefix, inverse).carry())
		}
		for _, coefficient := range l.numerator {
			slope = append(slope, f.temporary(mul(coefficient, reciprocal, a.prefetchPoints(sumField, -1)).carry()))
		}
		inverse.set(mul(l.denominator, inverse, a.prefetchLine(-1)).carry())
		for i, x := range a.square(slope) {
			x.sub(l.x1[i]).sub(l.x1[i]).sub(l.run[i]).scatter(a.points(sumField).skip(f, i))
			drop = append(drop, f.temporary(x.subFrom(l.x1[i]).carry().shiftLeft(halfGap)))
		}
		for i, y := range a.mul(slope, drop) {
			y.sub(l.y1[i]).scatter(a.points(sumField).skip(f, a.degree()+i))
		}
		a.advance(-1)
	})
	f.end()
}

func (a adder) advance(vectors int) {
	ADDQ(I32(vectors*a.base().lanes*additionBytes), a.batch)
	ADDQ(I32(vectors*a.lines.bytes), a.lines.base)
}

// addition locates a field of the addition in a lane.
func (a adder) addition(lane, field int) Mem {
	return Mem{Base: a.batch, Disp: lane*additionBytes + field}
}

// fields locates one field of the addition in every lane.
func (a adder) fields(field int) (at addresses) {
	for lane := range a.base().lanes {
		at = append(at, a.addition(lane, field))
	}
	return at
}

// points returns the points that one field of the additions points to.
func (a adder) points(field int) (at addresses) {
	for _, pointer := range a.fields(field) {
		point := Mem{Base: GP64()}
		MOVQ(pointer, point.Base)
		at = append(at, point)
	}
	return at
}

// prefetchVectors is how far ahead points are prefetched. Package affine keeps a margin of
// 32 additions readable past each end of a batch, which must cover it.
const prefetchVectors = 2

// prefetchPoints asks for one field's points, from the additions ahead in a direction of ±1.
func (a adder) prefetchPoints(field, direction int) prefetch {
	f := a.base()
	return prefetch{f.lanes, func(advance func(Mem, int) Mem) {
		point := Mem{Base: GP64()}
		MOVQ(advance(a.addition(direction*prefetchVectors*f.lanes, field), additionBytes), point.Base)
		pointBytes := 2 * a.degree() * 8 * f.words
		for at := 0; at < pointBytes; at += cacheLineBytes {
			PREFETCHT0(point.Offset(at))
		}
	}}
}

// prefetchLine asks for each part of the next line in a direction.
func (a adder) prefetchLine(direction int) prefetch {
	length := a.base().length()
	return prefetch{length / cacheLineBytes, func(advance func(Mem, int) Mem) {
		for part := 0; part < a.lines.bytes; part += length {
			PREFETCHT0(advance(Mem{Base: a.lines.base, Disp: direction*a.lines.bytes + part}, cacheLineBytes))
		}
	}}
}
