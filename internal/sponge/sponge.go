// Package sponge is the hash behind a circuit's challenges: a sponge over a wide Poseidon2.
//
// Call [OverBW6761] or [OverBLS12377] in a circuit, or [NativeBLS12377] outside one. gnark's
// own Poseidon2 stops at width three on these fields, where each element costs three to five
// times as much to absorb. [Compress] is the same permutation at width four, for Merkle trees.
package sponge

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/rankone"
)

// A Sponge absorbs by overwriting its rate, which is every lane but the last. It must
// absorb before it squeezes.
type Sponge[T any] struct {
	permutation permutation[T]
	state       []T
	squeezed    int
}

func newSponge[T any](p permutation[T], capacity T) *Sponge[T] {
	s := &Sponge[T]{permutation: p, state: make([]T, len(p.diagonal))}
	s.state[s.rate()] = capacity
	return s
}

func (s *Sponge[T]) rate() int { return len(s.state) - 1 }

// Absorb takes in a message. The last block is filled with zeros, so the length of each
// message must be fixed by the circuit, or else be absorbed too.
func (s *Sponge[T]) Absorb(message ...T) {
	for block := range slices.Chunk(message, s.rate()) {
		copy(s.state, block)
		for i := len(block); i < s.rate(); i++ {
			s.state[i] = s.permutation.Int(0)
		}
		s.permute()
	}
}

// Squeeze returns an element that depends on all that has been absorbed.
func (s *Sponge[T]) Squeeze() T {
	if s.squeezed == s.rate() {
		s.permute()
	}
	s.squeezed++
	return s.state[s.squeezed-1]
}

func (s *Sponge[T]) permute() {
	s.permutation.permute(s.state)
	s.squeezed = 0
}

// unusedBits is how many high bits of each element SqueezeBits leaves out. No string of the
// rest is more than 1 + 2⁻⁸ times as likely as if they were uniform.
const unusedBits = 9

// SqueezeBits returns count bits, each constrained to be 0 or 1. No bit of the sponge is used twice.
func SqueezeBits(b rankone.Builder, s *Sponge[frontend.Variable], count int) []frontend.Variable {
	// Bits that spelled an element plus the modulus would give the prover a second try.
	lastElement := new(big.Int).Sub(b.Field(), big.NewInt(1))
	usable := lastElement.BitLen() - unusedBits
	var bits []frontend.Variable
	for len(bits) < count {
		bits = append(bits, b.BitsAtMost(s.Squeeze(), lastElement)[:usable]...)
	}
	return bits[:count]
}

// Tag returns a name as a number, for a sponge's capacity: its bytes, read big-endian.
func Tag(name string) *big.Int { return new(big.Int).SetBytes([]byte(name)) }
