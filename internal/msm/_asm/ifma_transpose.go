package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (f ifmaField) gather(from addresses) value {
	Comment("Gather.")
	var words []vector
	word := func(w int) vector {
		if w == len(words) {
			words = append(words, f.gatherTwoWords(from, w)...)
		}
		return words[w]
	}
	mask := broadcast(constant(ifmaLimbMask))
	return f.newValue(bounds{0, 1}, true, func(i int) vector {
		w := i * ifmaLimbBits / 64
		shift := i * ifmaLimbBits % 64
		low := word(w)
		limb := ZMM()
		switch {
		case shift == 0:
			VPANDQ(mask, low, limb)
		case shift+ifmaLimbBits > 64 && w+1 < f.words:
			VPSHRDQ(Imm(uint64(shift)), word(w+1), low, limb)
			VPANDQ(mask, limb, limb)
		default:
			VPSRLQ(Imm(uint64(shift)), low, limb)
			if shift+ifmaLimbBits < 64 {
				VPANDQ(mask, limb, limb)
			}
		}
		return limb
	})
}

// gatherTwoWords returns words w and w+1 of every lane's element.
func (ifmaField) gatherTwoWords(from addresses, w int) []vector {
	byParity := [2]vector{ZMM(), ZMM()}
	for lane, at := range from {
		pairs := byParity[lane%2]
		if lane < 2 {
			VBROADCASTI64X2(at.Offset(8*w), pairs)
		} else {
			VINSERTI64X2(Imm(uint64(lane/2)), at.Offset(8*w), pairs, pairs)
		}
	}
	words := interleave(ZMM, byParity)
	return words[:]
}

func (v *ifmaValue) scatter(to addresses) {
	v.canonical()
	Comment("Scatter.")
	for w := 0; w < v.words; w += 2 {
		byParity := interleave(ZMM, [2]vector{v.word(w), v.word(w + 1)})
		for lane, at := range to {
			pairs := byParity[lane%2]
			if lane < 2 {
				VMOVDQU64(pairs.AsX(), at.Offset(8*w))
			} else {
				VEXTRACTI64X2(Imm(uint64(lane/2)), pairs, at.Offset(8*w))
			}
		}
	}
}

// word returns bits 64w to 64w+63 of v.
func (v *ifmaValue) word(w int) vector {
	word := ZMM()
	first := 64 * w / ifmaLimbBits
	VPSRLQ(Imm(uint64(64*w%ifmaLimbBits)), v.limb[first], word)
	for i := first + 1; i < v.limbs && i*ifmaLimbBits < 64*(w+1); i++ {
		part := ZMM()
		VPSLLQ(Imm(uint64(i*ifmaLimbBits-64*w)), v.limb[i], part)
		VPORQ(part, word, word)
	}
	return word
}
