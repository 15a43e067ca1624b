package fold

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
)

// This file verifies many Groth16 proofs on BLS12-377 under one key, for the fold and for the join.
//
// Groth16 accepts (A, B, C) for the public inputs x₁ … xₙ if
//
//	e(A, B) = e(α, β) · e(K₀ + Σⱼxⱼ·Kⱼ, γ) · e(C, δ).
//
// The circuit raises proof i's equation to a 128-bit challenge rᵢ and multiplies them all, which
// leaves one pairing for each proof and three for the key:
//
//	Π e(rᵢ·Aᵢ, Bᵢ) = e(Σrᵢ·α, β) · e(Σrᵢ·K₀ + Σⱼ(Σrᵢxᵢⱼ)·Kⱼ, γ) · e(Σrᵢ·Cᵢ, δ).
//
// Pairings have prime order. So if one proof's equation is false then, whatever the other challenges
// are, at most one value of its own satisfies the product.

type verifyingKey struct {
	Alpha              g1
	K                  []g1
	Beta, Gamma, Delta g2
}

func blankKey(inputs int) verifyingKey { return verifyingKey{K: make([]g1, 1+inputs)} }

// blocks lists the key's coordinates for hashing.
func (k verifyingKey) blocks() []block {
	var blocks []block
	for _, p := range slices.Concat([]g1{k.Alpha}, k.K) {
		blocks = append(blocks, block{p.X, p.Y})
	}
	for _, q := range []g2{k.Beta, k.Gamma, k.Delta} {
		blocks = append(blocks, block{q.X.A0, q.X.A1}, block{q.Y.A0, q.Y.A1})
	}
	return blocks
}

// A claim is a proof with its public inputs.
type claim struct {
	A      g1
	B      g2
	C      g1
	inputs []variable
}

func claimsOf[Slot interface{ claim() claim }](slots []Slot) []claim {
	claims := make([]claim, len(slots))
	for i, s := range slots {
		claims[i] = s.claim()
	}
	return claims
}

// values lists all of a claim, for the hash that the challenges come from.
func (c claim) values() []variable {
	points := []variable{c.A.X, c.A.Y, c.B.X.A0, c.B.X.A1, c.B.Y.A0, c.B.Y.A1, c.C.X, c.C.Y}
	return append(points, c.inputs...)
}

// assertAllHold asserts that the key accepts every claim. The challenges from draw must depend on
// the key, and on all the values of every claim.
func (b builder) assertAllHold(key verifyingKey, claims []claim, draw func() []challenge, sections sectionReporter) {
	lastInput := new(big.Int).Sub(fr.Modulus(), big.NewInt(1))
	for _, c := range claims {
		// Each input has one spelling, small enough to multiply by a challenge without wrapping.
		for _, input := range c.inputs {
			b.BitsAtMost(input, lastInput)
		}
		// B is checked by the Miller loop, which passes through [x₀]B anyway.
		b.assertInG1(c.A) // g1.go
		b.assertInG1(c.C)
	}
	sections.end(b, "range and subgroup checks")

	r := draw()
	sections.end(b, "challenges")
	pairs := b.batch(key, claims, r)
	sections.end(b, "scalar multiplications")
	b.assertPairingIsOne(pairs) // pairing.go
	sections.end(b, "pairing")
}

// batch returns the pairs of the batched equation, with its right side moved to the left. Its scalars
// are the subject of scalar.go.
func (b builder) batch(key verifyingKey, claims []claim, r []challenge) []pair {
	var pairs []pair
	var rC []multiple
	sumR := scalar{0, 0}
	sumsRX := slices.Repeat([]scalar{{0, 0}}, len(key.K)-1)
	for i, c := range claims {
		pairs = append(pairs, pair{b.mulByChallenge(r[i], c.A), c.B})
		rC = append(rC, b.challengeMultiple(r[i], c.C))

		ri := b.challengeScalar(r[i])
		sumR = b.addScaled(sumR, ri, 1)
		for j, input := range c.inputs {
			sumsRX[j] = b.addScaled(sumsRX[j], ri, input)
		}
	}

	// These widths stay some fifty bits short of the circuit's field, so the sums are sums of integers.
	width := challengeWidth + bits.Len(uint(len(claims)))
	R := b.scalarBits(sumR, width)
	scalars := []scalarBits{R}
	for _, sum := range sumsRX {
		scalars = append(scalars, b.reducedScalarBits(sum, width+fr.Bits))
	}

	alpha := b.sum(b.multiple(R, key.Alpha))
	var multiplesOfK []multiple
	for j, K := range key.K {
		multiplesOfK = append(multiplesOfK, b.multiple(scalars[j], K))
	}
	inputs := b.sum(multiplesOfK...)
	return append(pairs,
		pair{b.neg(alpha), key.Beta},
		pair{b.neg(inputs), key.Gamma},
		pair{b.neg(b.sum(rC...)), key.Delta},
	)
}
