package main

import (
	"math"
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// AVX2 cannot convert between doubles and 64-bit integers. But the doubles within
// integerRange of integerBias are the integers, and their bits count up one by one.
const (
	integerBias  = 3 << 51
	integerRange = 1 << 51
)

func (f avx2Field) gather(from addresses) value {
	var words []vector
	word := func(w int) vector {
		if w == len(words) {
			pair := f.gatherTwoWords(from, w)
			words = append(words, pair[:]...)
		}
		return words[w]
	}
	return f.newValue(bounds{0, 1}, radix, func(i int) vector {
		w := i * avx2LimbBits / 64
		shift := i * avx2LimbBits % 64
		limb := shifted(word(w), -shift)
		if shift+avx2LimbBits > 64 && w+1 < f.words {
			VPOR(shifted(word(w+1), 64-shift), limb, limb)
		}
		masked := limb
		if shift+avx2LimbBits != 64 {
			masked = YMM()
			VPAND(inEachLane(radix-1), limb, masked)
		}
		VPOR(double(integerBias), masked, masked)
		VSUBPD(double(integerBias), masked, masked)
		return masked
	})
}

// shifted returns v shifted left, or right if bits is negative. For 0 it is v itself.
func shifted(v vector, bits int) vector {
	if bits == 0 {
		return v
	}
	result := YMM()
	if bits > 0 {
		VPSLLQ(Imm(uint64(bits)), v, result)
	} else {
		VPSRLQ(Imm(uint64(-bits)), v, result)
	}
	return result
}

// gatherTwoWords returns words w and w+1 of every lane's element.
func (avx2Field) gatherTwoWords(from addresses, w int) [2]vector {
	byParity := [2]vector{YMM(), YMM()}
	for lane, at := range from {
		pairs := byParity[lane%2]
		if lane < 2 {
			VBROADCASTI128(at.Offset(8*w), pairs)
		} else {
			VINSERTI128(Imm(1), at.Offset(8*w), pairs, pairs)
		}
	}
	return interleave(YMM, byParity)
}

func (v *avx2Value) scatter(to addresses) {
	limb := v.canonicalLimbs()
	var limbs []vector
	word := func(w int) vector {
		var parts []vector
		for i := 64 * w / avx2LimbBits; i < v.limbs && i*avx2LimbBits < 64*(w+1); i++ {
			if i == len(limbs) {
				limbs = append(limbs, limb(i))
			}
			parts = append(parts, shifted(limbs[i], i*avx2LimbBits-64*w))
		}
		word := YMM()
		VPOR(parts[0], parts[1], word) // A word always has parts of exactly two limbs.
		return word
	}
	for w := 0; w < v.words; w += 2 {
		byParity := interleave(YMM, [2]vector{word(w), word(w + 1)})
		for lane, at := range to {
			pairs := byParity[lane%2]
			if lane < 2 {
				VMOVDQU(pairs.AsX(), at.Offset(8*w))
			} else {
				VEXTRACTI128(Imm(1), pairs, at.Offset(8*w))
			}
		}
	}
}

// canonicalLimbs returns a function that emits each limb of v mod p in turn, as an
// integer from 0 to the radix.
func (v *avx2Value) canonicalLimbs() func(i int) vector {
	at := v.spill()
	q := v.quotient(at)
	remainder := v.lessMultiple(q)
	if remainder.limbSize >= integerRange-radix {
		remainder.carry()
	}
	// Shifting leaves the top bits of the bias in each carry, and the next bias makes up for them.
	stray := float64(math.Float64bits(integerBias) >> avx2LimbBits)
	var carry vector
	return func(i int) vector {
		limb := remainder.limb(i)
		if i == 0 {
			VADDPD(double(integerBias), limb, limb)
		} else {
			VADDPD(double(integerBias-stray), limb, limb)
			VPADDQ(carry, limb, limb)
		}
		carry = shifted(limb, -avx2LimbBits)
		VPAND(inEachLane(radix-1), limb, limb)
		return limb
	}
}

// lessMultiple returns v − q·p, for a q that is within one of v/p.
func (v *avx2Value) lessMultiple(q vector) *avx2Value {
	p := splitSigned(v.p, v.limbs)
	rest := *v
	rest.then(bounds{-1, 2}, v.limbSize+(v.magnitude()+1)*radix/2, func(i int, limb vector) {
		VFNMADD231PD(double(p[i]), q, limb)
	})
	return &rest
}

// quotient returns v/p rounded down, for a v that has been spilled to at.
func (v *avx2Value) quotient(at Mem) vector {
	const (
		roundDown = U8(9) // and raise no exception
		atLeast   = U8(13)
		// margin is well above the error of an estimate from the top two limbs.
		margin = 1.0 / (1 << 30)
	)
	top := v.limbs - 1
	topWeight := new(big.Int).Lsh(big.NewInt(1), uint(avx2LimbBits*top))
	estimate := loadYMM(at.Offset(top * v.vectorBytes()))
	q := YMM()
	VFMADD231PD(double(1.0/radix), loadYMM(at.Offset((top-1)*v.vectorBytes())), estimate)
	VMULPD(double(ratio(topWeight, v.p)), estimate, estimate)
	VADDPD(double(margin), estimate, estimate)
	VROUNDPD(roundDown, estimate, q)

	Comment("The estimate can be one too high only near a multiple of p, which is rare.")
	isClear := GP32()
	done := newLabel("quotient")
	VSUBPD(q, estimate, estimate)
	VCMPPD(atLeast, double(2*margin), estimate, estimate)
	VMOVMSKPD(estimate, isClear)
	CMPL(isClear, Imm(1<<avx2Lanes-1))
	JEQ(LabelRef(done))
	// The carry out of v − q·p is −1 where that is negative, and otherwise 0.
	rest := v.lessMultiple(q)
	var carry vector
	for i := range v.limbs {
		limb := rest.limb(i)
		if i > 0 {
			VADDPD(carry, limb, limb)
		}
		VMULPD(double(1.0/radix), limb, limb)
		VROUNDPD(roundDown, limb, limb)
		carry = limb
	}
	VADDPD(carry, q, q)
	Label(done)
	return q
}
