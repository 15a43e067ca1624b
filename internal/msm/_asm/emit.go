package main

import (
	"fmt"
	"maps"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const cacheLineBytes = 64

type vector = reg.VecVirtual

// tables holds the read-only words that have been emitted, by name.
var tables = map[string]Mem{}

// table returns read-only words, emitting them the first time they are named.
func table(name string, words ...uint64) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, word := range words {
			DATA(8*i, U64(word))
		}
	}
	return tables[name]
}

// labels counts the labels so far, to make their names unique.
var labels int

func newLabel(purpose string) string {
	labels++
	return fmt.Sprint(purpose, labels)
}

// repeat emits a loop that counts a register, which must be positive, down to zero.
func repeat(count reg.Register, body func()) {
	top := newLabel("loop")
	Label(top)
	body()
	DECQ(count)
	JNZ(LabelRef(top))
}

// subroutines holds the body of each subroutine that has been called, by name.
var subroutines = map[string]func(){}

// callRegisters are the general registers that a subroutine may change.
var callRegisters = []Op{reg.R8, reg.R9, reg.R10, reg.R11}

// call emits a call to a subroutine, which reads the general registers in arguments. It may
// change callRegisters and any vector register, but nothing else.
func call(name string, body func(), arguments ...Op) {
	subroutines[name] = body
	symbol := LabelRef("·" + name + "(SB)")
	Instruction(&ir.Instruction{Opcode: "CALL", Operands: []Op{symbol}, Inputs: arguments, Outputs: callRegisters})
}

// emitSubroutines emits those that have been called, and returns their names.
func emitSubroutines() (names []string) {
	// A subroutine may call another, which is then found along the way.
	for len(names) < len(subroutines) {
		for _, name := range slices.Sorted(maps.Keys(subroutines)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
				TEXT(name, NOSPLIT, "func()")
				subroutines[name]()
				RET()
			}
		}
	}
	return names
}

// A region is aligned memory that the caller lends to a kernel.
type region struct {
	base  reg.Register
	bytes int // handed out so far
}

func (r *region) reserve(bytes int) Mem {
	at := Mem{Base: r.base, Disp: r.bytes}
	r.bytes += bytes
	return at
}

// words returns the size that the caller must lend, in 64-bit words.
func (r *region) words() int { return r.bytes / 8 }

// interleave transposes each 2×2 block of words in two vectors.
func interleave(newVector func() vector, in [2]vector) [2]vector {
	out := [2]vector{newVector(), newVector()}
	VPUNPCKLQDQ(in[1], in[0], out[0])
	VPUNPCKHQDQ(in[1], in[0], out[1])
	return out
}
