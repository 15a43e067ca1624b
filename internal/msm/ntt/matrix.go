package ntt

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/consensys/gnark-crypto/parallel"
)

// scalar is a pointer to one of gnark-crypto's field elements.
type scalar[S any] interface {
	*S
	SetUint64(x uint64) *S
	Mul(x, y *S) *S
	Inverse(x *S) *S
	Exp(x S, k *big.Int) *S
}

// A matrix is the vector transform. It reads n scalars as rows × columns, and
// transforms the columns and the rows, each a short line that fits the cache.
// With value i = r·columns + c and coefficient k = k₁ + rows·k₂,
//
//	(g·ωⁱ)ᵏ = (ω^columns)^(r·k₁) · (g·ωᶜ)^k₁ · (ω^rows)^(c·k₂) · (g^rows)^k₂.
//
// The first and third factors are the two short transforms, and the others are
// geometric series along a column and a row. Coefficient k lies in row
// reverse(k₁) and column reverse(k₂), so nothing is ever transposed. Each lane
// takes a line of its own, so no lane ever needs another.
type matrix[S any, PS scalar[S]] struct {
	kernel[S]
	rows, columns     int // rows ≤ columns
	forward, backward roots[S]
	radix             S // 2^radixGap

	idle sync.Pool // of *workspace[S]
}

// roots are the constants of one direction. Backward, each is inverted.
type roots[S any] struct {
	omega, shift S
	normalizer   S        // 1, or 1/n
	twiddles     []uint64 // for a row, and so for a column too
}

// A workspace holds a line in each lane while they are transformed.
type workspace[S any] struct {
	scratch, power, ratio *uint64
	vectors               []uint64
	multipliers           [maxLanes]S
}

func newMatrix[S any, PS scalar[S]](k kernel[S], n int, omega, shift S) *matrix[S, PS] {
	logN := bits.TrailingZeros(uint(n))
	rows := 1 << (logN / 2)
	m := &matrix[S, PS]{kernel: k, rows: rows, columns: n / rows}
	m.radix = m.integer(1 << k.radixGap)
	m.idle.New = func() any { return m.newWorkspace() }
	m.forward = m.newRoots(omega, shift, m.integer(1))
	m.backward = m.newRoots(m.inverse(omega), m.inverse(shift), m.inverse(m.integer(uint64(n))))
	return m
}

func (m *matrix[S, PS]) domain() Domain[S] {
	return Domain[S]{n: m.rows * m.columns, interpolate: m.interpolate, evaluate: m.evaluate}
}

// newWorkspace lays out one allocation: a vector each for power and ratio, a line, and the scratch memory.
func (m *matrix[S, PS]) newWorkspace() *workspace[S] {
	memory := make([]uint64, (2+m.columns)*m.vectorWords+m.scratchWords)
	vector := func(i int) []uint64 { return memory[i*m.vectorWords:] }
	return &workspace[S]{
		power:   &vector(0)[0],
		ratio:   &vector(1)[0],
		vectors: vector(2),
		scratch: &vector(2 + m.columns)[0],
	}
}

// A mover is a kernel's gather or scatter.
type mover[S any] = func(scratch, v *uint64, first *S, stride, ahead int)

// lookahead is how many vectors ahead a mover prefetches.
const lookahead = 8

// move gathers or scatters the lines that start at scalars.
func (m *matrix[S, PS]) move(step mover[S], w *workspace[S], p *pass[S], scalars []S, o order) {
	for i := range p.length {
		vector := &w.vectors[o.place(i, p.length)*m.vectorWords]
		step(w.scratch, vector, &scalars[i*p.along], p.across, lookahead*p.along)
	}
}

func (m *matrix[S, PS]) newRoots(omega, shift, normalizer S) roots[S] {
	w := m.idle.Get().(*workspace[S])
	defer m.idle.Put(w)
	twiddles := make([]uint64, m.columns/2*m.vectorWords)
	root := m.exp(omega, m.rows)
	twiddle := m.radix
	for i := 0; i < len(twiddles); i += m.vectorWords {
		m.gather(w.scratch, &twiddles[i], &twiddle, 0, 0)
		PS(&twiddle).Mul(&twiddle, &root)
	}
	return roots[S]{omega: omega, shift: shift, normalizer: normalizer, twiddles: twiddles}
}

func (*matrix[S, PS]) integer(x uint64) S { return *PS(new(S)).SetUint64(x) }
func (*matrix[S, PS]) inverse(x S) S      { return *PS(&x).Inverse(&x) }
func (*matrix[S, PS]) exp(x S, k int) S   { return *PS(&x).Exp(x, big.NewInt(int64(k))) }

// A pass transforms all the rows, or all the columns.
type pass[S any] struct {
	lines, length int
	across, along int // the distances between lines, and within one
	twiddles      []uint64

	// If scaled, coefficient k of line j is multiplied by first·(ratio·drift^j)^k.
	scaled              bool
	first, ratio, drift S
}

func (m *matrix[S, PS]) passes(r *roots[S], at Points) (columns, rows *pass[S]) {
	one := m.integer(1)
	shift := one
	if at == OnCoset {
		shift = r.shift
	}
	columns = &pass[S]{
		lines: m.columns, length: m.rows, across: 1, along: m.columns, twiddles: r.twiddles,
		scaled: true, first: r.normalizer, ratio: shift, drift: r.omega,
	}
	rows = &pass[S]{
		lines: m.rows, length: m.columns, across: m.columns, along: 1, twiddles: r.twiddles,
		scaled: at == OnCoset, first: one, ratio: m.exp(shift, m.rows), drift: one,
	}
	return columns, rows
}

func (m *matrix[S, PS]) interpolate(p []S, at Points, threads int) {
	columns, rows := m.passes(&m.backward, at)
	for _, pass := range []*pass[S]{columns, rows} {
		m.run(pass, threads, func(w *workspace[S], line int) {
			m.move(m.gather, w, pass, p[line*pass.across:], reversed)
			m.transformLines(w, pass)
			m.scaleLines(w, pass, line, natural)
			m.move(m.scatter, w, pass, p[line*pass.across:], reversed)
		})
	}
}

// evaluate undoes interpolate's steps, last first.
func (m *matrix[S, PS]) evaluate(p []S, at Points, threads int) {
	columns, rows := m.passes(&m.forward, at)
	for _, pass := range []*pass[S]{rows, columns} {
		m.run(pass, threads, func(w *workspace[S], line int) {
			m.move(m.gather, w, pass, p[line*pass.across:], natural)
			m.scaleLines(w, pass, line, reversed)
			m.transformLines(w, pass)
			m.move(m.scatter, w, pass, p[line*pass.across:], natural)
		})
	}
}

// run calls work, in parallel, with the first line of each vector.
func (m *matrix[S, PS]) run(p *pass[S], threads int, work func(w *workspace[S], line int)) {
	parallel.Execute(p.lines/m.lanes, func(start, end int) {
		w := m.idle.Get().(*workspace[S])
		defer m.idle.Put(w)
		for group := start; group < end; group++ {
			work(w, group*m.lanes)
		}
	}, threads)
}

func (m *matrix[S, PS]) transformLines(w *workspace[S], p *pass[S]) {
	m.transform(w.scratch, w.vectors, p.length, &p.twiddles[0], m.columns/p.length*m.vectorWords)
}

// An order says where in a workspace the i-th of a line's vectors is.
type order bool

const (
	natural  order = false
	reversed order = true
)

func (o order) place(i, length int) int {
	if o == natural {
		return i
	}
	return int(bits.Reverse32(uint32(i)) >> (32 - bits.TrailingZeros(uint(length))))
}

// scaleLines multiplies the lines' coefficients by their geometric series.
func (m *matrix[S, PS]) scaleLines(w *workspace[S], p *pass[S], line int, o order) {
	if !p.scaled {
		return
	}
	// Every lane starts from the same power.
	x := &w.multipliers
	PS(&x[0]).Mul(&p.first, &m.radix)
	m.gather(w.scratch, w.power, &x[0], 0, 0)

	// Each lane has a line, and so a ratio, of its own.
	x[0] = m.exp(p.drift, line)
	PS(&x[0]).Mul(&x[0], &p.ratio)
	PS(&x[0]).Mul(&x[0], &m.radix)
	for lane := 1; lane < m.lanes; lane++ {
		PS(&x[lane]).Mul(&x[lane-1], &p.drift)
	}
	m.gather(w.scratch, w.ratio, &x[0], 1, 0)

	for k := range p.length {
		m.scale(w.scratch, &w.vectors[o.place(k, p.length)*m.vectorWords], w.power, w.ratio)
	}
}
