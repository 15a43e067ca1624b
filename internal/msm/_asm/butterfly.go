package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maxStages allows lines of 2^14 vectors, and so domains of 2^28 points.
const maxStages = 14

// A transformKernel describes the functions emitted for one field to the Go side.
type transformKernel struct {
	Name, Package                       string
	VectorWords, ScratchWords, RadixGap int
}

// emitTransform emits the steps of an FFT in which each lane is a separate
// transform. Package ntt has their contracts.
func emitTransform(f *field, pkg string) transformKernel {
	k := transformKernel{Name: f.bits, Package: pkg, VectorWords: f.length() / 8, RadixGap: f.radixGap()}
	step := func(name, parameters string, body func()) {
		scratch := f.begin(name+f.bits, "scratch, "+parameters)
		body()
		f.end()
		k.ScratchWords = max(k.ScratchWords, scratch.words())
	}
	parameter := func(name string, b bounds) stored {
		return stored{field: f, bounds: b, carried: true, at: Mem{Base: Load(Param(name), GP64())}}
	}
	// Values in a transform are not reduced. Each stage adds one product to them.
	fresh := f.reduced()
	growing := f.reduced().scaled(1 + maxStages)

	step("gather", "v, from *byte, stride, ahead int", func() {
		parameter("v", fresh).set(f.gather(strided(f, "from")).carry())
	})
	step("scatter", "v, to *byte, stride, ahead int", func() {
		parameter("v", growing).value().scatter(strided(f, "to"))
	})
	step("scale", "v, power, ratio *byte", func() {
		power := parameter("power", fresh)
		parameter("v", fresh).set(mul(power, parameter("v", growing)).carry())
		power.set(mul(parameter("ratio", fresh), power).carry())
	})
	step("firstButterfly", "x, y *byte", func() {
		x := parameter("x", fresh)
		y := parameter("y", fresh)
		butterfly(x, y, y.value())
	})
	step("butterflies", "x, y, twiddles *byte, count, stride int", func() {
		x := parameter("x", growing)
		y := parameter("y", growing)
		twiddle := parameter("twiddles", fresh)
		stride := bytesParameter("stride", 8)
		repeat(Load(Param("count"), GP64()), func() {
			butterfly(x, y, mul(twiddle, y))
			ADDQ(I32(f.length()), x.at.Base)
			ADDQ(I32(f.length()), y.at.Base)
			ADDQ(stride, twiddle.at.Base)
		})
	})
	return k
}

// butterfly sets x and y to x + t and x − t.
func butterfly(x, y stored, t value) {
	difference := t.clone().subFrom(x)
	sum := t.add(x)
	x.bounds = x.plus(x.reduced())
	y.bounds = x.bounds
	y.set(difference.carry()) // The sum still reads x, so y goes first.
	x.set(sum.carry())
}

// strided returns the address of an element for each lane. They lie "stride" elements apart,
// and it prefetches those "ahead" elements further on. Both are the function's parameters.
func strided(f *field, first string) (at addresses) {
	stride := bytesParameter("stride", 8*f.words)
	ahead := bytesParameter("ahead", 8*f.words)
	for lane := range f.lanes {
		at = append(at, Mem{Base: GP64()})
		if lane == 0 {
			Load(Param(first), at[lane].Base)
		} else {
			LEAQ(at[lane-1].Idx(stride, 1), at[lane].Base)
		}
		PREFETCHT0(at[lane].Idx(ahead, 1))
	}
	return at
}

// bytesParameter loads a count of things of some size, as a count of bytes.
func bytesParameter(name string, size int) reg.Register {
	count := Load(Param(name), GP64())
	IMUL3Q(U32(size), count, count)
	return count
}
