package bulk

import (
	"cmp"
	"slices"
)

// chunkSize bounds the points that are copied at once.
const chunkSize = 1 << 16

// A Term asks for sums[Sum] += Factor·points[Point].
type Term struct {
	Sum, Point uint32
	Factor     *Factor
}

// Accumulate adds each term to its sum: a sparse matrix times a vector of points.
// It reorders the terms.
func (g *Group[P]) Accumulate(job Job, sums, points []P, terms []Term) error {
	// Factors of one length take the same number of steps, so together they keep the batches full.
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Compare(a.Factor.length, b.Factor.length) })
	w := g.workers.Get().(*worker[P])
	defer g.workers.Put(w)
	products := make([]P, min(len(terms), chunkSize))
	for chunk := range slices.Chunk(terms, chunkSize) {
		err := g.scale(job, len(chunk), func(i int) (*P, *Factor) {
			products[i] = points[chunk[i].Point]
			return &products[i], chunk[i].Factor
		})
		if err != nil {
			return err
		}
		w.gather(sums, products[:len(chunk)], func(i int) uint32 { return chunk[i].Sum })
	}
	return nil
}

// gather adds each point to its sum, and overwrites the points. Those of one sum are added
// in pairs, round after round, so that even a very long sum fills its batches.
func (w *worker[P]) gather(sums, points []P, sumOf func(i int) uint32) {
	waiting := make([]*P, len(sums))
	round := make([]int, len(points))
	for i := range round {
		round[i] = i
	}
	for len(round) > 0 {
		next := round[:0]
		for _, i := range round {
			other := &waiting[sumOf(i)]
			if *other == nil {
				*other = &points[i]
				continue
			}
			w.add(&points[i], &points[i], *other, false)
			*other = nil
			next = append(next, i)
		}
		w.flush()
		round = next
	}
	for i, total := range waiting {
		if total != nil {
			w.add(&sums[i], &sums[i], total, false)
		}
	}
	w.flush()
}

// Differences returns a[i] − b[i] for each point of a.
func (g *Group[P]) Differences(job Job, a, b []P) ([]P, error) {
	differences := make([]P, len(a))
	err := g.inBlocks(job, len(a), chunkSize, func(w *worker[P], start, end int) {
		for i := start; i < end; i++ {
			w.add(&differences[i], &a[i], &b[i], true)
		}
		w.flush()
	})
	return differences, err
}
