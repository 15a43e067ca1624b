package fold

import (
	"github.com/turnfold/turnfold/internal/sponge"
)

// This file draws the challenges, by hashing everything that the prover has
// chosen, and multiplies by them.

const (
	challengeDigits = 64
	challengeBits   = 2 * challengeDigits

	// challengeWidth bounds both parts of a challenge's scalar, in bits.
	challengeWidth = challengeDigits + 1
)

// A challenge is the scalar 2⁶⁴·(1 + λ) + Σ 2ʲ·dⱼ, with digits dⱼ in {±1, ±λ}
// as in Halo (https://eprint.iacr.org/2019/1021, algorithm 1).
//
// All 2¹²⁸ are distinct modulo r. A scalar this short is zero only if both of
// its parts are, and modulo 2 two digits differ by 0 or 1 + λ. So where two
// challenges first differ, they must have opposite digits. That carries 1 or λ
// into the next place, where nothing can cancel it.
type challenge [challengeDigits]digit

// A digit is sign·λ if its rotates bit is set, and sign, which is ±1, if not.
type digit struct{ sign, rotates variable }

// challenges returns one challenge for each slot of a fold. Each depends on the key and on all that is
// in every slot.
func (b builder) challenges(keyDigest variable, slots []slot) []challenge {
	transcript := sponge.OverBW6761(b.API, b.compress(keyDigest, header(challengeTag, len(slots))))
	for _, s := range slots {
		transcript.Absorb(append(s.claim().values(), b.Add(s.Starts, b.Mul(s.Pads, 2)))...)
	}
	return b.drawChallenges(transcript, len(slots))
}

// drawChallenges returns challenges of which no two share a bit.
func (b builder) drawChallenges(transcript *sponge.Sponge[variable], count int) []challenge {
	bits := sponge.SqueezeBits(b.Builder, transcript, challengeBits*count)
	challenges := make([]challenge, count)
	for i := range challenges {
		for j := range challenges[i] {
			challenges[i][j] = digit{sign: b.Sub(b.Mul(bits[0], 2), 1), rotates: bits[1]}
			bits = bits[2:]
		}
	}
	return challenges
}

// challengeScalar returns r as a scalar, both of whose parts are positive.
func (b builder) challengeScalar(r challenge) scalar {
	var all, rotated []variable
	for j, d := range r {
		all = append(all, b.Mul(d.sign, powerOfTwo(j)))
		rotated = append(rotated, b.Mul(d.sign, d.rotates, powerOfTwo(j)))
	}
	top := powerOfTwo(challengeDigits)
	lambdas := b.total(rotated)
	return scalar{b.Add(top, b.Sub(b.total(all), lambdas)), b.Add(top, lambdas)}
}

// challengeMultiple returns r·p, with every summand present.
func (b builder) challengeMultiple(r challenge, p g1) multiple {
	var m multiple
	shift := b.Sub(b.Mul(p.X, constant(omega)), p.X)
	for _, d := range r {
		m = append(m, summand{g1{b.Add(p.X, b.Mul(shift, d.rotates)), b.Mul(p.Y, d.sign)}, 1})
	}
	// (1 + λ)·p = −φ²(p)
	return append(m, summand{g1{b.Mul(p.X, constant(omegaSquared)), b.Neg(p.Y)}, 1})
}

// mulByChallenge returns r·p for a finite point p of G1.
//
// No division here can be by zero. The running total is (a + b·λ)·p with a and b
// positive and short, whereas a digit has one part zero. So the digit's point is
// never the total, its opposite or the opposite of its double.
func (b builder) mulByChallenge(r challenge, p g1) g1 {
	m := b.challengeMultiple(r, p)
	total := m[challengeDigits].point
	for j := challengeDigits - 1; j >= 0; j-- {
		total = b.doubleAndAdd(total, m[j].point)
	}
	return total
}
