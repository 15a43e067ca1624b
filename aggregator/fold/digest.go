package fold

import (
	"math/big"
	"sync"

	outer "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr/poseidon2"

	"github.com/turnfold/turnfold/internal/sponge"
)

// This file is the hash behind the public inputs, in the circuit and out of
// it. It is a Merkle–Damgård chain over Poseidon2 of width three in compression
// mode (https://eprint.iacr.org/2023/323). The first block holds a tag and the
// number of blocks to come, so no message is a prefix of another.

// A tag names a kind of hashed thing.
type tag string

const (
	keyTag       tag = "turnfold/fold/key"
	spansTag     tag = "turnfold/fold/spans"
	challengeTag tag = "turnfold/fold/challenge"

	joinKeysTag      tag = "turnfold/join/keys"
	runTag           tag = "turnfold/join/run"
	partsTag         tag = "turnfold/join/parts"
	joinChallengeTag tag = "turnfold/join/challenge"

	seasonKeysTag tag = "turnfold/season/keys"
	seasonTag     tag = "turnfold/season/content"
)

// The round numbers are for 128-bit security with the paper's margin: two more
// full rounds, and 7.5% more partial ones, than its attacks reach.
const (
	fullRounds          = 8
	digestWidth         = 3
	digestPartialRounds = 56
)

// A block is what one compression absorbs.
type block [digestWidth - 1]variable

func header(t tag, blocks variable) block {
	return block{sponge.Tag(string(t)), blocks}
}

func (b builder) digest(t tag, blocks []block) variable {
	h := b.compress(0, header(t, len(blocks)))
	for _, m := range blocks {
		h = b.compress(h, m)
	}
	return h
}

func (b builder) compress(h variable, m block) variable {
	state := []variable{h, m[0], m[1]}
	check(b.digestPermutation.Permutation(state))
	return b.Add(state[0], h)
}

var nativePermutation = sync.OnceValue(func() *poseidon2.Permutation {
	return poseidon2.NewPermutation(digestWidth, fullRounds, digestPartialRounds)
})

// nativeDigest is [builder.digest] for blocks that hold values instead of wires.
func nativeDigest(t tag, blocks []block) *big.Int {
	return nativeChain(t, blocks)[len(blocks)]
}

// nativeChain returns the chaining value after the header, and after each block. The last is the digest.
func nativeChain(t tag, blocks []block) []*big.Int {
	var chain []*big.Int
	var h outer.Element
	for _, m := range append([]block{header(t, len(blocks))}, blocks...) {
		state := []outer.Element{h, valueOf(m[0]), valueOf(m[1])}
		check(nativePermutation().Permutation(state))
		h.Add(&h, &state[0])
		chain = append(chain, h.BigInt(new(big.Int)))
	}
	return chain
}

func valueOf(v variable) (value outer.Element) {
	_, err := value.SetInterface(v)
	check(err)
	return value
}
