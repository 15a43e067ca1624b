package sponge

import (
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/poseidon2"
	"github.com/consensys/gnark/frontend"
)

// This file is the compression function of the Poseidon2 paper, which it gives for Merkle
// trees: the first element of P(x) + x. Adding x keeps anyone from running P backwards.

// CompressionWidth is how many elements [Compress] takes.
const CompressionWidth = 4

// compressionShape has the S-box x¹⁷ and the paper's rounds for 128 bits. Statistical
// attacks reach 6 full rounds. Interpolation, the strongest algebraic attack here, needs
// 1 + ⌈128 / log₂ 17⌉ + ⌈log₁₇ 4⌉ = 34 rounds in all, so 28 partial ones. The paper's
// margin makes those 8 and 31, as they are at width three. M₄ is an MDS matrix.
var compressionShape = shape{width: CompressionWidth, partialRounds: 31, squarings: 4, lastOfDiagonal: 5}

var compressionKeys = sync.OnceValue(func() [][]fr.Element {
	return poseidon2.NewParameters(compressionShape.width, fullRounds, compressionShape.partialRounds).RoundKeys
})

var nativeCompression = sync.OnceValue(func() permutation[fr.Element] {
	return instance(numbers{}, compressionShape, compressionKeys())
})

// Compress hashes four elements to one in a circuit on BLS12-377, for 315 constraints.
func Compress(api frontend.API, inputs [CompressionWidth]frontend.Variable) frontend.Variable {
	return instance(wires{api}, compressionShape, asVariables(compressionKeys())).compress(inputs)
}

// NativeCompress is [Compress] outside a circuit.
func NativeCompress(inputs [CompressionWidth]fr.Element) fr.Element {
	return nativeCompression().compress(inputs)
}

func (p permutation[T]) compress(inputs [CompressionWidth]T) T {
	state := inputs
	p.permute(state[:])
	return p.Add(state[0], inputs[0])
}
