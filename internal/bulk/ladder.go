package bulk

// ladderWidth is how many points climb together: enough to share an inversion
// well, and few enough to stay in cache.
const ladderWidth = 1024

// A rung is one point's place on the ladder.
type rung[P any] struct {
	product *P
	factor  *Factor
	bases   [2]P // P and φ(P)
	// With digits of ±1 in both halves, a step adds plus or minus one of these.
	sum, difference P
	halfway         P
}

// term returns what the i-th digits of the factor stand for.
func (r *rung[P]) term(i int) (_ *P, subtract bool) {
	subtract = r.factor.subtracts(0, i)
	if subtract == r.factor.subtracts(1, i) {
		return &r.sum, subtract
	}
	return &r.difference, subtract
}

// Scale multiplies each point, in place, by its factor. It calls factor from many
// goroutines.
func (g *Group[P]) Scale(job Job, points []P, factor func(i int) *Factor) error {
	return g.scale(job, len(points), func(i int) (*P, *Factor) { return &points[i], factor(i) })
}

func (g *Group[P]) scale(job Job, n int, pair func(i int) (*P, *Factor)) error {
	return g.inBlocks(job, n, ladderWidth, func(w *worker[P], start, end int) {
		var cost int64
		for i := start; i < end; i++ {
			point, factor := pair(i)
			w.mount(point, factor)
			cost += g.Cost(factor)
		}
		w.climb()
		job.Advance(cost)
	})
}

// mount has the next climb multiply a point in place.
func (w *worker[P]) mount(point *P, factor *Factor) {
	w.rungs = append(w.rungs, rung[P]{product: point, factor: factor, bases: [2]P{*point}})
	w.group.phi(&w.rungs[len(w.rungs)-1].bases[1], point)
}

// climb is double-and-add with no doubling: 2A + T is (A + T) + A, two chords,
// which the vector adder can draw. It is exact for any point on the curve.
func (w *worker[P]) climb() {
	longest := 0
	each := func(step func(r *rung[P])) {
		for i := range w.rungs {
			step(&w.rungs[i])
		}
		w.flush()
	}
	each(func(r *rung[P]) {
		longest = max(longest, r.factor.length)
		w.add(&r.sum, &r.bases[0], &r.bases[1], false)
		w.add(&r.difference, &r.bases[0], &r.bases[1], true)
	})
	each(func(r *rung[P]) {
		top, subtract := r.term(r.factor.length - 1)
		*r.product = *top
		if subtract {
			w.group.neg(r.product, top)
		}
	})
	for i := longest - 2; i >= 0; i-- {
		each(func(r *rung[P]) {
			if i < r.factor.length-1 {
				term, subtract := r.term(i)
				w.add(&r.halfway, r.product, term, subtract)
			}
		})
		each(func(r *rung[P]) {
			if i < r.factor.length-1 {
				w.add(r.product, r.product, &r.halfway, false)
			}
		})
	}
	// An even half was read as one more than it is.
	for i := range 2 {
		each(func(r *rung[P]) {
			if h := r.factor.halves[i]; h.magnitude.Bit(0) == 0 {
				w.add(r.product, r.product, &r.bases[i], !h.negative)
			}
		})
	}
	clear(w.rungs) // A contribution's factors are its secrets.
	w.rungs = w.rungs[:0]
}
