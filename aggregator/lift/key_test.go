package lift

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr/pedersen"
)

// alteredKey returns a changed copy of our key.
func alteredKey(alter func(*verifyingKey)) *verifyingKey {
	vk := *ours().vk
	vk.G1.K = slices.Clone(vk.G1.K)
	alter(&vk)
	return &vk
}

// Stored proofs verify only while these values stay the same. The digest is of Miller values, which a new version
// of gnark-crypto may scale differently and still be right.
func TestPublicInputsArePinned(t *testing.T) {
	var vk verifyingKey
	vk.G1.Alpha = g1Times(big.NewInt(2))
	vk.G2.Beta = g2Times(big.NewInt(3))
	vk.G2.Gamma = g2Times(big.NewInt(5))
	vk.G2.Delta = g2Times(big.NewInt(7))
	vk.G1.K = []affine{g1Times(big.NewInt(11)), g1Times(big.NewInt(13)), g1Times(big.NewInt(17))}

	got := PublicInputs(must(NewKey(&vk)), []*big.Int{new(big.Int), modR(big.NewInt(-1))})
	for i, want := range []string{
		"424f56eaa47f58f96321ff18e94dec7742d4a9c9a5b4b0cb2f375859b88cb55",
		"15fcd88bee825200170b5d44300000002c58400000000000",
		"15fcd88bee825200170b5d442fffffffe9d3dfffffffffff",
		"1bf9b117dd04a4002e16ba8860000000162c1fffffffffff",
		"a032774117dadffe8f4a2bbcfffffffd3a7bfffffffffff",
	} {
		if hex := fmt.Sprintf("%x", got[i]); hex != want {
			t.Errorf("input %d is %s, want %s", i, hex, want)
		}
	}
}

func TestBadKeysAreRefused(t *testing.T) {
	const cancel = "its points cancel"
	for name, c := range map[string]struct {
		want  string
		alter func(*verifyingKey)
	}{
		"one input":    {"has 1 public inputs", func(vk *verifyingKey) { vk.G1.K = vk.G1.K[:2] }},
		"three inputs": {"has 3 public inputs", func(vk *verifyingKey) { vk.G1.K = append(vk.G1.K, vk.G1.Alpha) }},
		"a commitment's key": {"has a commitment", func(vk *verifyingKey) {
			vk.CommitmentKeys = make([]pedersen.VerifyingKey, 1)
		}},
		"committed wires": {"has a commitment", func(vk *verifyingKey) {
			vk.PublicAndCommitmentCommitted = [][]int{{1}}
		}},
		"δ infinite": {cancel, func(vk *verifyingKey) { vk.G2.Delta.SetInfinity() }},
		"γ infinite": {cancel, func(vk *verifyingKey) { vk.G2.Gamma.SetInfinity() }},
		"K₁ is K₂":   {cancel, func(vk *verifyingKey) { vk.G1.K[2] = vk.G1.K[1] }},
		"K₁ is −K₂":  {cancel, func(vk *verifyingKey) { vk.G1.K[2] = opposite(vk.G1.K[1]) }},
		"m₀ is 1": {cancel, func(vk *verifyingKey) {
			vk.G2.Beta = vk.G2.Gamma
			vk.G1.Alpha = opposite(vk.G1.K[0])
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := NewKey(alteredKey(c.alter)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
