package solver

import (
	"iter"

	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
)

// This file reads instructions where gnark keeps them, in the encodings of its
// BlueprintGenericR1C and BlueprintGenericHint. Its own decoders copy every term.

// A sum is a linear expression: pairs of a coefficient's number and a wire's.
type sum []uint32

func (s sum) terms() int { return len(s) / 2 }

func (s sum) term(i int) constraint.Term { return constraint.Term{CID: s[2*i], VID: s[2*i+1]} }

// The sides of a constraint, which says left·right = output.
const (
	left = iota
	right
	output
)

// sidesOf decodes a constraint: its length, the three numbers of terms, and the terms.
func sidesOf(calldata []uint32) (sides [3]sum) {
	rest := calldata[4:]
	for i := range sides {
		length := 2 * calldata[1+i]
		sides[i] = rest[:length]
		rest = rest[length:]
	}
	return sides
}

// A hint is its length, its ID, the number of inputs, each input after its number of
// terms, and the range of wires that it sets.
type hint []uint32

func (h hint) id() solver.HintID { return solver.HintID(h[1]) }
func (h hint) inputCount() int   { return int(h[2]) }

func (h hint) outputs() (first, end uint32) { return h[h[0]-2], h[h[0]-1] }

func (h hint) inputs() iter.Seq2[int, sum] {
	return func(yield func(int, sum) bool) {
		rest := h[3:]
		for i := range h.inputCount() {
			end := 1 + 2*rest[0]
			if !yield(i, sum(rest[1:end])) {
				return
			}
			rest = rest[end:]
		}
	}
}

func calldataOf(sys *constraint.System, instruction uint32) []uint32 {
	return sys.CallData[sys.Instructions[instruction].StartCallData:]
}
