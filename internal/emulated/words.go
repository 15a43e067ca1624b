package emulated

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/sponge"
)

// This file packs bits into words, which are elements of the circuit's field, and hashes those.

// A bitString has one bit in each byte, lowest first.
type bitString []byte

func (s *bitString) append(number *big.Int, width int) {
	for i := range width {
		*s = append(*s, byte(number.Bit(i)))
	}
}

func (s bitString) words() []*big.Int {
	var words []*big.Int
	for some := range slices.Chunk(s, wordBits) {
		var bytes [fr.Bytes]byte
		for i, bit := range some {
			bytes[len(bytes)-1-i/8] |= bit << (i % 8)
		}
		words = append(words, new(big.Int).SetBytes(bytes[:]))
	}
	return words
}

func (s bitString) limbs() []uint64 {
	limbs := make([]uint64, (len(s)+limbBits-1)/limbBits)
	for i, bit := range s {
		limbs[i/limbBits] |= uint64(bit) << (i % limbBits)
	}
	return limbs
}

// wordsOf packs bits that are already constrained. That takes no constraint.
func wordsOf(api frontend.API, all []frontend.Variable) []frontend.Variable {
	var words []frontend.Variable
	for some := range slices.Chunk(all, wordBits) {
		words = append(words, numberOf(api, some))
	}
	return words
}

func numberOf(api frontend.API, bits []frontend.Variable) frontend.Variable {
	terms := make([]frontend.Variable, len(bits))
	for i, bit := range bits {
		terms[i] = api.Mul(bit, powerOfTwo(i))
	}
	return api.Add(0, 0, terms...)
}

// Digest hashes a fixed number of elements under a tag, as [Witness.Digest] does in a circuit.
func Digest(tag string, elements []fp.Element) *big.Int {
	var all bitString
	for _, x := range elements {
		all.append(x.BigInt(new(big.Int)), fp.Bits)
	}
	var message []fr.Element
	for _, word := range all.words() {
		message = append(message, *new(fr.Element).SetBigInt(word))
	}
	hash := sponge.NativeBLS12377(sponge.Tag(tag))
	hash.Absorb(message...)
	digest := hash.Squeeze()
	return digest.BigInt(new(big.Int))
}

// A Witness is the bits of a program's chosen values, in a circuit that has checked them.
// It lets that circuit tie the program's inputs to its own public inputs.
type Witness struct {
	api  frontend.API
	bits []frontend.Variable
}

func (w Witness) bitsOf(input Value) []frontend.Variable {
	n := input.node()
	if n.operation != chosen {
		panic("emulated: a computed value has no bits")
	}
	return w.bits[n.firstBit:][:n.width]
}

// Digest hashes the bits of some inputs. It matches the function [Digest] only if each is below p.
func (w Witness) Digest(tag string, inputs []Value) frontend.Variable {
	var all []frontend.Variable
	for _, input := range inputs {
		all = append(all, w.bitsOf(input)...)
	}
	hash := sponge.OverBLS12377(w.api, sponge.Tag(tag))
	hash.Absorb(wordsOf(w.api, all)...)
	return hash.Squeeze()
}

// Number returns the number whose bits, lowest first, are up to 252 input flags.
func (w Witness) Number(flags []Flag) frontend.Variable {
	if len(flags) > wordBits {
		panic("emulated: the flags would wrap around the circuit's field")
	}
	var all []frontend.Variable
	for _, flag := range flags {
		all = append(all, w.bitsOf(flag.Value)...)
	}
	return numberOf(w.api, all)
}
