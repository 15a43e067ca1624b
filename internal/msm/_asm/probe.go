package main

import (
	. "github.com/mmcloughlin/avo/build"
)

// emitProbe emits functions that multiply z by x count times, and that square z, as
// gnark-crypto would. With them, tests and benchmarks can reach a product alone.
func emitProbe(f *field) {
	f.begin("mulChain"+f.bits, "z, x *byte, count int, scratch *byte")
	z := f.array("z")
	x := f.temporary(f.gather(f.array("x")).carry().shiftLeft(f.radixGap()))
	total := f.variable(f.gather(z).carry())
	repeat(Load(Param("count"), GP64()), func() { total.set(mul(x, total).carry()) })
	total.value().scatter(z)
	f.end()

	f.begin("squareOnce"+f.bits, "z, scratch *byte")
	z = f.array("z")
	root := f.temporary(f.gather(z).carry().shiftLeft(f.radixGap() / 2))
	mul(root, root).scatter(z)
	f.end()
}
