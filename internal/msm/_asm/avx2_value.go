package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// An avx2Value is a list of steps. It emits nothing until it is stored, and then works out one
// limb at a time, so that it needs only a few registers.
type avx2Value struct {
	avx2Field
	bounds
	// limbSize bounds the magnitude of every limb.
	limbSize float64
	// limb emits the i-th into a new register. It is called for each in turn, from 0.
	limb func(i int) vector
	// write, if set, takes the place of limb for a value that can only go to memory.
	write func(at Mem)
}

func (f avx2Field) newValue(b bounds, limbSize float64, limb func(i int) vector) *avx2Value {
	return &avx2Value{avx2Field: f, bounds: b, limbSize: limbSize, limb: limb}
}

func (v *avx2Value) isCarried() bool { return v.limbSize <= carriedLimb }

func (v *avx2Value) store(at Mem) {
	require(v.limbSize <= radix, "limbs of up to %g cannot be stored", v.limbSize)
	v.emit(at)
}

func (v *avx2Value) emit(at Mem) {
	if v.write != nil {
		v.write(at)
		return
	}
	for i := range v.limbs {
		VMOVUPD(v.limb(i), at.Offset(i*v.vectorBytes()))
	}
}

// spill works the value out now, into the scratch memory, from which it is then read.
func (v *avx2Value) spill() Mem {
	at := v.scratch.reserve(v.length())
	v.emit(at)
	v.write = nil
	v.limb = func(i int) vector { return loadYMM(at.Offset(i * v.vectorBytes())) }
	return at
}

// then adds a step, after which the value and its limbs have new bounds.
func (v *avx2Value) then(b bounds, limbSize float64, step func(i int, limb vector)) value {
	require(limbSize <= exactLimit, "limbs of up to %g are not exact", limbSize)
	if v.write != nil {
		v.spill()
	}
	before := v.limb
	v.bounds = b
	v.limbSize = limbSize
	v.limb = func(i int) vector {
		limb := before(i)
		step(i, limb)
		return limb
	}
	return v
}

func (v *avx2Value) clone() value {
	v.spill()
	twin := *v
	return &twin
}

func (v *avx2Value) add(s stored) value {
	return v.then(v.plus(s.bounds), v.limbSize+limbSizeOf(s), func(i int, limb vector) {
		VADDPD(s.limb(i), limb, limb)
	})
}

func (v *avx2Value) sub(s stored) value {
	return v.then(v.plus(s.scaled(-1)), v.limbSize+limbSizeOf(s), func(i int, limb vector) {
		VSUBPD(s.limb(i), limb, limb)
	})
}

func (v *avx2Value) subFrom(s stored) value {
	return v.then(s.plus(v.scaled(-1)), v.limbSize+limbSizeOf(s), func(i int, limb vector) {
		VSUBPD(limb, loadYMM(s.limb(i)), limb)
	})
}

func (v *avx2Value) addMultiple(k int, s stored) value {
	limbSize := v.limbSize + float64(max(k, -k))*limbSizeOf(s)
	return v.then(v.plus(s.scaled(float64(k))), limbSize, func(i int, limb vector) {
		VFMADD231PD(double(float64(k)), loadYMM(s.limb(i)), limb)
	})
}

func (v *avx2Value) times(k int) value {
	return v.then(v.scaled(float64(k)), float64(max(k, -k))*v.limbSize, func(_ int, limb vector) {
		VMULPD(double(float64(k)), limb, limb)
	})
}

func (v *avx2Value) negateWhere(flags addresses) value {
	var signs vector
	return v.then(v.eitherSign(), v.limbSize, func(i int, limb vector) {
		if i == 0 {
			signs = v.gatherTwoWords(flags, -1)[1]
			VPSLLQ(Imm(63), signs, signs)
		}
		VXORPD(signs, limb, limb)
	})
}

func (v *avx2Value) carry() value {
	// The top limb keeps its excess, so only the size of the whole value bounds it.
	require(v.magnitude()*ratio(v.p, v.wholeRadix()) < 0.5, "a value within %v would overflow its top limb", v.bounds)
	if v.isCarried() {
		return v
	}
	var c carrier
	return v.then(v.bounds, carriedLimb, func(i int, limb vector) { c.pass(limb, i == v.limbs-1) })
}

func (v *avx2Value) shiftLeft(bits int) value {
	require(bits == 0, "no formula shifts a field whose radix differs from gnark-crypto's")
	return v
}

// A carrier takes limbs from the lowest up, and moves the excess of each to the next.
// The excess is found before the neighbour's arrives, so no limb waits for another.
type carrier struct {
	excess vector // of the previous limb, as a multiple of the radix
}

// pass carries one limb in place. The last keeps its own excess.
func (c *carrier) pass(limb vector, isLast bool) {
	incoming := c.excess
	c.excess = nil
	if !isLast {
		c.excess = YMM()
		VADDPD(double(bias), limb, c.excess)
		VSUBPD(double(bias), c.excess, c.excess)
		VSUBPD(c.excess, limb, limb)
	}
	if incoming != nil {
		VFMADD231PD(double(1.0/radix), incoming, limb)
	}
}
