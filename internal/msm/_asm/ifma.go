package main

import (
	"fmt"
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
)

// ifma is AVX-512 with IFMA: eight lanes of 52-bit limbs, the width that it multiplies.
var ifma = target{
	name: "IFMA", lanes: 8, limbBits: ifmaLimbBits,
	newArithmetic: func(f *field) arithmetic { return ifmaField{f} },
	review:        func(string) {},
}

const (
	ifmaLimbBits  = 52
	ifmaLimbMask  = 1<<ifmaLimbBits - 1
	ifmaRegisters = 32
)

// An ifmaField stores numbers that are not negative, with every limb below 2^52.
type ifmaField struct{ *field }

func (ifmaField) reduced() bounds { return bounds{0, 2} }

func (f ifmaField) literal(x *big.Int) value {
	limbs := f.split(new(big.Int).Mod(x, f.p))
	return f.newValue(bounds{0, 1}, true, func(i int) vector {
		if limbs[i] == 0 {
			return zero(ZMM())
		}
		return broadcast(constant(limbs[i]))
	})
}

func (f ifmaField) load(s stored) value {
	return f.newValue(s.bounds, s.carried, func(i int) vector { return loadZMM(s.limb(i)) })
}

// separate tests only the lowest limbs. That may mark a lane needlessly, which only costs time.
func (f ifmaField) separate(x value, other stored, marks Mem) {
	lowest := x.(*ifmaValue).limb[0]
	otherLowest := loadZMM(other.limb(0))
	marked := K()
	isZero := K()
	isEqual := K()
	VPTESTNMQ(otherLowest, otherLowest, marked)
	VPTESTNMQ(lowest, lowest, isZero)
	VPCMPEQQ(otherLowest, lowest, isEqual)
	KORB(isZero, marked, marked)
	KORB(isEqual, marked, marked)
	KMOVB(marked, marks)
	// A difference that is 1 modulo 2^52 is neither 0 nor ±p.
	VPADDQ_BCST(constant(1), lowest, isEqual, lowest)
}

// split cuts x into limbs.
func (f ifmaField) split(x *big.Int) []uint64 {
	limbs := make([]uint64, f.limbs)
	for i := range limbs {
		shifted := new(big.Int).Rsh(x, uint(ifmaLimbBits*i))
		limbs[i] = shifted.And(shifted, big.NewInt(ifmaLimbMask)).Uint64()
	}
	return limbs
}

// limbOfMultiple returns the i-th limb of k·p, as one word in memory.
func (f ifmaField) limbOfMultiple(k, i int) Mem {
	multiple := new(big.Int).Mul(f.p, big.NewInt(int64(k)))
	return table(fmt.Sprintf("p%sTimes%d", f.bits, k), f.split(multiple)...).Offset(8 * i)
}

// constant returns one read-only word.
func constant(word uint64) Mem { return table(fmt.Sprintf("word%x", word), word) }

// zero clears v. It tells avo that v is not read, which VPXORQ would not.
func zero(v vector) vector {
	Instruction(&ir.Instruction{Opcode: "VPXORQ", Operands: []Op{v, v, v}, Outputs: []Op{v}})
	return v
}

func loadZMM(from Mem) vector {
	v := ZMM()
	VMOVDQU64(from, v)
	return v
}

func broadcast(word Mem) vector {
	v := ZMM()
	VPBROADCASTQ(word, v)
	return v
}
