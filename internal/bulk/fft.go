package bulk

import "github.com/consensys/gnark-crypto/utils"

// FFT replaces n points Pᵢ by the sums Σ ωⁱʲ·Pᵢ, given the first n/2 powers of a
// primitive n-th root of unity ω. It is decimation in frequency, a stage at a time.
func (g *Group[P]) FFT(job Job, points []P, twiddles []*Factor) error {
	pairs := len(points) / 2
	for gap := pairs; gap >= 1; gap /= 2 {
		// Each pair is two points that lie gap apart. upper returns the index of the second.
		upper := func(pair int) int { return pair/gap*2*gap + gap + pair%gap }
		// A block is a single batch, which reads both operands before it writes either.
		err := g.inBlocks(job, pairs, blockSize, func(w *worker[P], start, end int) {
			for pair := start; pair < end; pair++ {
				a := &points[upper(pair)-gap]
				b := &points[upper(pair)]
				w.add(a, a, b, false)
				w.add(b, a, b, true)
			}
			w.flush()
		})
		if err != nil {
			return err
		}
		// Each run of pairs starts with the twiddle 1, which is passed over.
		err = g.scale(job, pairs/gap*(gap-1), func(i int) (*P, *Factor) {
			run := i / (gap - 1)
			j := 1 + i%(gap-1)
			return &points[upper(run*gap+j)], twiddles[j*(pairs/gap)]
		})
		if err != nil {
			return err
		}
	}
	utils.BitReverse(points)
	return nil
}

// FFTCost returns about the work of an FFT of n points.
func (g *Group[P]) FFTCost(n int) (cost int64) {
	for gap := n / 2; gap >= 1; gap /= 2 {
		cost += g.TypicalCost(n / 2 / gap * (gap - 1))
	}
	return cost
}
