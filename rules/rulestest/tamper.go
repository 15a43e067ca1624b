package rulestest

import (
	"fmt"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/consensys/gnark/constraint/solver"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
)

// Tamper alters each private input in turn, and fails the test unless the circuit
// refuses every alteration. It takes each input from a witness in which it is not
// 0, and from one in which it is, where it is given such. It also lies about each division.
func (c Circuit) Tamper(witnesses ...game.Witness) {
	c.t.Helper()
	one := arith.Const(1).Value()
	for i := range witnesses[0].Advice {
		samples := samplesOfInput(witnesses, i)
		for _, honest := range samples {
			c.expectRefusal(honest, i, "plus 1", honest.Advice[i].Value.Value().Add(one))
		}
		c.tamperWithRange(samples[0], i)
	}
	c.tamperWithDivisions(witnesses[len(witnesses)/2])
}

// tamperWithDivisions answers one division at a time with a quotient that is one out, and the
// remainder that makes up for it.
func (c Circuit) tamperWithDivisions(honest game.Witness) {
	c.t.Helper()
	for target := int64(1); ; target++ {
		for _, offset := range []int64{-1, 1} {
			var divisions atomic.Int64
			lie := func(field *big.Int, operands, results []*big.Int) error {
				err := arith.DivisionHint(field, operands, results)
				if divisions.Add(1) == target {
					shift := big.NewInt(offset)
					results[0].Add(results[0], shift)
					results[1].Sub(results[1], shift.Mul(shift, operands[1]))
				}
				return err
			}
			isAccepted := c.solves(honest, ignoreTo, solver.OverrideHint(solver.GetHintID(arith.DivisionHint), lie))
			if divisions.Load() < target {
				return // the circuit has no more
			}
			if isAccepted {
				c.t.Errorf("the circuit accepts a quotient that is out by %d", offset)
			}
		}
	}
}

// samplesOfInput returns a witness in which input i is not 0, and one in which it is,
// or whichever of those there is.
func samplesOfInput(witnesses []game.Witness, i int) []game.Witness {
	// Start at another witness for each input, to meet more kinds of action.
	start := i % len(witnesses)
	rotated := slices.Concat(witnesses[start:], witnesses[:start])

	isZero := func(w game.Witness) bool { return w.Advice[i].Value == game.Digest{} }
	isNotZero := func(w game.Witness) bool { return !isZero(w) }
	var samples []game.Witness
	for _, suits := range []func(game.Witness) bool{isNotZero, isZero} {
		if at := slices.IndexFunc(rotated, suits); at >= 0 {
			samples = append(samples, rotated[at])
		}
	}
	return samples
}

// tamperWithRange takes input i just past each end of its range, if it has one.
func (c Circuit) tamperWithRange(honest game.Witness, i int) {
	c.t.Helper()
	advice := honest.Advice[i]
	if advice.Bits == 0 {
		return
	}
	one := arith.Const(1).Value()
	limit := arith.Shift(one, advice.Bits)
	c.expectRefusal(honest, i, "as −1, which is r − 1", arith.Const(-1).Value())
	c.expectRefusal(honest, i, fmt.Sprintf("as 2^%d", advice.Bits), limit)
	if i+1 < len(honest.Advice) {
		// Packed side by side, these two would leave their word as it was.
		raised := advice.Value.Value().Add(limit)
		lowered := honest.Advice[i+1].Value.Value().Sub(one)
		c.expectRefusal(honest, i, "with a carry from its neighbour", raised, lowered)
	}
}

// expectRefusal puts values in place of the inputs from i on, and fails the test if
// the circuit accepts that.
func (c Circuit) expectRefusal(honest game.Witness, i int, how string, values ...arith.Value) {
	c.t.Helper()
	altered := honest
	altered.Advice = slices.Clone(honest.Advice)
	for j, v := range values {
		altered.Advice[i+j].Value = v.Element()
	}
	if !c.Refuses(altered) {
		c.t.Errorf("the circuit accepts %s %s", honest.Advice[i].Name, how)
	}
}
