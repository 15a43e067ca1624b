package msm

import (
	"context"
	"errors"
	"slices"
	"testing"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"

	"github.com/turnfold/turnfold/internal/msm/affine"
	"github.com/turnfold/turnfold/internal/msm/isa"
)

func TestTable(t *testing.T) { inEachGroup(t, suite.testTable) }

func (f fixture[P, S]) testTable(t *testing.T) {
	scalars := append(f.edgeScalars(), f.randomScalars(1, 20)...)
	want := f.gnarkFixedBase(&f.generator, scalars)
	// Repeats fill several batches without making gnark-crypto do the same.
	repeats := 2*affine.BatchSize/len(scalars) + 1

	for _, test := range []struct {
		name           string
		base           P
		count, repeats int
		opts           Options
		want           []P
	}{
		{"narrowest", f.generator, 0, 1, Options{}, want},
		{"several batches", f.generator, 2000, repeats, Options{Threads: 3}, want},
		{"one thread", f.generator, 300, 1, Options{Threads: 1}, want},
		{"infinite base", *new(P), 10, 1, Options{}, make([]P, len(scalars))},
		{"no scalars", f.generator, 10, 0, Options{}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			table, err := f.NewTable(t.Context(), test.base, test.count, test.opts)
			if err != nil {
				t.Fatal(err)
			}
			got, err := table.Mul(t.Context(), slices.Repeat(scalars, test.repeats))
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(got, slices.Repeat(test.want, test.repeats)) {
				t.Error("the products differ from gnark-crypto's")
			}
		})
	}

	t.Run("canceled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		table, err := f.NewTable(ctx, f.generator, 1, Options{})
		if err != nil {
			t.Fatal(err)
		}
		cancel()
		if _, err := table.Mul(ctx, scalars); !errors.Is(err, context.Canceled) {
			t.Errorf("Mul returned %v", err)
		}
		if _, err := f.NewTable(ctx, f.generator, 1, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("NewTable returned %v", err)
		}
	})
}

func TestFillMultiplesPastOneBatch(t *testing.T) {
	g := BLS12377G1(isa.Present()[0])
	row := make([]bls12377.G1Affine, 4*affine.BatchSize)
	_, _, row[0], _ = bls12377.Generators()
	fillMultiples(row, g.NewAdder(), make([]affine.Addition[bls12377.G1Affine], affine.BatchSize))
	var want bls12377.G1Affine
	for i := range row {
		want.Add(&want, &row[0])
		if row[i] != want {
			t.Fatalf("multiple %d is wrong", i+1)
		}
	}
}

// BenchmarkTable builds a table and uses it once, as a setup does.
func BenchmarkTable(b *testing.B) { inEachGroup(b, suite.benchmarkTable) }

func (f fixture[P, S]) benchmarkTable(b *testing.B) {
	scalars := f.randomScalars(1, 1<<14)
	b.Run("gnark", func(b *testing.B) {
		for b.Loop() {
			f.gnarkFixedBase(&f.generator, scalars)
		}
	})
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			f.multiples(b, scalars, Options{})
		}
	})
}
