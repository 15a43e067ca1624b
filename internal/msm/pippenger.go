package msm

import (
	"context"
	"iter"
	"sync"
)

// pippenger is the bucket method. For each window it puts every point into the
// bucket of its scalar's digit, then weighs each bucket by its digit. All but a
// few hundred of the additions are batched.
func (g Group[P, S]) pippenger(ctx context.Context, points Multiples[P], scalars []S, opts Options) (sum P, err error) {
	threads := opts.Workers()
	var set termSet[P]
	defer set.release()
	var isMerged []bool
	if opts.Repeats {
		var merged []mergedTerms[P, S]
		merged, isMerged, err = g.mergeRepeats(ctx, points, scalars, threads)
		if err != nil {
			return sum, err
		}
		for _, m := range merged {
			if err := g.addTerms(ctx, &set, m.points, m.scalars, nil, threads); err != nil {
				return sum, err
			}
		}
	}
	if err := g.addTerms(ctx, &set, points, scalars, isMerged, threads); err != nil {
		return sum, err
	}
	return g.run(ctx, newPlan(g.scalars.bits, len(points), set.workload, threads), threads, set.lists...)
}

// run carries out a plan, for the sum of all the lists.
func (g Group[P, S]) run(ctx context.Context, p plan, threads int, lists ...terms[P]) (sum P, err error) {
	var mu sync.Mutex
	byBit := make([][]P, p.step) // The answer is Σ 2^i·byBit[i].
	err = shareOut(ctx, threads, p.tasks(), func(tasks iter.Seq[int]) {
		b := g.idleBuckets.Get().(*buckets[P])
		defer g.idleBuckets.Put(b)
		for task := range tasks {
			s := newSweep(b, p.group(task))
			if err := s.fillFromLists(ctx, p, task, lists); err != nil {
				return // The context has ended, which shareOut reports.
			}
			s.collapse()
			mu.Lock()
			g.collect(byBit, s)
			mu.Unlock()
		}
	})
	if err != nil {
		return sum, err
	}
	return g.horner(byBit), nil
}

// collect copies the buckets of a collapsed sweep, each to the list for its power of two.
func (g Group[P, S]) collect(byBit [][]P, s sweep[P]) {
	for bit, x := range s.powersOfTwo() {
		byBit[bit] = append(byBit[bit], *x.point)
		if x.negative {
			added := &byBit[bit][len(byBit[bit])-1]
			g.negate(added, added)
		}
	}
}

// A sweep is one pass over some points for a few windows, which share batches.
type sweep[P any] struct {
	*buckets[P]
	windows []window
	stride  int // digit d of windows[w] has bucket w·stride + d
}

func newSweep[P any](b *buckets[P], windows []window) sweep[P] {
	s := sweep[P]{buckets: b, windows: windows}
	for _, w := range windows {
		s.stride = max(s.stride, w.maxDigit()+1)
	}
	b.reset(len(windows) * s.stride)
	return s
}

func (s sweep[P]) bucket(window, digit int) int { return window*s.stride + digit }

// fillFromLists fills the buckets with a task's part of every row of every list.
func (s sweep[P]) fillFromLists(ctx context.Context, p plan, task int, lists []terms[P]) error {
	for _, list := range lists {
		part := p.part(task, len(list.indices))
		indices := list.indices[part.start:part.end]
		for k, row := range list.points {
			windows := shiftWindows(s.windows, k*p.step, list.bits)
			if err := s.fill(ctx, row, indices, list.from(part.start), windows); err != nil {
				return err
			}
		}
	}
	return nil
}

const (
	// Windows take turns at blocks of this many points. They share one fetch of each point,
	// and a batch spreads over all their buckets, so few sums are displaced.
	pointsPerBlock = 128
	// pointsPerCheck is how often a sweep asks whether its context has ended.
	pointsPerCheck = 128 * pointsPerBlock
)

// fill adds the points at some indices to their digits' buckets. It reads the digits from
// windows, which are the sweep's own as a row of multiples sees them.
// It fails only if ctx ends.
func (s sweep[P]) fill(ctx context.Context, points []P, indices []int32, z integers, windows []window) error {
	var digits [pointsPerBlock]digit
	for start := 0; start < len(indices) && len(windows) > 0; start += len(digits) {
		if start%pointsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		block := indices[start:min(start+len(digits), len(indices))]
		for w, window := range windows {
			z.from(start).digits(digits[:len(block)], window)
			s.addAll(s.bucket(w, 0), digits[:len(block)], points, block)
		}
	}
	return nil
}

// collapse keeps Σ digit·bucket the same, but moves all of it into the buckets whose digit is
// a power of two. From the top down, what is in bucket 2^k + d goes to both 2^k and d.
// That is two additions a bucket, as for the usual running sum, but these are
// independent and can be batched.
func (s sweep[P]) collapse() {
	s.settle()
	for power := (s.stride - 1) / 2; power > 1; power /= 2 {
		for w := range s.windows {
			for d := 1; d < power; d++ {
				x := s.held[s.bucket(w, power+d)]
				if x.point != nil {
					x.owned = false // It has two readers now.
					s.add(s.bucket(w, power), x)
					s.add(s.bucket(w, d), x)
				}
			}
		}
		// Each d had one arrival, so one flush readies it for the next round.
		// The tree of sums in 2^k can go on beside the later rounds.
		s.flush()
	}
	s.settle()
}

// powersOfTwo yields each bucket that collapse leaves, with the power of two that it counts for.
func (s sweep[P]) powersOfTwo() iter.Seq2[int, operand[P]] {
	return func(yield func(int, operand[P]) bool) {
		for w, window := range s.windows {
			for k := range window.width {
				x := s.held[s.bucket(w, 1<<k)]
				if x.point != nil && !yield(window.offset+k, x) {
					return
				}
			}
		}
	}
}
