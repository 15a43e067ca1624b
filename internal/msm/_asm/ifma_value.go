package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// An ifmaValue is in registers. Until it is carried, its limbs are signed and may run
// past 52 bits, into the twelve that are spare.
type ifmaValue struct {
	ifmaField
	bounds
	carried bool
	limb    []vector
}

func (f ifmaField) newValue(b bounds, carried bool, limb func(i int) vector) *ifmaValue {
	v := &ifmaValue{f, b, carried, make([]vector, f.limbs)}
	for i := range v.limb {
		v.limb[i] = limb(i)
	}
	return v
}

func (v *ifmaValue) isCarried() bool { return v.carried }

// changeTo records that the limbs have changed, and that the value is now within b.
func (v *ifmaValue) changeTo(b bounds) value {
	v.bounds = b
	v.carried = false
	return v
}

func (v *ifmaValue) store(at Mem) {
	require(v.carried && v.low >= 0 && v.high <= v.headroom(), "a value within %v cannot be stored", v.bounds)
	for i, limb := range v.limb {
		VMOVDQU64(limb, at.Offset(i*v.vectorBytes()))
	}
}

func (v *ifmaValue) clone() value {
	return v.newValue(v.bounds, v.carried, func(i int) vector {
		limb := ZMM()
		VMOVDQA64(v.limb[i], limb)
		return limb
	})
}

func (v *ifmaValue) add(s stored) value {
	for i, limb := range v.limb {
		VPADDQ(s.limb(i), limb, limb)
	}
	return v.changeTo(v.plus(s.bounds))
}

func (v *ifmaValue) sub(s stored) value {
	for i, limb := range v.limb {
		VPSUBQ(s.limb(i), limb, limb)
	}
	return v.changeTo(v.plus(s.scaled(-1)))
}

func (v *ifmaValue) subFrom(s stored) value {
	for i, limb := range v.limb {
		VPSUBQ(limb, loadZMM(s.limb(i)), limb)
	}
	return v.changeTo(s.plus(v.scaled(-1)))
}

func (v *ifmaValue) addMultiple(k int, s stored) value {
	factor := broadcast(constant(uint64(k)))
	for i, limb := range v.limb {
		multiple := ZMM()
		VPMULLQ(s.limb(i), factor, multiple)
		VPADDQ(multiple, limb, limb)
	}
	return v.changeTo(v.plus(s.scaled(float64(k))))
}

func (v *ifmaValue) times(k int) value {
	factor := broadcast(constant(uint64(k)))
	for _, limb := range v.limb {
		VPMULLQ(factor, limb, limb)
	}
	return v.changeTo(v.scaled(float64(k)))
}

func (v *ifmaValue) negateWhere(flags addresses) value {
	bits := GP32()
	chosen := K()
	MOVBLZX(flags[v.lanes-1], bits)
	for lane := v.lanes - 2; lane >= 0; lane-- {
		ADDL(bits, bits)
		ORB(flags[lane], bits.As8())
	}
	KMOVB(bits, chosen)
	nothing := zero(ZMM())
	for _, limb := range v.limb {
		VPSUBQ(limb, nothing, chosen, limb)
	}
	return v.changeTo(v.eitherSign())
}

// makeNonNegative adds the least multiple of p that keeps v from being negative.
func (v *ifmaValue) makeNonNegative() {
	if v.low >= 0 {
		return
	}
	k := math.Ceil(-v.low)
	for i, limb := range v.limb {
		VPADDQ_BCST(v.limbOfMultiple(int(k), i), limb, limb)
	}
	v.changeTo(v.plus(bounds{k, k}))
}

func (v *ifmaValue) carry() value {
	if v.carried {
		return v
	}
	v.makeNonNegative()
	mask := broadcast(constant(ifmaLimbMask))
	for i, limb := range v.limb[:v.limbs-1] {
		excess := ZMM()
		VPSRAQ(Imm(ifmaLimbBits), limb, excess)
		VPADDQ(excess, v.limb[i+1], v.limb[i+1])
		VPANDQ(mask, limb, limb)
	}
	v.carried = true
	return v
}

func (v *ifmaValue) shiftLeft(bits int) value {
	require(v.carried, "a value must be carried before it is shifted")
	mask := broadcast(constant(ifmaLimbMask))
	var incoming vector
	for i, limb := range v.limb {
		outgoing := ZMM()
		if i < v.limbs-1 {
			VPSRLQ(Imm(uint64(ifmaLimbBits-bits)), limb, outgoing)
		}
		VPSLLQ(Imm(uint64(bits)), limb, limb)
		if i == 0 {
			VPANDQ(mask, limb, limb)
		} else {
			const maskThenOr = 0xec // This is the truth table of limb&mask | incoming.
			VPTERNLOGQ(Imm(maskThenOr), mask, incoming, limb)
		}
		incoming = outgoing
	}
	v.bounds = v.scaled(math.Ldexp(1, bits))
	return v
}

// canonical reduces v to [0, p), with every limb in range.
func (v *ifmaValue) canonical() {
	v.makeNonNegative()
	const maxQuotient = 1 << 10 // It keeps q·pᵢ below 2⁶².
	fits := v.high <= min(maxQuotient, v.headroom())
	require(fits, "a value within %v has a quotient that would overflow a limb", v.bounds)
	top := v.limbs - 1
	pTop := v.split(v.p)[top]

	Comment("Subtract q·p, for an estimate q of the quotient that is never too high.")
	estimate := ZMM()
	q := zero(ZMM())
	VPSRAQ(Imm(ifmaLimbBits), v.limb[top-1], estimate)
	VPADDQ(v.limb[top], estimate, estimate)
	VPSUBQ_BCST(constant(1), estimate, estimate) // Lower limbs may yet borrow.
	VPMAXSQ(q, estimate, estimate)
	VPMADD52HUQ_BCST(constant(1<<ifmaLimbBits/(pTop+1)), estimate, q)
	for i, limb := range v.limb {
		qp := ZMM()
		VPMULLQ_BCST(v.limbOfMultiple(1, i), q, qp)
		VPSUBQ(qp, limb, limb)
	}
	v.carried = false
	v.carry()

	Comment("The estimate falls short only near a multiple of p, which is rare.")
	near := K()
	done := newLabel("canonical")
	VPCMPQ_BCST(notLess, constant(pTop), v.limb[top], near)
	KORTESTB(near, near)
	JZ(LabelRef(done))
	v.subtractPOnce()
	Label(done)
	v.bounds = bounds{0, 1}
}

// notLess is VPCMPQ's predicate for ≥.
const notLess = U8(5)

// subtractPOnce subtracts p from the lanes that are at least p.
func (v *ifmaValue) subtractPOnce() {
	borrow := zero(ZMM())
	for i, limb := range v.limb {
		VPADDQ(limb, borrow, borrow)
		VPSUBQ_BCST(v.limbOfMultiple(1, i), borrow, borrow)
		VPSRAQ(Imm(ifmaLimbBits), borrow, borrow)
	}
	tooLarge := K()
	VPTESTNMQ(borrow, borrow, tooLarge)
	for i, limb := range v.limb {
		VPSUBQ_BCST(v.limbOfMultiple(1, i), limb, tooLarge, limb)
	}
	v.carried = false
	v.carry()
}
