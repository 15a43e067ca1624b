package sponge

import (
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	blsposeidon "github.com/consensys/gnark-crypto/ecc/bls12-377/fr/poseidon2"
	bw6fr "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	bw6poseidon "github.com/consensys/gnark-crypto/ecc/bw6-761/fr/poseidon2"
	"github.com/consensys/gnark/frontend"
)

// The round numbers are for 128-bit security with the paper's margin: two more full rounds,
// and 7.5% more partial ones, than its attacks reach. The round keys come from gnark-crypto's
// generator.
const fullRounds = 8

// A shape is an instance without its round keys.
type shape struct {
	width, partialRounds, squarings int
	// lastOfDiagonal ends the diagonal 1, 2 … width − 1. It is the least number that meets the
	// paper's condition against invariant subspaces, which a test checks.
	lastOfDiagonal int
}

var (
	bw6Shape = shape{width: 12, partialRounds: 57, squarings: 2, lastOfDiagonal: 23}
	blsShape = shape{width: 24, partialRounds: 32, squarings: 4, lastOfDiagonal: 68}

	bw6RoundKeys = sync.OnceValue(func() [][]bw6fr.Element {
		return bw6poseidon.NewParameters(bw6Shape.width, fullRounds, bw6Shape.partialRounds).RoundKeys
	})
	blsRoundKeys = sync.OnceValue(func() [][]fr.Element {
		return blsposeidon.NewParameters(blsShape.width, fullRounds, blsShape.partialRounds).RoundKeys
	})
)

// OverBW6761 returns a sponge of width 12, with the S-box x⁵, for a circuit on BW6-761.
func OverBW6761(api frontend.API, capacity frontend.Variable) *Sponge[frontend.Variable] {
	return newSponge(instance(wires{api}, bw6Shape, asVariables(bw6RoundKeys())), capacity)
}

// OverBLS12377 returns a sponge of width 24, with the S-box x¹⁷, for a circuit on BLS12-377.
func OverBLS12377(api frontend.API, capacity frontend.Variable) *Sponge[frontend.Variable] {
	return newSponge(instance(wires{api}, blsShape, asVariables(blsRoundKeys())), capacity)
}

// NativeBLS12377 is [OverBLS12377] outside a circuit.
func NativeBLS12377(capacity *big.Int) *Sponge[fr.Element] {
	return newSponge(instance(numbers{}, blsShape, blsRoundKeys()), *new(fr.Element).SetBigInt(capacity))
}

func instance[T any](a arithmetic[T], s shape, roundKeys [][]T) permutation[T] {
	p := permutation[T]{arithmetic: a, squarings: s.squarings, roundKeys: roundKeys}
	for _, entry := range s.diagonal() {
		p.diagonal = append(p.diagonal, a.Int(entry))
	}
	return p
}

func (s shape) diagonal() []int {
	var entries []int
	for entry := 1; entry < s.width; entry++ {
		entries = append(entries, entry)
	}
	return append(entries, s.lastOfDiagonal)
}

func asVariables[Element any](rounds [][]Element) [][]frontend.Variable {
	variables := make([][]frontend.Variable, len(rounds))
	for i, keys := range rounds {
		for _, key := range keys {
			variables[i] = append(variables[i], key)
		}
	}
	return variables
}

// numbers is the arithmetic of BLS12-377's scalar field.
type numbers struct{}

func (numbers) Int(n int) fr.Element { return *new(fr.Element).SetInt64(int64(n)) }

func (numbers) Add(x, y fr.Element) fr.Element { return *x.Add(&x, &y) }

func (numbers) Sum(terms ...fr.Element) fr.Element {
	var sum fr.Element
	for i := range terms {
		sum.Add(&sum, &terms[i])
	}
	return sum
}

func (numbers) Mul(x, y fr.Element) fr.Element { return *x.Mul(&x, &y) }
