//go:build !purego

package affine

import (
	"math/big"
	"slices"
	"testing"

	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

// A probe reaches the product of one kernel in one field.
type probe[F comparable, PF field[F]] struct {
	p     *big.Int
	lanes int
	// chain multiplies each lane of z by that of x, count times over.
	chain  func(z, x *F, count int, scratch *uint64)
	square func(z *F, scratch *uint64)
}

type probeSuite interface {
	test(t *testing.T)
	benchmark(b *testing.B)
}

func onEachProbe[T interface{ Run(string, func(T)) bool }](t T, run func(probeSuite, T)) {
	type (
		probe377 = probe[fp377.Element, *fp377.Element]
		probe761 = probe[fp761.Element, *fp761.Element]
	)
	for _, p := range []struct {
		field string
		set   isa.Set
		probeSuite
	}{
		{"BLS12-377", isa.IFMA, probe377{fp377.Modulus(), kernelFp377IFMA.lanes, mulChain377IFMA, squareOnce377IFMA}},
		{"BLS12-377", isa.AVX2, probe377{fp377.Modulus(), kernelFp377AVX2.lanes, mulChain377AVX2, squareOnce377AVX2}},
		{"BW6-761", isa.IFMA, probe761{fp761.Modulus(), kernelFp761IFMA.lanes, mulChain761IFMA, squareOnce761IFMA}},
		{"BW6-761", isa.AVX2, probe761{fp761.Modulus(), kernelFp761AVX2.lanes, mulChain761AVX2, squareOnce761AVX2}},
	} {
		if slices.Contains(isa.Present(), p.set) {
			t.Run(p.field+"/"+string(p.set), func(t T) { run(p.probeSuite, t) })
		}
	}
}

func newScratch() *uint64 { return &make([]uint64, 1<<13)[0] }

func (p probe[F, PF]) elements(next func() *big.Int) []F {
	z := make([]F, p.lanes)
	for i := range z {
		z[i] = element[F](p.p, next)
	}
	return z
}

func TestFieldMul(t *testing.T) { onEachProbe(t, probeSuite.test) }

func (p probe[F, PF]) test(t *testing.T) {
	scratch := newScratch()
	s := newSource(p.p)
	for trial := range 4000 {
		z := p.elements(s.mixed)
		x := p.elements(s.mixed)
		count := 1 + trial%3
		got := slices.Clone(z)
		want := slices.Clone(z)
		p.chain(&got[0], &x[0], count, scratch)
		squares := slices.Clone(x)
		p.square(&squares[0], scratch)
		for i := range want {
			if *PF(new(F)).Square(&x[i]) != squares[i] {
				t.Fatalf("%v squared is not %v", x[i], squares[i])
			}
			for range count {
				PF(&want[i]).Mul(&want[i], &x[i])
			}
			if got[i] != want[i] {
				t.Fatalf("%v · %v^%d is %v, want %v", z[i], x[i], count, got[i], want[i])
			}
		}
	}
}

// BenchmarkFieldMul times multiplications that each wait for the one before.
func BenchmarkFieldMul(b *testing.B) { onEachProbe(b, probeSuite.benchmark) }

func (p probe[F, PF]) benchmark(b *testing.B) {
	scratch := newScratch()
	s := newSource(p.p)
	z := p.elements(s.uniform)
	x := p.elements(s.uniform)
	b.Run("gnark", func(b *testing.B) {
		for b.Loop() {
			PF(&z[0]).Mul(&z[0], &x[0])
		}
	})
	b.Run("ours", func(b *testing.B) {
		const count = 1000
		for b.Loop() {
			p.chain(&z[0], &x[0], count, scratch)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*count*p.lanes), "ns/op")
	})
}
