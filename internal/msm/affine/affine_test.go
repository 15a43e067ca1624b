package affine

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

// A source makes field elements from a seed, as the words that hold them.
type source struct {
	*rand.Rand
	p *big.Int
}

func newSource(p *big.Int) source { return source{rand.New(rand.NewPCG(1, 2)), p} }

func (s source) uniform() *big.Int {
	bytes := make([]byte, s.p.BitLen()/8+8)
	for i := range bytes {
		bytes[i] = byte(s.Uint32())
	}
	x := new(big.Int).SetBytes(bytes)
	return x.Mod(x, s.p)
}

// extreme returns a number close to 0 or p, or one whose limbs, at some kernel's width, are
// mostly empty, full or half full. That is where carries and the last subtraction of p go
// wrong, and half a limb is the largest that a signed one can be.
func (s source) extreme() *big.Int {
	x := big.NewInt(s.Int64N(5) - 2)
	if s.IntN(3) > 0 {
		width := []int{48, 52}[s.IntN(2)]
		radix := int64(1) << width
		limbs := []int64{0, 1, radix - 1, radix - 2, radix / 2, radix/2 - 1, s.Int64N(radix)}
		if s.IntN(2) == 0 { // If all the limbs are alike, their products add up with one sign.
			limbs = limbs[s.IntN(len(limbs)):][:1]
		}
		for range s.p.BitLen() / width {
			x.Lsh(x, uint(width))
			x.Add(x, big.NewInt(limbs[s.IntN(len(limbs))]))
		}
	}
	return x.Mod(x, s.p)
}

func (s source) mixed() *big.Int {
	if s.IntN(2) == 0 {
		return s.extreme()
	}
	return s.uniform()
}

// element returns an F whose coefficients are stored as the numbers that next returns.
func element[F any](p *big.Int, next func() *big.Int) (z F) {
	words := unsafe.Slice((*uint64)(unsafe.Pointer(&z)), unsafe.Sizeof(z)/8)
	for coefficient := range slices.Chunk(words, (p.BitLen()+63)/64) {
		x := next()
		for i := range coefficient {
			coefficient[i] = new(big.Int).And(x, new(big.Int).SetUint64(1<<64-1)).Uint64()
			x.Rsh(x, 64)
		}
	}
	return z
}

type gnarkPoint[P any] interface {
	*P
	Add(a, b *P) *P
	Neg(a *P) *P
}

// A fixture tests the adders of one curve. The formulas never use the curve's
// constant b, so any two points with distinct x will do as operands.
type fixture[P ~point[F], F comparable, PP gnarkPoint[P], PF field[F]] struct {
	newAdder func(isa.Set) Adder[P]
	p        *big.Int
}

func newFixture[F comparable, P ~point[F], PP gnarkPoint[P], PF field[F]](
	newAdder func(isa.Set) Adder[P], p *big.Int,
) suite {
	return fixture[P, F, PP, PF]{newAdder, p}
}

type suite interface {
	test(t *testing.T, set isa.Set)
	testDouble(t *testing.T, set isa.Set)
	benchmark(b *testing.B, set isa.Set)
}

// onAnySet lets every processor test the adders that only WebAssembly uses.
func onAnySet[P any](newAdder func() Adder[P]) func(isa.Set) Adder[P] {
	return func(isa.Set) Adder[P] { return newAdder() }
}

func onEachAdder[T interface{ Run(string, func(T)) bool }](t T, run func(suite, T, isa.Set)) {
	for _, curve := range []struct {
		name string
		suite
	}{
		{"BLS12-377-G1", newFixture[fp377.Element](BLS12377G1, fp377.Modulus())},
		{"BLS12-377-G2", newFixture[bls12377.E2](BLS12377G2, fp377.Modulus())},
		{"narrow-G1", newFixture[fp377.Element](onAnySet(narrowG1), fp377.Modulus())},
		{"narrow-G2", newFixture[bls12377.E2](onAnySet(narrowG2), fp377.Modulus())},
		{"BW6-761-G1", newFixture[fp761.Element, bw6761.G1Affine](BW6761G1, fp761.Modulus())},
		{"BW6-761-G2", newFixture[fp761.Element, bw6761.G2Affine](BW6761G2, fp761.Modulus())},
	} {
		for _, set := range isa.Present() {
			t.Run(curve.name+"/"+string(set), func(t T) { run(curve.suite, t, set) })
		}
	}
}

func (f fixture[P, F, PP, PF]) point(next func() *big.Int) P {
	return P{element[F](f.p, next), element[F](f.p, next)}
}

// operands returns a pair of points of one of the kinds that need care.
func (f fixture[P, F, PP, PF]) operands(s source) (a, b P) {
	var infinity P
	a = f.point(s.uniform)
	b = f.point(s.uniform)
	switch s.IntN(16) {
	case 0:
		return infinity, b
	case 1:
		return a, infinity
	case 2:
		return infinity, infinity
	case 3:
		return a, a
	case 4:
		return a, *PP(&b).Neg(&a)
	case 5: // of order two
		coordinates[F](&a).Y = *new(F)
		return a, a
	case 6, 7, 8: // awkward operands
		c := f.point(s.mixed)
		d := f.point(s.mixed)
		if coordinates[F](&c).X != coordinates[F](&d).X {
			return c, d
		}
	case 9, 10, 11, 12: // an awkward sum
		sum := f.point(s.extreme)
		PP(&b).Neg(&a)
		PP(&b).Add(&sum, &b)
	}
	return a, b
}

func TestAdd(t *testing.T) { onEachAdder(t, suite.test) }

func (f fixture[P, F, PP, PF]) test(t *testing.T, set isa.Set) {
	s := newSource(f.p)
	adder := f.newAdder(set)
	sizes := []int{0, 1, 2, 7, 8, 9, BatchSize, 100, BatchSize - 1, BatchSize}
	if testing.Short() {
		sizes = []int{0, 1, 2, 7, 8, 9, 200, 100}
	}
	for _, n := range sizes {
		a := make([]P, n)
		b := make([]P, n)
		want := make([]P, n)
		batch := make([]Addition[P], n)
		// Each sum overwrites an operand of some other addition.
		for i, target := range s.Perm(n) {
			a[i], b[i] = f.operands(s)
			PP(&want[i]).Add(&a[i], &b[i])
			overwritten := [][]P{a, b}[s.IntN(2)]
			batch[i] = Addition[P]{Sum: &overwritten[target], A: &a[i], B: &b[i], Subtract: s.IntN(2) == 0}
			if batch[i].Subtract {
				PP(&b[i]).Neg(&b[i])
			}
		}
		adder.Add(batch)
		for i := range batch {
			if *batch[i].Sum != want[i] {
				t.Fatalf("sum %d of %d is %v, want %v", i, n, *batch[i].Sum, want[i])
			}
		}
	}
}

func TestDouble(t *testing.T) { onEachAdder(t, suite.testDouble) }

func (f fixture[P, F, PP, PF]) testDouble(t *testing.T, set isa.Set) {
	// Doubling relates the points to each other, so they must lie on one curve.
	var infinity, opposite P
	p := f.point(newSource(f.p).uniform)
	points := []P{p, *PP(&opposite).Neg(&p), infinity, p}
	for range 20 {
		points = append(points, *PP(new(P)).Add(&points[len(points)-1], &p))
	}
	for _, points := range [][]P{points, points[2:], nil} {
		const times = 5
		got := slices.Clone(points)
		want := slices.Clone(points)
		for i := range times * len(want) {
			PP(&want[i/times]).Add(&want[i/times], &want[i/times])
		}
		f.newAdder(set).Double(got, times)
		if !slices.Equal(got, want) {
			t.Errorf("the doubles of %d points differ from gnark-crypto's", len(points))
		}
	}
}

func BenchmarkAdd(b *testing.B) { onEachAdder(b, suite.benchmark) }

func (f fixture[P, F, PP, PF]) benchmark(b *testing.B, set isa.Set) {
	s := newSource(f.p)
	adder := f.newAdder(set)
	points := make([]P, 2*BatchSize)
	batch := make([]Addition[P], BatchSize)
	for i := range batch {
		points[2*i] = f.point(s.uniform)
		points[2*i+1] = f.point(s.uniform)
		batch[i] = Addition[P]{Sum: &points[2*i], A: &points[2*i], B: &points[2*i+1]}
	}
	for b.Loop() {
		adder.Add(batch)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*BatchSize), "ns/addition")
}
