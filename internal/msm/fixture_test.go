package msm

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

// A fixture is a group with what tests need to make its inputs, and to ask
// gnark-crypto for the right answers.
type fixture[P, S comparable] struct {
	Group[P, S]
	generator      P
	order          *big.Int
	setScalar      func(*S, *big.Int) *S
	gnarkFixedBase func(*P, []S) []P
	gnarkMultiExp  func(*P, []P, []S, ecc.MultiExpConfig) (*P, error)
}

// suite is what is tested and measured in each group.
type suite interface {
	testTable(t *testing.T)
	testMultiExp(t *testing.T)
	testPlans(t *testing.T)
	testMultiples(t *testing.T)
	benchmarkMultiExp(b *testing.B)
	benchmarkTable(b *testing.B)
}

// inEachGroup runs one method of the suite on all four groups, with every kernel there is.
// A short run has only the fastest kernel, as package affine tests the others.
func inEachGroup[T interface{ Run(string, func(T)) bool }](t T, run func(suite, T)) {
	sets := isa.Present()
	if testing.Short() {
		sets = sets[:1]
	}
	for _, set := range sets {
		t.Run(string(set), func(t T) { inEachGroupOn(set, t, run) })
	}
}

func inEachGroupOn[T interface{ Run(string, func(T)) bool }](set isa.Set, t T, run func(suite, T)) {
	_, _, g1, g2 := bls12377.Generators()
	_, _, h1, h2 := bw6761.Generators()
	for _, group := range []struct {
		name string
		suite
	}{
		{"BLS12-377-G1", fixture[bls12377.G1Affine, fr377.Element]{
			BLS12377G1(set), g1, fr377.Modulus(), (*fr377.Element).SetBigInt,
			bls12377.BatchScalarMultiplicationG1, (*bls12377.G1Affine).MultiExp,
		}},
		{"BLS12-377-G2", fixture[bls12377.G2Affine, fr377.Element]{
			BLS12377G2(set), g2, fr377.Modulus(), (*fr377.Element).SetBigInt,
			bls12377.BatchScalarMultiplicationG2, (*bls12377.G2Affine).MultiExp,
		}},
		{"BW6-761-G1", fixture[bw6761.G1Affine, fr761.Element]{
			BW6761G1(set), h1, fr761.Modulus(), (*fr761.Element).SetBigInt,
			bw6761.BatchScalarMultiplicationG1, (*bw6761.G1Affine).MultiExp,
		}},
		{"BW6-761-G2", fixture[bw6761.G2Affine, fr761.Element]{
			BW6761G2(set), h2, fr761.Modulus(), (*fr761.Element).SetBigInt,
			bw6761.BatchScalarMultiplicationG2, (*bw6761.G2Affine).MultiExp,
		}},
	} {
		t.Run(group.name, func(t T) { run(group.suite, t) })
		if testing.Short() {
			return // The groups share all their code here, so the quickest will do.
		}
	}
}

func (f fixture[P, S]) scalar(x *big.Int) S { return *f.setScalar(new(S), x) }

// randomScalars returns the same n uniform scalars for the same seed.
func (f fixture[P, S]) randomScalars(seed byte, n int) []S {
	random := rand.NewChaCha8([32]byte{seed})
	scalars := make([]S, n)
	var bytes [64]byte
	var x big.Int
	for i := range scalars {
		_, _ = random.Read(bytes[:]) // It never fails.
		f.setScalar(&scalars[i], x.SetBytes(bytes[:]))
	}
	return scalars
}

// edgeScalars returns the scalars around 0, r/2 and some powers of two, with
// both signs. Between them they reach the extreme digits of a window.
func (f fixture[P, S]) edgeScalars() []S {
	centers := []*big.Int{new(big.Int), new(big.Int).Rsh(f.order, 1)}
	for _, bit := range []int{3, 7, 15, 31, 32, 62, 63, 64, 128, f.order.BitLen() - 2, f.order.BitLen() - 1} {
		centers = append(centers, new(big.Int).Lsh(big.NewInt(1), uint(bit)))
	}
	var scalars []S
	for _, center := range centers {
		for step := int64(-1); step <= 1; step++ {
			x := new(big.Int).Add(center, big.NewInt(step))
			scalars = append(scalars, f.scalar(x), f.scalar(new(big.Int).Neg(x)))
		}
	}
	return scalars
}

// multiples returns scalars[i]·generator, from our own table.
func (f fixture[P, S]) multiples(tb testing.TB, scalars []S, opts Options) []P {
	tb.Helper()
	table, err := f.NewTable(tb.Context(), f.generator, len(scalars), opts)
	if err != nil {
		tb.Fatal(err)
	}
	points, err := table.Mul(tb.Context(), scalars)
	if err != nil {
		tb.Fatal(err)
	}
	return points
}

func (f fixture[P, S]) gnarkSum(tb testing.TB, points []P, scalars []S) P {
	tb.Helper()
	sum, err := f.gnarkMultiExp(new(P), points, scalars, ecc.MultiExpConfig{})
	if err != nil {
		tb.Fatal(err)
	}
	return *sum
}

func (f fixture[P, S]) rows(tb testing.TB, points []P, rows int) Multiples[P] {
	tb.Helper()
	m, err := f.NewMultiples(tb.Context(), points, rows, Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return m
}
