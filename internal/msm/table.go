package msm

import (
	"context"
	"iter"

	"github.com/turnfold/turnfold/internal/erase"
	"github.com/turnfold/turnfold/internal/msm/affine"
	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// The widths of a table's windows.
const (
	// minTableWidth is the narrowest that is tried. Its table is too small for its cost to matter.
	minTableWidth = 4
	// maxTableWidth keeps the largest table, on BW6-761, to some 130 MB.
	maxTableWidth = 16
)

// A Table multiplies one base point by many scalars. It holds every digit's
// multiple for every window, so a product is one addition for each window and
// no doublings.
type Table[P any, S comparable] struct {
	group   Group[P, S]
	opts    Options
	windows []window
	rows    [][]P // rows[w][d−1] = d·2^windows[w].offset·base
}

// NewTable precomputes multiples of base. The table is sized for about count
// scalars over all its calls, and any other number only costs time. Its calls
// run with opts. It fails only if ctx ends.
func (g Group[P, S]) NewTable(ctx context.Context, base P, count int, opts Options) (*Table[P, S], error) {
	t := &Table[P, S]{group: g, opts: opts, windows: tableWindows(g.scalars.bits, count)}
	for _, w := range t.windows {
		row := hugepage.Make[P](w.maxDigit())
		row[0] = base
		t.rows = append(t.rows, row)
		base = g.timesPowerOfTwo(base, w.width)
	}
	err := shareOut(ctx, opts.Workers(), len(t.rows), func(rows iter.Seq[int]) {
		adder := g.NewAdder()
		batch := make([]affine.Addition[P], 0, affine.BatchSize)
		for i := range rows {
			fillMultiples(t.rows[i], adder, batch)
		}
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// timesPowerOfTwo returns 2^k·p.
func (g Group[P, S]) timesPowerOfTwo(p P, k int) P {
	byBit := make([][]P, k+1)
	byBit[k] = []P{p}
	return g.horner(byBit)
}

// tableWindows returns the windows that take the fewest additions to build a
// table and multiply count scalars.
func tableWindows(bits, count int) []window {
	cost := func(width int) float64 {
		multiples := window{width: width}.maxDigit()
		return float64(ceilDiv(bits, width)) * (float64(count) + float64(multiples))
	}
	best := minTableWidth
	for width := best; width <= maxTableWidth; width++ {
		if cost(width) < cost(best) {
			best = width
		}
	}
	return splitWindows(bits, ceilDiv(bits, best))
}

// fillMultiples sets row[i] to (i+1)·row[0]. The length is a power of two.
func fillMultiples[P any](row []P, adder affine.Adder[P], batch []affine.Addition[P]) {
	for done := 1; done < len(row); done += len(batch) {
		batch = batch[:min(done, affine.BatchSize)]
		for i := range batch {
			batch[i] = affine.Addition[P]{Sum: &row[done+i], A: &row[done-1], B: &row[i]}
		}
		adder.Add(batch)
	}
}

// Mul returns scalars[i]·base for each i. It fails only if ctx ends. A setup's scalars
// are its secrets, so it leaves nothing in memory that follows from them but the result.
func (t *Table[P, S]) Mul(ctx context.Context, scalars []S) ([]P, error) {
	products := hugepage.Make[P](len(scalars))
	blocks := ceilDiv(len(scalars), affine.BatchSize)
	mulBlocks := func(tasks iter.Seq[int]) {
		adder := t.group.NewAdder()
		batch := make([]affine.Addition[P], 0, affine.BatchSize)
		words := make([]uint64, len(t.group.scalars.modulus))
		z := newIntegers(affine.BatchSize, len(words), new([]uint32))
		defer clear(words)
		defer clear(z.pieces)
		// The batch points at the multiples that the digits picked, and the adder copies those.
		defer clear(batch[:cap(batch)])
		defer adder.Forget()
		for task := range tasks {
			block := nthPart(task, blocks, len(scalars))
			for i := block.start; i < block.end; i++ {
				t.group.scalars.center(words, &scalars[i])
				z.set(i-block.start, words)
			}
			t.mulBlock(products[block.start:block.end], z, adder, batch)
		}
	}
	err := shareOut(ctx, t.opts.Workers(), blocks, func(tasks iter.Seq[int]) {
		erase.After(func() { mulBlocks(tasks) })
	})
	if err != nil {
		return nil, err
	}
	return products, nil
}

// mulBlock works out at most one batch of products, which must start as infinity.
func (t *Table[P, S]) mulBlock(products []P, z integers, adder affine.Adder[P], batch []affine.Addition[P]) {
	var started [affine.BatchSize]bool
	digits := make([]digit, len(products), affine.BatchSize)
	defer clear(digits)
	for w, row := range t.rows {
		batch = batch[:0]
		z.digits(digits, t.windows[w])
		for i, d := range digits {
			if d == 0 {
				continue
			}
			product := &products[i]
			multiple := &row[d.magnitude()-1]
			switch {
			case started[i]:
				batch = append(batch, affine.Addition[P]{Sum: product, A: product, B: multiple, Subtract: d < 0})
			case d < 0:
				t.group.negate(product, multiple)
			default:
				*product = *multiple
			}
			started[i] = true
		}
		adder.Add(batch)
	}
}
