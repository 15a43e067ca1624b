package affine

import (
	"math/bits"
	"unsafe"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

const (
	// AVX2 has the fewest lanes, and IFMA the most.
	minLanes = 4
	maxLanes = 8
	// margin is how far past each end of a batch the kernels read pointers to prefetch.
	margin = 32
)

// A kernel is the two passes of batched addition, in assembly, for curves whose
// base field has elements F. A vector is one addition in each lane.
type kernel[F any] struct {
	lanes        int
	lineWords    int // that each vector keeps from one pass to the next
	scratchWords int

	// draw reads the operands, from the first vector up. It returns each lane's
	// product of denominators, which is never zero, and a byte for each vector
	// with a bit for each addition whose sum will be wrong.
	draw func(batch unsafe.Pointer, vectors int, lines, scratch *uint64, runs *F, exceptions *uint8)
	// intersect writes the sums, given the inverses of those products. It
	// starts at the last vector, which batch and lines point to.
	intersect func(batch unsafe.Pointer, vectors int, lines, scratch *uint64, inverses *F)
}

// kernels are those of one curve, by instruction set.
type kernels[F any] map[isa.Set]kernel[F]

// vector is the Adder in assembly. It reads and writes gnark-crypto's
// points as they are, so nobody needs a second copy of a key.
type vector[P, F any, PF field[F]] struct {
	kernel[F]
	lines, scratch []uint64
	padded         [margin + BatchSize + margin]Addition[P]
	exceptions     [BatchSize / minLanes]uint8
	runs, prefixes [maxLanes]F
	inverse        F

	// The kernels know only the chord through two distinct finite points. Other additions
	// are diverted to the fallback, and the kernel's own sum for them goes to discarded.
	fallback  Adder[P]
	diverted  []Addition[P]
	discarded P
}

func newVector[P, F any, PF field[F]](k kernel[F], fallback Adder[P]) Adder[P] {
	// An allocation this large is page-aligned, so no limb straddles cache lines.
	memory := make([]uint64, k.scratchWords+k.lineWords*BatchSize/k.lanes)
	return &vector[P, F, PF]{
		kernel:   k,
		scratch:  memory[:k.scratchWords],
		lines:    memory[k.scratchWords:],
		fallback: fallback,
	}
}

func (v *vector[P, F, PF]) Add(batch []Addition[P]) {
	if len(batch) == 0 {
		return
	}
	vectors := (len(batch) + v.lanes - 1) / v.lanes
	padded := v.padded[margin : margin+BatchSize][:vectors*v.lanes]
	// The last vector is filled up with additions whose sums are thrown away.
	copied := copy(padded, batch)
	for i := copied; i < len(padded); i++ {
		padded[i] = Addition[P]{Sum: &v.discarded, A: batch[0].A, B: batch[0].B}
	}

	v.draw(unsafe.Pointer(&padded[0]), vectors, &v.lines[0], &v.scratch[0], &v.runs[0], &v.exceptions[0])
	v.divertExceptions(padded, v.exceptions[:vectors])
	v.invertRuns()
	last := vectors - 1
	v.intersect(unsafe.Pointer(&padded[last*v.lanes]), vectors, &v.lines[last*v.lineWords], &v.scratch[0], &v.runs[0])
}

func (v *vector[P, F, PF]) Forget() {
	clear(v.lines)
	clear(v.scratch)
	clear(v.diverted[:cap(v.diverted)])
	v.fallback.Forget()
	*v = vector[P, F, PF]{kernel: v.kernel, lines: v.lines, scratch: v.scratch, fallback: v.fallback}
}

// divertExceptions has the fallback do the additions that the kernel cannot.
// The kernel has read all its operands by now, and written no sum.
func (v *vector[P, F, PF]) divertExceptions(batch []Addition[P], exceptions []uint8) {
	v.diverted = v.diverted[:0]
	for i, marked := range exceptions {
		// Each round takes the lowest bit that is set, and clears it.
		for ; marked != 0; marked &= marked - 1 {
			addition := &batch[i*v.lanes+bits.TrailingZeros8(marked)]
			v.diverted = append(v.diverted, *addition)
			addition.Sum = &v.discarded
		}
	}
	if len(v.diverted) > 0 {
		v.fallback.Add(v.diverted)
	}
}

// invertRuns inverts each lane's product in place, by Montgomery's trick again.
func (v *vector[P, F, PF]) invertRuns() {
	v.prefixes[0] = v.runs[0]
	for i := 1; i < v.lanes; i++ {
		PF(&v.prefixes[i]).Mul(&v.prefixes[i-1], &v.runs[i])
	}
	inverse := PF(&v.inverse)
	inverse.Inverse(&v.prefixes[v.lanes-1])
	for i := v.lanes - 1; i > 0; i-- {
		PF(&v.prefixes[i]).Mul(inverse, &v.prefixes[i-1])
		inverse.Mul(inverse, &v.runs[i])
	}
	v.prefixes[0] = v.inverse
	v.runs = v.prefixes
}

// Double draws two chords in place of a tangent, which is still quicker than the fallback.
// Beside each point P it keeps P + Q, for any fixed Q. Their sum is 2P + Q, and taking
// Q from that leaves 2P.
func (v *vector[P, F, PF]) Double(points []P, times int) {
	if len(points) == 0 {
		return
	}
	q := points[0]
	beside := make([]P, len(points))
	var start, sums, differences []Addition[P]
	for i := range points {
		start = append(start, Addition[P]{Sum: &beside[i], A: &points[i], B: &q})
		sums = append(sums, Addition[P]{Sum: &beside[i], A: &beside[i], B: &points[i]})
		differences = append(differences, Addition[P]{Sum: &points[i], A: &beside[i], B: &q, Subtract: true})
	}
	v.Add(start)
	for range times {
		v.Add(sums)
		v.Add(differences)
	}
}
