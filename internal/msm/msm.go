// Package msm multiplies many curve points by many scalars on the processor, which is
// nearly all the work of making Groth16 proofs and keys.
//
// Pick a [Group], then call [Group.MultiExp] to prove or [Group.NewTable] to
// set up. Points and scalars are gnark-crypto's own types, and are only read.
// Everything is safe for concurrent use. Nothing is constant-time.
//
// Both calls reduce their work to batches of affine additions. Package affine does those, and
// is all that differs between instruction sets. To read the code, start at table.go, the
// simpler of the two, and go on to pippenger.go.
package msm

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"

	"github.com/turnfold/turnfold/internal/msm/affine"
	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// Options say how one call may use the processor. The zero value uses all of it.
type Options struct {
	// Threads is the most goroutines that work at once; zero means GOMAXPROCS.
	Threads int
	// Repeats says that many scalars are likely to be equal, as in a witness.
	Repeats bool
}

// Workers returns Threads with its default filled in.
func (o Options) Workers() int {
	if o.Threads > 0 {
		return o.Threads
	}
	return runtime.GOMAXPROCS(0)
}

// Multiples are some points, in the first row, and in each further row the row before it
// times 2^step. The step is the length of a scalar divided by the number of rows, rounded up.
//
// With more rows, each takes a shorter piece of the scalars, and all share their buckets.
// That allows wider windows, and so fewer additions.
type Multiples[P any] [][]P

// step returns the bits of a scalar that each of so many rows takes.
func (f *scalarField[S]) step(rows int) int { return ceilDiv(f.bits, rows) }

// NewMultiples returns so many rows, of which the first is points itself. Each further
// row costs about as much as two calls of MultiExp. It fails only if ctx ends.
func (g Group[P, S]) NewMultiples(ctx context.Context, points []P, rows int, opts Options) (Multiples[P], error) {
	m := Multiples[P]{points}
	for len(m) < rows {
		m = append(m, hugepage.Make[P](len(points)))
	}
	blocks := ceilDiv(len(points), affine.BatchSize)
	err := shareOut(ctx, opts.Workers(), blocks, func(tasks iter.Seq[int]) {
		adder := g.NewAdder()
		for task := range tasks {
			block := nthPart(task, blocks, len(points))
			for k := 1; k < rows && ctx.Err() == nil; k++ {
				row := m[k][block.start:block.end]
				copy(row, m[k-1][block.start:block.end])
				adder.Double(row, g.scalars.step(rows))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// MultiExp returns the sum of scalars[i]·points[0][i]. Points may repeat or be
// infinite. It fails only if the lengths differ or ctx ends.
func (g Group[P, S]) MultiExp(ctx context.Context, points Multiples[P], scalars []S, opts Options) (sum P, err error) {
	if i := slices.IndexFunc(points, func(row []P) bool { return len(row) != len(scalars) }); i >= 0 {
		return sum, fmt.Errorf("msm: got %d scalars for %d points", len(scalars), len(points[i]))
	}
	if err := ctx.Err(); err != nil {
		return sum, err
	}
	return g.pippenger(ctx, points, scalars, opts)
}
