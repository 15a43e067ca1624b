package solver

import (
	"iter"

	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
)

// This file reads instructions where gnark keeps them, in the encodings of its
// BlueprintGenericR1C and BlueprintGenericHint. Its own decoders copy every term.

// A sum is a linear expression. Each term is a coefficient's number and then a wire's.
type sum []uint32

const wordsPerTerm = 2

func (s sum) terms() int { return len(s) / wordsPerTerm }

func (s sum) term(i int) constraint.Term {
	return constraint.Term{CID: s[wordsPerTerm*i], VID: s[wordsPerTerm*i+1]}
}

// The sides of a constraint, which says left·right = output.
const (
	left = iota
	right
	output
)

// A constraint is its length, the number of terms on each side, and then the terms.
const (
	termCountsAt = 1
	termsAt      = 4
)

// sidesOf decodes a constraint.
func sidesOf(calldata []uint32) (sides [3]sum) {
	rest := calldata[termsAt:]
	for i := range sides {
		length := wordsPerTerm * calldata[termCountsAt+i]
		sides[i] = rest[:length]
		rest = rest[length:]
	}
	return sides
}

// A hint is its length, its ID, the number of inputs, each input after its number of
// terms, and the range of wires that it sets.
type hint []uint32

const (
	hintLengthAt = 0
	hintIDAt     = 1
	inputCountAt = 2
	inputsAt     = 3
)

func (h hint) id() solver.HintID { return solver.HintID(h[hintIDAt]) }
func (h hint) inputCount() int   { return int(h[inputCountAt]) }

func (h hint) outputs() (first, end uint32) {
	length := h[hintLengthAt]
	return h[length-2], h[length-1]
}

func (h hint) inputs() iter.Seq2[int, sum] {
	return func(yield func(int, sum) bool) {
		rest := h[inputsAt:]
		for i := range h.inputCount() {
			end := 1 + wordsPerTerm*rest[0]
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
