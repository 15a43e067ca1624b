package main

import (
	. "github.com/mmcloughlin/avo/build"
)

// emitProbe emits a function that multiplies z by x count times, as gnark-crypto would,
// so that tests and benchmarks can reach the product alone.
func emitProbe(f *field) {
	f.begin("mulChain"+f.bits, "z, x *byte, count int, scratch *byte")
	z := f.array("z")
	x := f.temporary(f.gather(f.array("x")).carry().shiftLeft(f.radixGap()))
	total := f.variable(f.gather(z).carry())
	repeat(Load(Param("count"), GP64()), func() { total.set(mul(x, total).carry()) })
	total.value().scatter(z)
	f.end()
}
