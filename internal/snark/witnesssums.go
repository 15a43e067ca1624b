package snark

import "slices"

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
func (p *prover[S, G1, G2]) sumWitness(run *stages, points *bases[S, G1, G2], wires, spare []S) *witnessSums[S, G1, G2] {
	sums := new(witnessSums[S, G1, G2])
	from := new(witnessSums[S, G1, G2])
	if run.opts.Similar {
		sums.wires = slices.Clone(wires)
		if last := p.lastSums.Load(); last != nil && p.isCloserThanZero(last.wires, wires) {
			from = last
			p.fr.subAll(wires, last.wires)
		}
	}
	sums.k = p.g1.sum(from.k, combine(run, StageK, points.k, wires[p.firstInK():]))
	sums.a = p.g1.sum(from.a, combine(run, StageA, points.a, appendPresent(spare[:0], wires, *p.pk.absentA.wires)))
	sums.b = p.g2.sum(from.b, combine(run, StageB2, points.b, appendPresent(spare[:0], wires, *p.pk.absentB.wires)))
	return sums
}

// isCloserThanZero reports whether the differences from earlier are clearly less work than
// the wires themselves. They lose some of the repeats that a sum could merge.
func (p *prover[S, G1, G2]) isCloserThanZero(earlier, wires []S) bool {
	var zero S
	saved := 0
	for i, x := range wires {
		isBit := x == zero || x == p.fr.one
		switch {
		case x == earlier[i] && !isBit:
			saved++
		case isBit && earlier[i] != zero && earlier[i] != p.fr.one:
			saved--
		}
	}
	return saved > len(wires)/10
}
