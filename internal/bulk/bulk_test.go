package bulk

import (
	"context"
	"crypto/rand"
	"errors"
	"math/big"
	"slices"
	"testing"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	hash377 "github.com/consensys/gnark-crypto/ecc/bls12-377/hash_to_curve"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	hash761 "github.com/consensys/gnark-crypto/ecc/bw6-761/hash_to_curve"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
)

type point[P any] interface {
	*P
	Neg(a *P) *P
	IsOnCurve() bool
}

// A suite compares one group with gnark-crypto's arithmetic.
type suite[P comparable, PP point[P]] struct {
	*Group[P]
	outsiders []P // on the curve, and outside the subgroup
}

func TestAgainstGnarkCrypto(t *testing.T) {
	// Points of order 2 and 3 on y² = x³ + 1, x³ − 1 and x³ + 4.
	order2 := bls12377.G1Affine{X: *new(fp377.Element).SetInt64(-1)}
	order3 := bls12377.G1Affine{Y: fp377.One()}
	foldOrder2 := bw6761.G1Affine{X: fp761.One()}
	foldOrder3 := bw6761.G2Affine{Y: fp761.NewElement(2)}
	// Hashing to a curve gives points of large order, until the cofactor is cleared.
	u377 := fp377.NewElement(7)
	u761 := fp761.NewElement(7)
	p1 := bls12377.MapToCurve1(&u377)
	p2 := bls12377.MapToCurve2(&bls12377.E2{A0: u377})
	q1 := bw6761.MapToCurve1(&u761)
	q2 := bw6761.MapToCurve2(&u761)
	hash377.G1Isogeny(&p1.X, &p1.Y)
	hash377.G2Isogeny(&p2.X, &p2.Y)
	hash761.G1Isogeny(&q1.X, &q1.Y)
	hash761.G2Isogeny(&q2.X, &q2.Y)

	on, err := backend.Choose("")
	if err != nil {
		t.Fatal(err)
	}
	g1, g2 := NewGroups(curve.BLS12377, on)
	h1, h2 := NewGroups(curve.BW6761, on)
	t.Run("bls12-377 G1", newSuite(g1, order2, order3, p1).run)
	t.Run("bls12-377 G2", newSuite(g2, p2).run)
	t.Run("bw6-761 G1", newSuite(h1, foldOrder2, q1).run)
	t.Run("bw6-761 G2", newSuite(h2, foldOrder3, q2).run)
}

func newSuite[P comparable, PP point[P]](g *Group[P], outsiders ...P) suite[P, PP] {
	return suite[P, PP]{Group: g, outsiders: outsiders}
}

func (s suite[P, PP]) run(t *testing.T) {
	t.Run("scale", s.testScale)
	t.Run("accumulate", s.testAccumulate)
	t.Run("subgroup", s.testSubgroup)
}

func jobOf(ctx context.Context) Job { return Job{Context: ctx, Advance: func(int64) {}} }

func (s suite[P, PP]) multiples(n int) []P {
	points := []P{s.Generator}
	for len(points) < n {
		points = append(points, s.Sum(points[len(points)-1], s.Generator))
	}
	return points
}

// scalars are those where a split or a digit changes its form, and some at random.
func (s suite[P, PP]) scalars() (all []*big.Int) {
	edge := new(big.Int).Lsh(big.NewInt(1), uint(s.halfLength))
	for _, centre := range []*big.Int{new(big.Int), s.lambda, edge, new(big.Int).Neg(edge)} {
		for offset := int64(-4); offset <= 4; offset++ {
			k := new(big.Int).Add(centre, big.NewInt(offset))
			random, _ := rand.Int(rand.Reader, s.r)
			all = append(all, k.Mod(k, s.r), random)
		}
	}
	return all
}

func (s suite[P, PP]) testScale(t *testing.T) {
	scalars := s.scalars()
	points := s.multiples(len(scalars))
	points[1] = *new(P)
	products := slices.Clone(points)
	factor := func(i int) *Factor { return s.Split(scalars[i]) }
	if err := s.Scale(jobOf(t.Context()), products, factor); err != nil {
		t.Fatal(err)
	}
	for i, k := range scalars {
		if products[i] != s.Times(points[i], k) {
			t.Errorf("the product by %v is wrong", k)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := s.Scale(jobOf(stopped), products, factor); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped job gave %v", err)
	}
}

// The terms pass the end of a chunk, and most are for one sum.
func (s suite[P, PP]) testAccumulate(t *testing.T) {
	points := s.multiples(50)
	sums := make([]P, 4)
	var factors []*Factor
	for k := range int64(7) {
		factors = append(factors, s.Split(new(big.Int).Mod(big.NewInt(k-2), s.r)))
	}
	var terms []Term
	var want [4]int64
	for i := range chunkSize + 100 {
		term := Term{Sum: uint32(max(i%9-6, 0)), Point: uint32(i % len(points)), Factor: factors[i%7]}
		terms = append(terms, term)
		want[term.Sum] += int64(i%7-2) * int64(term.Point+1)
	}
	if err := s.Accumulate(jobOf(t.Context()), sums, points, terms); err != nil {
		t.Fatal(err)
	}
	for i, k := range want {
		if sums[i] != s.Times(s.Generator, big.NewInt(k)) {
			t.Errorf("sum %d is wrong", i)
		}
	}
}

func (s suite[P, PP]) testSubgroup(t *testing.T) {
	if testing.Short() {
		t.Skip("it multiplies thousands of points")
	}
	long := append(s.multiples(rounds*buckets), *new(P))
	for _, points := range [][]P{long, long[len(long)-3:]} {
		if err := s.CheckSubgroup(jobOf(t.Context()), points); err != nil {
			t.Errorf("%d good points: %v", len(points), err)
		}
	}
	for i, outsider := range s.outsiders {
		if !PP(&outsider).IsOnCurve() {
			t.Fatalf("outsider %d is not on the curve", i)
		}
		lists := [][]P{{outsider}, {s.Generator, s.Sum(s.Generator, outsider)}}
		if i == 0 { // Two faults that cancel in a plain sum.
			spoilt := slices.Clone(long)
			spoilt[0] = s.Sum(long[0], outsider)
			spoilt[9] = s.Sum(long[9], *PP(new(P)).Neg(&outsider))
			lists = append(lists, spoilt)
		}
		for _, points := range lists {
			if err := s.CheckSubgroup(jobOf(t.Context()), points); !errors.Is(err, ErrSubgroup) {
				t.Errorf("outsider %d among %d points gave %v", i, len(points), err)
			}
		}
	}
	for _, first := range [][]P{long, long[:1]} {
		if err := s.CheckSubgroup(jobOf(t.Context()), first, nil, s.outsiders[:1]); !errors.Is(err, ErrSubgroup) {
			t.Errorf("an outsider in a later list than %d points gave %v", len(first), err)
		}
	}
}

func BenchmarkScale(b *testing.B) {
	fastest := backend.Available()[0]
	g1, g2 := NewGroups(curve.BLS12377, fastest)
	h1, _ := NewGroups(curve.BW6761, fastest)
	b.Run("bls12-377 G1", newSuite(g1).benchmarkScale)
	b.Run("bls12-377 G2", newSuite(g2).benchmarkScale)
	b.Run("bw6-761", newSuite(h1).benchmarkScale)
}

// Each operation multiplies one block of points, on one processor.
func (s suite[P, PP]) benchmarkScale(b *testing.B) {
	points := s.multiples(blockSize)
	scalars := make([]*big.Int, blockSize)
	for i := range scalars {
		scalars[i], _ = rand.Int(rand.Reader, s.r)
	}
	b.Run("bulk", func(b *testing.B) {
		for b.Loop() {
			_ = s.Scale(jobOf(b.Context()), points, func(i int) *Factor { return s.Split(scalars[i]) })
		}
	})
	b.Run("gnark", func(b *testing.B) {
		for b.Loop() {
			for i := range points {
				points[i] = s.Times(points[i], scalars[i])
			}
		}
	})
}
