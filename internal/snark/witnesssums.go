package snark

import (
	"slices"

	"github.com/turnfold/turnfold/internal/curve"
)

// witnessSums are the three sums over a witness, with the points K, A and B.
type witnessSums[S, G1, G2 any] struct {
	wires []S
	k, a  G1
	b     G2
}

// sumWitness returns the sums over some wires. It may overwrite the wires and spare.
//
// The sums are linear. So if those of a similar witness are known, only the differences
// need be multiplied, and a wire that has not changed costs nothing. From one action to
// the next, that is the players' keys, and most of the board and of the branches not taken.
func (p *prover[S, G1, G2]) sumWitness(
	run *stages, points *bases[S, G1, G2], wires, spare []S,
) *witnessSums[S, G1, G2] {
	sums := new(witnessSums[S, G1, G2])
	from := new(witnessSums[S, G1, G2])
	if run.opts.Similar {
		sums.wires = slices.Clone(wires)
		if last := p.lastSums.Load(); last != nil && p.isCloserThanZero(last.wires, wires) {
			from = last
			p.Fr.SubAll(wires, last.wires)
		}
	}
	inK := wires[p.firstInK():]
	sums.k = p.G1.Sum(from.k, multiExp(run, StageK, points.k, inK))
	inA := curve.AppendPresent(spare[:0], wires, p.pk.AbsentA.Wires())
	sums.a = p.G1.Sum(from.a, multiExp(run, StageA, points.a, inA))
	inB := curve.AppendPresent(spare[:0], wires, p.pk.AbsentB.Wires())
	sums.b = p.G2.Sum(from.b, multiExp(run, StageB2, points.b, inB))
	return sums
}

// Differences lose some of the repeats that a sum could merge, so they are used only if
// they save the work of more than one wire in this many.
const wiresPerSaving = 10

// isCloserThanZero reports whether the differences from earlier are clearly less work than
// the wires themselves. Wires that are 0 or 1 cost almost nothing.
func (p *prover[S, G1, G2]) isCloserThanZero(earlier, wires []S) bool {
	var zero S
	one := p.Fr.One
	saved := 0
	for i, x := range wires {
		isBit := x == zero || x == one
		switch {
		case x == earlier[i] && !isBit:
			saved++
		case isBit && earlier[i] != zero && earlier[i] != one:
			saved--
		}
	}
	return saved > len(wires)/wiresPerSaving
}
