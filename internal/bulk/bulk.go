// Package bulk works on many curve points whose discrete logarithms nobody knows:
// it scales them, sums them, interpolates them and tests their order.
//
// Pick a [Group]. Everything is reduced to batches of affine additions, which
// a back end does. To read the code, start at
// ladder.go, on which the other files stand. Nothing is constant-time.
package bulk

import (
	"context"
	"math/big"
	"runtime"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/msm/affine"
)

// A Group is G1 or G2 of a curve, with gnark-crypto's affine points P.
type Group[P comparable] struct {
	*Splitter
	// phi is the endomorphism (x, y) → (β·x, y) that multiplies the group by λ.
	phi func(z, p *P)
	neg func(z, p *P)
	// pace is the time of an addition, relative to the other groups'.
	pace    int64
	workers sync.Pool // of *worker[P]
}

// BLS12377G1 returns G1 of BLS12-377, which adds on a back end.
func BLS12377G1(on *backend.Backend) *Group[bls12377.G1Affine] {
	_, _, g, _ := bls12377.Generators()
	return newGroup[fp377.Element](ecc.BLS12_377, on.BLS12377.G1.NewAdder, g, 2)
}

// BLS12377G2 returns G2 of BLS12-377, which adds on a back end.
func BLS12377G2(on *backend.Backend) *Group[bls12377.G2Affine] {
	_, _, _, g := bls12377.Generators()
	return newGroup[bls12377.E2](ecc.BLS12_377, on.BLS12377.G2.NewAdder, g, 5)
}

// BW6761G1 returns G1 of BW6-761, which adds on a back end.
func BW6761G1(on *backend.Backend) *Group[bw6761.G1Affine] {
	_, _, g, _ := bw6761.Generators()
	return newGroup[fp761.Element](ecc.BW6_761, on.BW6761.G1.NewAdder, g, 6)
}

// BW6761G2 returns G2 of BW6-761, which adds on a back end.
func BW6761G2(on *backend.Backend) *Group[bw6761.G2Affine] {
	_, _, _, g := bw6761.Generators()
	return newGroup[fp761.Element](ecc.BW6_761, on.BW6761.G2.NewAdder, g, 6)
}

type coordinates[F comparable] = struct{ X, Y F }

func newGroup[F comparable, P ~coordinates[F], PF interface {
	*F
	Mul(x, y *F) *F
	Div(x, y *F) *F
}, PP interface {
	*P
	Neg(p *P) *P
	ScalarMultiplication(p *P, k *big.Int) *P
}](id ecc.ID, newAdder func() affine.Adder[P], generator P, pace int64) *Group[P] {
	splitter := newSplitter(id.ScalarField())
	// Two cube roots of unity could be β. The generator shows which goes with λ.
	from := coordinates[F](generator)
	to := coordinates[F](*PP(new(P)).ScalarMultiplication(&generator, splitter.lambda))
	beta := PF(new(F)).Div(&to.X, &from.X)

	g := &Group[P]{Splitter: splitter, pace: pace, neg: func(z, p *P) { PP(z).Neg(p) }}
	g.phi = func(z, p *P) {
		image := coordinates[F](*p)
		PF(&image.X).Mul(&image.X, beta)
		*z = P(image)
	}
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
func (g *Group[P]) Cost(f *Factor) int64 { return g.pace * int64(f.length) }

// TypicalCost returns about the work of multiplying n points by random scalars.
func (g *Group[P]) TypicalCost(n int) int64 { return g.pace * int64(g.halfLength) * int64(n) }

// A worker queues additions, and does them a batch at a time.
type worker[P comparable] struct {
	group *Group[P]
	adder affine.Adder[P]
	batch []affine.Addition[P]
	rungs []rung[P]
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
func (g *Group[P]) inBlocks(job Job, n, blockSize int, work func(w *worker[P], start, end int)) error {
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < n && job.Err() == nil; start += blockSize {
		running.Go(func() error {
			w := g.workers.Get().(*worker[P])
			defer g.workers.Put(w)
			work(w, start, min(start+blockSize, n))
			return nil
		})
	}
	_ = running.Wait() // No block fails.
	return job.Err()
}
