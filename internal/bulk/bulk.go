// Package bulk works on many curve points whose discrete logarithms nobody knows:
// it scales them, sums them, interpolates them and tests their order.
//
// Start with [NewGroups]. Everything is reduced to batches of affine additions, which a
// back end does. To read the code, start at scale.go, which the other files use. Nothing
// is constant-time.
package bulk

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/msm/affine"
)

// A Group is G1 or G2 of a curve, with gnark-crypto's affine points P.
type Group[P comparable] struct {
	curve.Group[P]
	*Splitter
	// phi is the endomorphism that multiplies the group by the splitter's λ.
	phi     func(z, p *P)
	workers sync.Pool // of *worker[P]
}

// NewGroups returns G1 and G2 of a curve, which add on a back end.
func NewGroups[S, G1, G2 comparable](c *curve.Curve[S, G1, G2], on *backend.Backend) (*Group[G1], *Group[G2]) {
	splitter := newSplitter(c.Fr.Modulus)
	return newGroup(c.G1, splitter, c.On(on).G1.NewAdder), newGroup(c.G2, splitter, c.On(on).G2.NewAdder)
}

func newGroup[P comparable](group curve.Group[P], splitter *Splitter, newAdder func() affine.Adder[P]) *Group[P] {
	g := &Group[P]{Group: group, Splitter: splitter, phi: group.Endomorphism(splitter.lambda)}
	g.workers.New = func() any { return &worker[P]{group: g, adder: newAdder()} }
	return g
}

// A Job is long work that can be watched and stopped. Every method that takes one
// fails if its context ends, and then leaves its points half done.
type Job struct {
	context.Context
	// Advance is told of work done, in the units of [Group.Cost], from many goroutines.
	Advance func(cost int64)
}

// Cost returns the work of multiplying a point by f.
func (g *Group[P]) Cost(f *Factor) int64 { return g.AdditionTime * int64(f.length) }

// TypicalCost returns about the work of multiplying n points by random scalars.
func (g *Group[P]) TypicalCost(n int) int64 { return g.AdditionTime * int64(g.halfLength) * int64(n) }

// A worker queues additions, and does them a batch at a time.
type worker[P comparable] struct {
	group *Group[P]
	adder affine.Adder[P]
	batch []affine.Addition[P]
	// queued are the points that multiplyQueued will multiply.
	queued []multiplication[P]
}

// add queues *sum = *a ± *b. Nothing else may touch the three before a flush.
func (w *worker[P]) add(sum, a, b *P, subtract bool) {
	if len(w.batch) == affine.BatchSize {
		w.flush()
	}
	w.batch = append(w.batch, affine.Addition[P]{Sum: sum, A: a, B: b, Subtract: subtract})
}

func (w *worker[P]) flush() {
	w.adder.Add(w.batch)
	w.batch = w.batch[:0]
}

// inBlocks covers the indices below n with calls to work, on every processor.
func (g *Group[P]) inBlocks(job Job, n, size int, work func(w *worker[P], start, end int)) error {
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < n && job.Err() == nil; start += size {
		running.Go(func() error {
			w := g.workers.Get().(*worker[P])
			defer g.workers.Put(w)
			work(w, start, min(start+size, n))
			return nil
		})
	}
	_ = running.Wait() // No block fails.
	return job.Err()
}
