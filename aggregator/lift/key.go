package lift

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	groth16bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"

	"github.com/turnfold/turnfold/internal/emulated"
	"github.com/turnfold/turnfold/internal/parallel"
)

const keyTag = "turnfold/lift/key"

// twistedOverAte is the k for which the lift's pairing is gnark-crypto's to the power k. Both are fixed powers
// of the Weil pairing, and a test works k out from the eigenvalues of the Frobenius map.
const twistedOverAte = "120660435347751396933429571303921163953088733434162729292872047323064692287663445" +
	"884314399761358907536928952608273"

// A Key is a verifying key on BW6-761, in the form that a lift takes.
type Key struct {
	// elements are the program's inputs, in the order of [key.values].
	elements []fp.Element
	digest   *big.Int
}

// Digest returns the lift's first public input, which the caller must not change.
func (k *Key) Digest() *big.Int { return k.digest }

// NewKey prepares a key that the caller trusts, which costs about as much as verifying a proof. The key's
// circuit must have two public inputs and no commitment.
func NewKey(vk *groth16bw6761.VerifyingKey) (*Key, error) {
	if len(vk.CommitmentKeys) != 0 || len(vk.PublicAndCommitmentCommitted) != 0 {
		return nil, errors.New("lift: the key's circuit has a commitment")
	}
	if len(vk.G1.K) != 1+Inputs {
		return nil, fmt.Errorf("lift: the key's circuit has %d public inputs, expected %d", len(vk.G1.K)-1, Inputs)
	}
	m, err := millerValues(vk)
	if err != nil {
		return nil, err
	}

	var minusDelta bw6761.G2Affine
	minusDelta.Neg(&vk.G2.Delta)
	elements := []fp.Element{minusDelta.X, minusDelta.Y}
	for _, f := range slices.Concat(m[:1], tableOf(m[1], m[2])) {
		if f.B1.IsZero() || minusDelta.Y.IsZero() {
			return nil, errors.New("lift: no honest setup makes this key, since its points cancel")
		}
		elements = append(elements, compressNatively(f)...)
	}
	return &Key{elements, emulated.Digest(keyTag, elements)}, nil
}

// millerValues returns three elements that the final exponentiation sends to e(α, β)⁻¹·e(K₀, γ)⁻¹, e(K₁, γ)⁻¹ and
// e(K₂, γ)⁻¹, in the lift's pairing.
func millerValues(vk *groth16bw6761.VerifyingKey) ([1 + Inputs]bw6761.E6, error) {
	minusK, _ := new(big.Int).SetString("-"+twistedOverAte, 10)
	var beta, gamma bw6761.G2Affine
	beta.ScalarMultiplication(&vk.G2.Beta, minusK)
	gamma.ScalarMultiplication(&vk.G2.Gamma, minusK)

	var m [1 + Inputs]bw6761.E6
	err := parallel.Each(len(m), func(i int) (err error) {
		ps := []bw6761.G1Affine{vk.G1.K[i]}
		qs := []bw6761.G2Affine{gamma}
		if i == 0 {
			ps = append(ps, vk.G1.Alpha)
			qs = append(qs, beta)
		}
		m[i], err = bw6761.MillerLoop(ps, qs)
		return err
	})
	return m, err
}

// tableOf returns the entries of [key.table]. The conjugate is the inverse, up to a factor in Fp3.
func tableOf(m1, m2 bw6761.E6) []bw6761.E6 {
	table := []bw6761.E6{m1}
	for _, factor := range []bw6761.E6{*new(bw6761.E6).Frobenius(&m1), m2, *new(bw6761.E6).Frobenius(&m2)} {
		inverse := new(bw6761.E6).Conjugate(&factor)
		var minus, plus []bw6761.E6
		for _, entry := range table {
			minus = append(minus, *new(bw6761.E6).Mul(&entry, inverse))
			plus = append(plus, *new(bw6761.E6).Mul(&entry, &factor))
		}
		table = slices.Concat(minus, plus)
	}
	return table
}
