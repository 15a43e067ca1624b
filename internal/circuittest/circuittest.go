// Package circuittest has what the tests of several circuits need to play a prover who cheats.
//
// Pass a solver's error to [WantAccepted] or [WantRefused]. For a whole circuit, call [LieInEachHint] and
// [FreeWires]. Only tests import this package.
package circuittest

import (
	"errors"
	"fmt"
	"math/big"
	"path"
	"slices"
	"strings"
	"testing"

	bls12377 "github.com/consensys/gnark/constraint/bls12-377"
	bw6761 "github.com/consensys/gnark/constraint/bw6-761"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/std/math/bits"
)

// Must returns the value, and panics on an error that only a mistake in a test can cause.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// SkipIfShort skips a test that takes more than about a second, under -short.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this takes too long for -short")
	}
}

// WantAccepted wants the circuit to have been solved.
func WantAccepted(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("refused: %v", err)
	}
}

// WantRefused wants a constraint to have failed. A hint that gives up would not stop a prover who
// brings their own.
func WantRefused(t *testing.T, err error) {
	t.Helper()
	_, onBLS12377 := errors.AsType[*bls12377.UnsatisfiedConstraintError](err)
	_, onBW6761 := errors.AsType[*bw6761.UnsatisfiedConstraintError](err)
	if !onBLS12377 && !onBW6761 {
		t.Errorf("got %v, want an unsatisfied constraint", err)
	}
}

// Override makes the solver call another function in place of a hint.
func Override(hint, with solver.Hint) solver.Option {
	return solver.OverrideHint(solver.GetHintID(hint), with)
}

// BitsPlusModulus makes gnark's hint for splitting a value into bits spell the value plus the field's modulus,
// wherever that fits. It sets the flag if it ever does, so the solver must run on one task.
func BitsPlusModulus(didFit *bool) solver.Option {
	hints := bits.GetHints()
	index := slices.IndexFunc(hints, func(h solver.Hint) bool {
		return strings.HasSuffix(solver.GetHintName(h), ".nBits")
	})
	return Override(hints[index], func(modulus *big.Int, in, out []*big.Int) error {
		spelled := in[0]
		if alias := new(big.Int).Add(in[0], modulus); alias.BitLen() <= len(out) {
			spelled = alias
			*didFit = true
		}
		for i := range out {
			out[i].SetUint64(uint64(spelled.Bit(i)))
		}
		return nil
	})
}

// A Solve solves one circuit for one honest witness.
type Solve func(options ...solver.Option) error

// LieInEachHint adds 1 to one answer at a time, and wants each lie refused. It takes up to ten outputs from
// the first, the middle and the last call of each hint. The names are the circuit's MHintsDependencies.
func LieInEachHint(t *testing.T, names map[solver.HintID]string, solve Solve, unregistered ...solver.Hint) {
	const (
		never         = -1
		outputsToTake = 10
	)
	for id, name := range names {
		honest := solver.GetRegisteredHint(id)
		for _, hint := range unregistered {
			if solver.GetHintID(hint) == id {
				honest = hint
			}
		}
		widths := Must(lie(solve, honest, never, 0))
		for _, call := range slices.Compact([]int{0, len(widths) / 2, len(widths) - 1}) {
			for output := 0; output < widths[call]; output += 1 + widths[call]/outputsToTake {
				t.Run(fmt.Sprint(path.Base(name), " call ", call, " output ", output), func(t *testing.T) {
					_, err := lie(solve, honest, call, output)
					WantRefused(t, err)
				})
			}
		}
	}
}

// lie adds 1 to one output of one call of a hint, and returns how many outputs each call had.
func lie(solve Solve, honest solver.Hint, call, output int) ([]int, error) {
	var widths []int
	liar := func(modulus *big.Int, in, out []*big.Int) error {
		if err := honest(modulus, in, out); err != nil {
			return err
		}
		if len(widths) == call {
			out[output].Add(out[output], big.NewInt(1))
		}
		widths = append(widths, len(out))
		return nil
	}
	err := solve(solver.WithNbTasks(1), Override(honest, liar))
	return widths, err
}
