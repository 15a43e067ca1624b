package cluster

import (
	"fmt"
	"iter"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

const (
	// maxAdvice is as many numbers as are sure to fit Temporal's 2 MB payload.
	maxAdvice = 40_000
	// taskConstraints is about a second of one core. A workflow costs Temporal a quarter
	// of what an action's proof costs a worker, so small leaves go several to a task.
	taskConstraints = 160_000
)

// leavesPerTask returns how many leaves go to a task, given their key and a sample witness.
func leavesPerTask(key *keys.VerifyingKey, sample game.Witness) (int, error) {
	advice := max(1, len(sample.Advice))
	if advice > maxAdvice {
		return 0, fmt.Errorf("a witness of %s has %d numbers, and Temporal can carry %d",
			key.Circuit, advice, maxAdvice)
	}
	return max(1, min(taskConstraints/key.Constraints, maxAdvice/advice)), nil
}

// groups cuts witnesses into groups of at most size, and yields where each starts.
//
// A group also ends at about one state in size, picked by its digest. Cuts by position
// alone would all shift if a restart found one more leaf stored, and no task would
// match one that is already under way.
func groups(witnesses []game.Witness, size int) iter.Seq2[int, []game.Witness] {
	return func(yield func(int, []game.Witness) bool) {
		first := 0
		for i, w := range witnesses {
			end := i + 1
			isPicked := int(w.To.Bytes()[fr.Bytes-1])%size == 0
			if !isPicked && end-first < size && end < len(witnesses) {
				continue
			}
			if !yield(first, witnesses[first:end]) {
				return
			}
			first = end
		}
	}
}
