package ntt

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fft377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	fft761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr/fft"
	"github.com/consensys/gnark-crypto/utils"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

type testScalar[S any] interface {
	scalar[S]
	Add(x, y *S) *S
	Neg(x *S) *S
	SetBytes(data []byte) *S
}

// A fixture is a domain, with the constants that define its points.
type fixture[S comparable, PS testScalar[S]] struct {
	Domain[S]
	gnark        Domain[S]
	omega, shift S
	// least is held as the integer 1, so its negation is held as p − 1.
	least S
}

type suite interface {
	matchesGnark(t *testing.T)
	matchesHorner(t *testing.T)
	refusesWrongLength(t *testing.T)
	benchmark(b *testing.B)
}

func onDomains[T interface{ Run(string, func(T)) bool }](t T, run func(suite, T), logSizes ...int) {
	for _, log := range logSizes {
		for _, set := range isa.Present() {
			n := 1 << log
			t.Run(fmt.Sprint("BLS12-377/2^", log, "/", set), func(t T) {
				d := fft377.NewDomain(uint64(n), fft377.WithoutPrecompute())
				run(fixture[fr377.Element, *fr377.Element]{
					BLS12377(n, set), BLS12377(n, isa.Portable), d.Generator, d.FrMultiplicativeGen, fr377.Element{1},
				}, t)
			})
			t.Run(fmt.Sprint("BW6-761/2^", log, "/", set), func(t T) {
				d := fft761.NewDomain(uint64(n), fft761.WithoutPrecompute())
				run(fixture[fr761.Element, *fr761.Element]{
					BW6761(n, set), BW6761(n, isa.Portable), d.Generator, d.FrMultiplicativeGen, fr761.Element{1},
				}, t)
			})
		}
	}
}

func (f fixture[S, PS]) uniform() []S {
	random := rand.NewChaCha8([32]byte{1})
	var seed [64]byte
	_, _ = random.Read(seed[:]) // It never fails.
	p := make([]S, f.n)
	x := PS(new(S)).SetBytes(seed[:])
	for i := range p {
		PS(x).Mul(x, x)
		PS(x).Add(x, &f.shift)
		p[i] = *x
	}
	return p
}

func TestMatchesGnark(t *testing.T) {
	onDomains(t, suite.matchesGnark, 0, 1, 3, 4, 5, 6, 7, 10)
	if !testing.Short() {
		onDomains(t, suite.matchesGnark, 15)
	}
}

func (f fixture[S, PS]) matchesGnark(t *testing.T) {
	greatest := *PS(new(S)).Neg(&f.least)
	edges := make([]S, f.n)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range edges {
		edges[i] = []S{edges[i], f.least, greatest}[random.IntN(3)]
	}
	type transform = func([]S, Points, int)
	for name, input := range map[string][]S{
		"uniform": f.uniform(), "edges": edges, "zero": make([]S, f.n), "greatest": slices.Repeat([]S{greatest}, f.n),
	} {
		for _, at := range []Points{OnDomain, OnCoset} {
			// The way back has the awkward values as its outputs.
			for direction, steps := range []struct{ there, back, gnarks transform }{
				{f.Interpolate, f.Evaluate, f.gnark.Interpolate},
				{f.Evaluate, f.Interpolate, f.gnark.Evaluate},
			} {
				got := slices.Clone(input)
				want := slices.Clone(input)
				steps.there(got, at, 3)
				steps.gnarks(want, at, 1)
				if !slices.Equal(got, want) {
					t.Errorf("%s, coset %v, direction %d: differs from gnark-crypto", name, at, direction)
				}
				steps.back(got, at, 1)
				if !slices.Equal(got, input) {
					t.Errorf("%s, coset %v, direction %d: the way back ends elsewhere", name, at, direction)
				}
			}
		}
	}
}

// TestMatchesHorner pins the orders and the points to the definition.
func TestMatchesHorner(t *testing.T) { onDomains(t, suite.matchesHorner, 3, 7) }

func (f fixture[S, PS]) matchesHorner(t *testing.T) {
	coefficients := f.uniform()
	for _, at := range []Points{OnDomain, OnCoset} {
		values := slices.Clone(coefficients)
		utils.BitReverse(values)
		f.Evaluate(values, at, 2)
		for i, got := range values {
			var x, want S
			PS(&x).Exp(f.omega, big.NewInt(int64(i)))
			if at == OnCoset {
				PS(&x).Mul(&x, &f.shift)
			}
			for _, c := range slices.Backward(coefficients) {
				PS(&want).Mul(&want, &x)
				PS(&want).Add(&want, &c)
			}
			if got != want {
				t.Fatalf("coset %v: value %d is %v, want %v", at, i, got, want)
			}
		}
	}
}

func TestRefusesWrongLength(t *testing.T) { onDomains(t, suite.refusesWrongLength, 6) }

func (f fixture[S, PS]) refusesWrongLength(t *testing.T) {
	defer func() {
		const want = "ntt: got 63 elements for a domain of 64"
		if got := recover(); got != want {
			t.Errorf("panicked with %v, want %q", got, want)
		}
	}()
	f.Interpolate(make([]S, f.n-1), OnDomain, 2)
}

// BenchmarkTransforms takes values to coefficients and back on one thread, as a proof does twice.
func BenchmarkTransforms(b *testing.B) { onDomains(b, suite.benchmark, 15, 18, 21) }

func (f fixture[S, PS]) benchmark(b *testing.B) {
	p := f.uniform()
	for b.Loop() {
		f.Interpolate(p, OnDomain, 1)
		f.Evaluate(p, OnDomain, 1)
	}
}
