package fold

import (
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr/poseidon2"
)

// This file is the hash behind the challenges: a sponge over Poseidon2
// (https://eprint.iacr.org/2023/323), wide enough to absorb a slot in one
// permutation. gnark stops at width three on this field, where a slot would cost
// three times as much. Only the circuit ever computes it.

const (
	spongeWidth         = 12
	spongeRate          = spongeWidth - 1 // leaving 377 bits of capacity
	spongePartialRounds = 57
)

// A permutation holds the constants of an instance of Poseidon2 with the S-box x⁵.
type permutation struct {
	// roundKeys has a key for each lane in a full round, and one in a partial round.
	roundKeys [][]variable
	// diagonal is added to the all-ones matrix to make the partial rounds' matrix.
	diagonal lanes
}

// spongePermutation takes its round keys from gnark-crypto's generator. Its
// diagonal is the first of the form 1, 2 … 11, n that meets the paper's condition
// against invariant subspaces, which a test checks.
var spongePermutation = sync.OnceValue(func() permutation {
	p := permutation{diagonal: lanes{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 23}}
	for _, keys := range poseidon2.NewParameters(spongeWidth, fullRounds, spongePartialRounds).RoundKeys {
		p.roundKeys = append(p.roundKeys, variables(keys))
	}
	return p
})

func variables[Element any](values []Element) []variable {
	vs := make([]variable, len(values))
	for i, value := range values {
		vs[i] = value
	}
	return vs
}

type lanes [spongeWidth]variable

// A sponge absorbs by overwriting its rate. It must absorb before it squeezes.
type sponge struct {
	b        builder
	state    lanes
	squeezed int
}

func (b builder) newSponge(capacity variable) *sponge {
	return &sponge{b: b, state: lanes{spongeRate: capacity}}
}

func (s *sponge) absorb(message [spongeRate]variable) {
	copy(s.state[:], message[:])
	s.permute()
}

func (s *sponge) squeeze() variable {
	if s.squeezed == spongeRate {
		s.permute()
	}
	s.squeezed++
	return s.state[s.squeezed-1]
}

func (s *sponge) permute() {
	s.state = s.b.permute(spongePermutation(), s.state)
	s.squeezed = 0
}

func (b builder) permute(p permutation, state lanes) lanes {
	state = b.mixFull(state)
	for _, keys := range p.roundKeys {
		for i, key := range keys {
			x := b.Add(state[i], key)
			square := b.Mul(x, x)
			state[i] = b.Mul(square, square, x)
		}
		if len(keys) == spongeWidth {
			state = b.mixFull(state)
		} else {
			state = b.mixPartial(p, state)
		}
	}
	return state
}

// mixFull multiplies by the block matrix circ(2·M₄, M₄, M₄).
func (b builder) mixFull(state lanes) (mixed lanes) {
	m4 := [4][4]int{{5, 7, 1, 3}, {4, 6, 1, 1}, {1, 3, 5, 7}, {1, 1, 4, 6}}
	for i := range mixed {
		var terms lanes
		for j := range terms {
			entry := m4[i%4][j%4]
			if i/4 == j/4 {
				entry *= 2
			}
			terms[j] = b.Mul(state[j], entry)
		}
		mixed[i] = b.total(terms[:])
	}
	return mixed
}

func (b builder) mixPartial(p permutation, state lanes) lanes {
	sum := b.total(state[:])
	for i := range state {
		state[i] = b.Add(sum, b.Mul(state[i], p.diagonal[i]))
	}
	return state
}
