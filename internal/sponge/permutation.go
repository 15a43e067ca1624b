package sponge

import "github.com/consensys/gnark/frontend"

// This file is Poseidon2 (https://eprint.iacr.org/2023/323) for widths that are multiples
// of four. It is written once, for wires and for numbers.

// An arithmetic computes in a field whose elements are of type T.
type arithmetic[T any] interface {
	Int(n int) T
	Add(x, y T) T
	Sum(terms ...T) T
	Mul(x, y T) T
}

// wires is the arithmetic of a circuit.
type wires struct{ API frontend.API }

func (wires) Int(n int) frontend.Variable { return n }

func (w wires) Add(x, y frontend.Variable) frontend.Variable { return w.Sum(x, y) }

// Sum makes one pass over the terms.
func (w wires) Sum(terms ...frontend.Variable) frontend.Variable { return w.API.Add(0, 0, terms...) }

func (w wires) Mul(x, y frontend.Variable) frontend.Variable { return w.API.Mul(x, y) }

// A permutation is one instance of Poseidon2.
type permutation[T any] struct {
	arithmetic[T]
	// squarings gives the S-box, which raises to the power 2^squarings + 1.
	squarings int
	// roundKeys has a key for each lane in a full round, and one key in a partial round.
	roundKeys [][]T
	// diagonal is added to the all-ones matrix to make the partial rounds' matrix.
	diagonal []T
}

func (p permutation[T]) permute(state []T) {
	p.mixFull(state)
	for _, keys := range p.roundKeys {
		for i, key := range keys {
			state[i] = p.sBox(p.Add(state[i], key))
		}
		if len(keys) == len(state) {
			p.mixFull(state)
		} else {
			p.mixPartial(state)
		}
	}
}

func (p permutation[T]) sBox(x T) T {
	power := x
	for range p.squarings {
		power = p.Mul(power, power)
	}
	return p.Mul(power, x)
}

const blockSize = 4

// m4 is the paper's matrix M₄.
var m4 = [blockSize][blockSize]int{{5, 7, 1, 3}, {4, 6, 1, 1}, {1, 3, 5, 7}, {1, 1, 4, 6}}

// mixFull multiplies by the block matrix circ(2·M₄, M₄ … M₄). That is M₄ on each block,
// plus the sum of all the blocks. For a state of one block, the paper has M₄ alone.
func (p permutation[T]) mixFull(state []T) {
	mixed := make([]T, len(state))
	var terms [blockSize]T
	for i := range state {
		row := i % blockSize
		block := state[i-row:]
		for j, entry := range m4[row] {
			terms[j] = p.Mul(block[j], p.Int(entry))
		}
		mixed[i] = p.Sum(terms[:]...)
	}
	if len(state) == blockSize {
		copy(state, mixed)
		return
	}
	for row := range blockSize {
		var column []T
		for i := row; i < len(state); i += blockSize {
			column = append(column, mixed[i])
		}
		sum := p.Sum(column...)
		for i := row; i < len(state); i += blockSize {
			state[i] = p.Add(mixed[i], sum)
		}
	}
}

func (p permutation[T]) mixPartial(state []T) {
	sum := p.Sum(state...)
	for i := range state {
		state[i] = p.Add(sum, p.Mul(state[i], p.diagonal[i]))
	}
}
