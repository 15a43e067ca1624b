package msm

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/internal/msm/affine"
)

func TestMultiExp(t *testing.T) { inEachGroup(t, suite.testMultiExp) }

func (f fixture[P, S]) testMultiExp(t *testing.T) {
	const n = 2*affine.BatchSize + 100 // so that one bucket alone can fill a batch
	random := rand.New(rand.NewPCG(1, 2))
	points := f.multiples(t, f.randomScalars(1, n), Options{})
	scalars := f.randomScalars(2, n)
	zero := f.scalar(big.NewInt(0))
	one := f.scalar(big.NewInt(1))
	minusOne := f.scalar(big.NewInt(-1))
	edges := f.edgeScalars()
	p := points[0]
	var minusP, infinity P
	f.negate(&minusP, &p)
	bits := append(slices.Repeat([]S{zero, one, one, minusOne}, 20), scalars[:5]...)
	awkward := []P{p, minusP, infinity, points[1]}
	options := []Options{{Threads: 1}, {Threads: 64}, {Threads: 1, Repeats: true}, {Threads: 7, Repeats: true}}

	for _, test := range []struct {
		name    string
		points  []P
		scalars []S
	}{
		{"nothing", nil, nil},
		{"one point", points[:1], scalars[:1]},
		{"nine points", points[:9], scalars[:9]},
		{"uniform", points, scalars},
		{"edge scalars", points[:len(edges)], edges},
		{"all zero", points, slices.Repeat([]S{zero}, n)},
		{"all one", points, slices.Repeat([]S{one}, n)},
		{"one scalar", points[:300], slices.Repeat(scalars[:1], 300)},
		{"some repeats", points, sample(random, n, slices.Concat(scalars[:n/2], edges))},
		{"mostly bits", points, sample(random, n, bits)},
		{"one point repeated", slices.Repeat([]P{p}, n), slices.Repeat([]S{one}, n)},
		{"all cancel", slices.Repeat([]P{p, minusP}, 50), slices.Repeat(scalars[:1], 100)},
		{"all infinite", make([]P, 100), scalars[:100]},
		{"equal, opposite and infinite", sample(random, 400, awkward), sample(random, 400, scalars[:40])},
	} {
		t.Run(test.name, func(t *testing.T) {
			want := f.gnarkSum(t, test.points, test.scalars)
			pointsBefore := slices.Clone(test.points)
			scalarsBefore := slices.Clone(test.scalars)
			// The calls run at once, to show that they share pooled memory safely.
			var calls sync.WaitGroup
			for _, opts := range options {
				calls.Go(func() {
					got, err := f.MultiExp(t.Context(), Multiples[P]{test.points}, test.scalars, opts)
					if err != nil || got != want {
						t.Errorf("with %+v: got %v, %v; want %v", opts, got, err, want)
					}
				})
			}
			calls.Wait()
			if !slices.Equal(test.points, pointsBefore) || !slices.Equal(test.scalars, scalarsBefore) {
				t.Error("the inputs changed")
			}
		})
	}

	t.Run("unequal lengths", func(t *testing.T) {
		if _, err := f.MultiExp(t.Context(), Multiples[P]{points[:2]}, scalars[:3], Options{}); err == nil {
			t.Error("no error")
		}
	})
	t.Run("canceled", func(t *testing.T) {
		// Wherever the call first notices, it must fail and spoil no later call.
		want := f.gnarkSum(t, points[:50], scalars[:50])
		for checks := 0; ; checks++ {
			ctx := &countdown{Context: t.Context(), checks: checks}
			got, err := f.MultiExp(ctx, Multiples[P]{points[:50]}, scalars[:50], Options{Threads: 1, Repeats: true})
			if err == nil && checks > 0 && got == want {
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("canceled after %d checks: got %v, %v", checks, got, err)
			}
		}
	})
}

// countdown is a context for one goroutine that ends after so many calls of Err.
type countdown struct {
	context.Context
	checks int
}

func (c *countdown) Err() error {
	c.checks--
	if c.checks < 0 {
		return context.Canceled
	}
	return nil
}

func sample[T any](random *rand.Rand, n int, from []T) []T {
	picks := make([]T, n)
	for i := range picks {
		picks[i] = from[random.IntN(len(from))]
	}
	return picks
}

func TestMultiples(t *testing.T) { inEachGroup(t, suite.testMultiples) }

func (f fixture[P, S]) testMultiples(t *testing.T) {
	scalars := slices.Concat(f.edgeScalars(), f.randomScalars(2, 30), f.randomScalars(2, 10))
	points := f.multiples(t, f.randomScalars(1, len(scalars)), Options{})
	var infinity P
	points[1] = points[0]
	points[2] = infinity
	want := f.gnarkSum(t, points, scalars)
	// With 19 rows, the last takes a single bit of the shorter scalars.
	for _, rows := range []int{1, 2, 5, 17, 19} {
		multiples := f.rows(t, points, rows)
		for _, opts := range []Options{{Threads: 1}, {Threads: 3, Repeats: true}} {
			if got, err := f.MultiExp(t.Context(), multiples, scalars, opts); err != nil || got != want {
				t.Errorf("%d rows, with %+v: got %v, %v; want %v", rows, opts, got, err, want)
			}
		}
	}
	ctx := &countdown{Context: t.Context(), checks: 2}
	if _, err := f.NewMultiples(ctx, points, 5, Options{Threads: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("canceled half way, it returned %v", err)
	}
}

// TestPlans runs on a few points the plans that only large inputs would choose.
func TestPlans(t *testing.T) { inEachGroup(t, suite.testPlans) }

func (f fixture[P, S]) testPlans(t *testing.T) {
	scalars := append(f.edgeScalars(), f.randomScalars(2, 100)...)
	points := f.multiples(t, f.randomScalars(1, len(scalars)), Options{})
	want := f.gnarkSum(t, points, scalars)
	var set termSet[P]
	if err := f.addTerms(t.Context(), &set, Multiples[P]{points}, scalars, nil, 1); err != nil {
		t.Fatal(err)
	}
	for _, width := range []int{2, 5, 11, 13, maxWidth} {
		windows := splitWindows(f.scalars.bits, ceilDiv(f.scalars.bits, width))
		for _, p := range []plan{
			{step: f.scalars.bits, windows: windows, groups: len(windows), parts: 1},
			{step: f.scalars.bits, windows: windows, groups: len(windows) / 2, parts: 3},
		} {
			if got, err := f.run(t.Context(), p, 2, set.lists...); err != nil || got != want {
				t.Errorf("width %d, %d groups, %d parts: got %v, %v; want %v", width, p.groups, p.parts, got, err, want)
			}
		}
	}
}

func TestPlanKeepsThreadsBusy(t *testing.T) {
	for _, bits := range []int{scalars377.bits, scalars761.bits} {
		for _, threads := range []int{1, 2, 3, 8, 64, 192} {
			for _, points := range []int{1 << 17, 1 << 21} {
				tasks := newPlan(bits, 1, workload{long: points, bits: int64(bits * points)}, threads).tasks()
				if capacity := ceilDiv(tasks, threads) * threads; 10*tasks < 9*capacity {
					t.Errorf("%d points of %d bits: %d tasks for %d threads", points, bits, tasks, threads)
				}
			}
		}
	}
}

func TestPlanSharesOutOnes(t *testing.T) {
	const points, threads = 1 << 21, 64
	if p := newPlan(scalars761.bits, 1, workload{short: points, bits: points}, threads); p.parts < threads/4 {
		t.Errorf("only %d of %d threads share the lowest window", p.parts, threads)
	}
}

func BenchmarkMultiExp(b *testing.B) { inEachGroup(b, suite.benchmarkMultiExp) }

func (f fixture[P, S]) benchmarkMultiExp(b *testing.B) {
	for _, size := range []struct {
		points int
		rows   []int
	}{{1000, []int{1}}, {20000, []int{1, 5, 17}}, {130000, []int{1, 4}}, {1 << 20, []int{1}}} {
		for _, rows := range size.rows {
			b.Run(fmt.Sprintf("points=%d/rows=%d", size.points, rows), func(b *testing.B) {
				scalars := f.randomScalars(2, size.points)
				points := f.rows(b, f.multiples(b, f.randomScalars(1, size.points), Options{}), rows)
				for b.Loop() {
					if _, err := f.MultiExp(b.Context(), points, scalars, Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
