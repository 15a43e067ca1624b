package bulk

// blockSize is how many points are multiplied together: enough to share an inversion
// well, and few enough to stay in cache.
const blockSize = 1024

// A multiplication is the state of one point while it is multiplied by its factor.
type multiplication[P any] struct {
	product *P
	factor  *Factor
	bases   [2]P // P and φ(P)
	// Both halves of a factor have digits of ±1, so each step adds or subtracts the sum
	// or the difference of the bases.
	sum, difference P
	// halfway is the product after the first addition of a step.
	halfway P
}

// term returns the point that the i-th digits of the factor stand for, and its sign.
func (m *multiplication[P]) term(i int) (point *P, subtract bool) {
	subtract = m.factor.subtracts(0, i)
	if subtract == m.factor.subtracts(1, i) {
		return &m.sum, subtract
	}
	return &m.difference, subtract
}

// Scale multiplies each point, in place, by its factor. It calls factor from many
// goroutines.
func (g *Group[P]) Scale(job Job, points []P, factor func(i int) *Factor) error {
	return g.scale(job, len(points), func(i int) (*P, *Factor) { return &points[i], factor(i) })
}

// scale is [Group.Scale] for n points that need not lie side by side.
func (g *Group[P]) scale(job Job, n int, pair func(i int) (*P, *Factor)) error {
	return g.inBlocks(job, n, blockSize, func(w *worker[P], start, end int) {
		var cost int64
		for i := start; i < end; i++ {
			point, factor := pair(i)
			w.queueMultiplication(point, factor)
			cost += g.Cost(factor)
		}
		w.multiplyQueued()
		job.Advance(cost)
	})
}

func (w *worker[P]) queueMultiplication(point *P, factor *Factor) {
	w.queued = append(w.queued, multiplication[P]{product: point, factor: factor, bases: [2]P{*point}})
	added := &w.queued[len(w.queued)-1]
	w.group.phi(&added.bases[1], point)
}

// multiplyQueued is double-and-add for all the queued points at once. It works out 2A + T
// as (A + T) + A, because the vector adders can add distinct points but cannot double. The
// result is exact for any point on the curve.
func (w *worker[P]) multiplyQueued() {
	longest := 0
	each := func(step func(m *multiplication[P])) {
		for i := range w.queued {
			step(&w.queued[i])
		}
		w.flush()
	}
	each(func(m *multiplication[P]) {
		longest = max(longest, m.factor.length)
		w.add(&m.sum, &m.bases[0], &m.bases[1], false)
		w.add(&m.difference, &m.bases[0], &m.bases[1], true)
	})
	// Each product starts as the term of its top digits.
	each(func(m *multiplication[P]) {
		top, subtract := m.term(m.factor.length - 1)
		*m.product = *top
		if subtract {
			w.group.Neg(m.product, top)
		}
	})
	for i := longest - 2; i >= 0; i-- {
		each(func(m *multiplication[P]) {
			if i < m.factor.length-1 {
				term, subtract := m.term(i)
				w.add(&m.halfway, m.product, term, subtract)
			}
		})
		each(func(m *multiplication[P]) {
			if i < m.factor.length-1 {
				w.add(m.product, m.product, &m.halfway, false)
			}
		})
	}
	// An even half was read as one more than it is, so its base is taken off once.
	for i := range 2 {
		each(func(m *multiplication[P]) {
			if h := m.factor.halves[i]; h.magnitude.Bit(0) == 0 {
				w.add(m.product, m.product, &m.bases[i], !h.negative)
			}
		})
	}
	clear(w.queued) // A contribution's factors are its secrets.
	w.queued = w.queued[:0]
}
