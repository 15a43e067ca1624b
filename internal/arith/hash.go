package arith

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/poseidon2"
	"github.com/consensys/gnark/frontend"
)

// The Poseidon2 instance (eprint 2023/323): x^17 on three elements. The rounds
// are the least that give 128 bits, plus the paper's margin of two full rounds
// and 7.5% more partial ones.
const (
	spongeRate    = 2
	spongeWidth   = spongeRate + 1 // the last element is the capacity
	fullRounds    = 8
	partialRounds = 31
)

var nativePermutation = sync.OnceValue(func() *poseidon2.Permutation {
	return poseidon2.NewPermutation(spongeWidth, fullRounds, partialRounds)
})

// The capacity starts as some bytes of the tag's SHA-256, and then the number of
// inputs in four bytes. Together they are the 31 bytes that [ElementOf] takes.
const tagBytes = 27

// A Tag names one kind of hashed thing, and keeps it apart from all others.
type Tag string

// Hash returns the Poseidon2 sponge of inputs, at 275 constraints for each two.
//
// The capacity starts from the tag and the number of inputs. So hashes of different
// things are independent, and inputs cannot be extended or padded with zeros.
func (t Tag) Hash(inputs ...Value) Value {
	seed := sha256.Sum256([]byte("turnfold/" + t))
	binary.BigEndian.PutUint32(seed[tagBytes:], uint32(len(inputs)))
	state := [spongeWidth]Value{spongeRate: ElementOf(seed).Value()}
	for i, input := range inputs {
		place := i % spongeRate
		state[place] = state[place].Add(input)
		if place == spongeRate-1 || i == len(inputs)-1 {
			permute(&state)
		}
	}
	return state[0]
}

func permute(state *[spongeWidth]Value) {
	if c := circuitOf(state[:]...); c != nil {
		wires := []frontend.Variable{state[0].Variable(), state[1].Variable(), state[2].Variable()}
		must(c.permutation.Permutation(wires))
		*state = [spongeWidth]Value{c.value(wires[0]), c.value(wires[1]), c.value(wires[2])}
		return
	}
	known := []fr.Element{state[0].known, state[1].known, state[2].known}
	must(nativePermutation().Permutation(known))
	*state = [spongeWidth]Value{{known: known[0]}, {known: known[1]}, {known: known[2]}}
}

// must is for errors that only a wrong width could cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
