package fold

import (
	"errors"
	"math/big"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/frontend"
)

// circuit proves that the key with KeyDigest accepts the proof in every slot,
// and that the slots link into exactly the spans with SpansDigest.
//
// Groth16 accepts (A, B, C) for the public inputs (x, y) if
//
//	e(A, B) = e(α, β) · e(K₀ + x·K₁ + y·K₂, γ) · e(C, δ).
//
// The circuit raises slot i's equation to a 128-bit challenge rᵢ and multiplies
// them all, which leaves one pairing for each slot and three for the key:
//
//	Π e(rᵢ·Aᵢ, Bᵢ) = e(Σrᵢ·α, β) · e(Σrᵢ·K₀ + Σrᵢxᵢ·K₁ + Σrᵢyᵢ·K₂, γ) · e(Σrᵢ·Cᵢ, δ).
//
// Pairings have prime order, so if one slot's equation is false then, whatever
// the other challenges are, at most one value of its own satisfies the product.
//
// The prover chooses every secret input and every hint's answer. The key is the
// exception: its digest ties it to the verifier's own, so its points are taken
// to be in their groups.
type circuit struct {
	KeyDigest   variable `gnark:",public"`
	SpansDigest variable `gnark:",public"`

	Key   verifyingKey
	Slots []slot

	onSection func(name string, total int) `gnark:"-"`
}

type verifyingKey struct {
	Alpha              g1
	K                  [3]g1
	Beta, Gamma, Delta g2
}

// A slot holds one proof. It continues the previous slot's span unless one of
// its flags is set.
type slot struct {
	A        g1
	B        g2
	C        g1
	From, To variable
	Starts   variable // the slot opens a span
	Pads     variable // the slot repeats the previous one, to fill the circuit
}

// Define implements [frontend.Circuit].
func (c *circuit) Define(api frontend.API) error {
	if len(c.Slots) == 0 {
		return errors.New("fold: no slots")
	}
	b, err := newBuilder(api)
	if err != nil {
		return err
	}

	b.AssertIsEqual(c.KeyDigest, b.digest(keyTag, c.Key.blocks())) // digest.go
	b.assertLinked(c.Slots)                                        // spans.go
	b.AssertIsEqual(c.SpansDigest, b.spansDigest(c.Slots))
	c.endSection(b, "key and spans")

	lastState := new(big.Int).Sub(fr.Modulus(), big.NewInt(1))
	for _, s := range c.Slots {
		// Each state has one spelling, small enough to multiply by a challenge
		// without wrapping.
		b.bitsAtMost(s.From, lastState)
		b.bitsAtMost(s.To, lastState)
		// B is checked by the Miller loop, which passes through [x₀]B anyway.
		b.assertInG1(s.A) // g1.go
		b.assertInG1(s.C)
	}
	c.endSection(b, "range and subgroup checks")

	r := b.challenges(c.KeyDigest, c.Slots) // challenge.go
	c.endSection(b, "challenges")
	pairs := c.batch(b, r)
	c.endSection(b, "scalar multiplications")
	b.assertPairingIsOne(pairs) // pairing.go
	c.endSection(b, "pairing")
	return nil
}

func (c *circuit) endSection(b builder, name string) {
	if c.onSection != nil {
		c.onSection(name, b.Constraints())
	}
}

// batch returns the pairs of the batched equation, with its right side moved to
// the left. Its scalars are the subject of scalar.go.
func (c *circuit) batch(b builder, r []challenge) []pair {
	var (
		pairs []pair
		rC    []multiple
	)
	sumR := scalar{0, 0}
	sumRX := scalar{0, 0}
	sumRY := scalar{0, 0}
	for i, s := range c.Slots {
		pairs = append(pairs, pair{b.mulByChallenge(r[i], s.A), s.B})
		rC = append(rC, b.challengeMultiple(r[i], s.C))

		ri := b.challengeScalar(r[i])
		sumR = b.addScaled(sumR, ri, 1)
		sumRX = b.addScaled(sumRX, ri, s.From)
		sumRY = b.addScaled(sumRY, ri, s.To)
	}

	// These widths stay some fifty bits short of the circuit's field, so the
	// sums are sums of integers.
	width := challengeWidth + bits.Len(uint(len(c.Slots)))
	R := b.scalarBits(sumR, width)
	X := b.reducedScalarBits(sumRX, width+fr.Bits)
	Y := b.reducedScalarBits(sumRY, width+fr.Bits)

	key := c.Key
	alpha := b.sum(b.multiple(R, key.Alpha))
	inputs := b.sum(b.multiple(R, key.K[0]), b.multiple(X, key.K[1]), b.multiple(Y, key.K[2]))
	return append(pairs,
		pair{b.neg(alpha), key.Beta},
		pair{b.neg(inputs), key.Gamma},
		pair{b.neg(b.sum(rC...)), key.Delta},
	)
}

// blocks lists the key's coordinates for hashing.
func (k verifyingKey) blocks() []block {
	var blocks []block
	for _, p := range []g1{k.Alpha, k.K[0], k.K[1], k.K[2]} {
		blocks = append(blocks, block{p.X, p.Y})
	}
	for _, q := range []g2{k.Beta, k.Gamma, k.Delta} {
		blocks = append(blocks, block{q.X.A0, q.X.A1}, block{q.Y.A0, q.Y.A1})
	}
	return blocks
}
