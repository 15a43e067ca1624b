package rulestest

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
)

// Tamper alters each private input in turn, and fails the test unless the circuit
// refuses every alteration. It takes each input from a witness in which it is not
// 0, and from one in which it is, where it is given such.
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
