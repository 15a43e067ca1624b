package msm

import (
	"github.com/turnfold/turnfold/internal/msm/affine"
	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// An operand is a point, or its negation, that has yet to be added to something.
type operand[P any] struct {
	point *P
	// batch is the number of the batch that computes the point, if it is a sum.
	batch    uint32
	negative bool
	// owned means that the point is a sum which nothing else refers to, so its
	// memory is free once it has been read.
	owned bool
}

// buckets sums points into numbered buckets, in batches of affine additions.
//
// A bucket holds one operand. When a second arrives, their addition joins the batch, and
// the bucket points to where the sum will be. The additions of a batch must be independent,
// so a third arrival cannot be added to that sum yet. It takes the bucket instead, and the
// displaced sum arrives again once the batch is done.
//
// Nothing is sorted. A million points cost no more in one bucket, where their sums form a
// tree, than they do in many.
type buckets[P any] struct {
	held    []operand[P] // by bucket; nil points mark the empty ones
	touched uint32       // never read: it keeps addAll's loads from being optimized away

	adder       affine.Adder[P]
	batch       []affine.Addition[P]
	batchNumber uint32 // from 1
	displaced   []arrival[P]

	sums   []P  // room for a sum in every bucket, and a batch of displaced ones
	unused []P  // the end of sums that has never been handed out
	freed  []*P // the latest last, since it is likeliest to be in the cache
}

// An arrival is an operand on its way to a bucket.
type arrival[P any] struct {
	bucket int
	operand[P]
}

func newBuckets[P any](adder affine.Adder[P]) *buckets[P] {
	return &buckets[P]{adder: adder, batch: make([]affine.Addition[P], 0, affine.BatchSize)}
}

// reset makes count empty buckets, reusing what memory it can.
func (b *buckets[P]) reset(count int) {
	if cap(b.held) < count {
		b.held = make([]operand[P], count)
		b.sums = hugepage.Make[P](count + affine.BatchSize)
	}
	b.held = b.held[:count]
	clear(b.held)
	b.batch = b.batch[:0]
	b.batchNumber = 1
	b.displaced = b.displaced[:0]
	b.unused = b.sums
	b.freed = b.freed[:0]
}

// addAll adds the point at each index, with its digit's sign, to the bucket that lies
// the digit's magnitude past base. It skips zero digits.
func (b *buckets[P]) addAll(base int, digits []digit, points []P, indices []int32) {
	// Go has no prefetch, but a loop of bare loads overlaps its cache misses,
	// which the branches in add would take one at a time.
	held := b.held[base:]
	touched := uint32(0)
	for _, d := range digits {
		touched += held[d.magnitude()].batch
	}
	b.touched = touched
	for i, d := range digits {
		if d != 0 {
			b.add(base+d.magnitude(), operand[P]{point: &points[indices[i]], negative: d < 0})
		}
	}
}

// add queues an operand for a bucket. The sum exists only after [buckets.settle].
func (b *buckets[P]) add(bucket int, x operand[P]) {
	for len(b.batch) == affine.BatchSize {
		b.flush()
	}
	y := &b.held[bucket]
	if y.point == nil || y.batch == b.batchNumber {
		if y.point != nil {
			b.displaced = append(b.displaced, arrival[P]{bucket, *y})
		}
		*y = x
		return
	}
	// Operands' memory can be reused at once, since the adder reads a whole
	// batch before it writes.
	if x.owned {
		b.freed = append(b.freed, x.point)
	}
	sum := y.point
	if !y.owned {
		sum = b.allocate()
	}
	// ±y ± x = ±(y ± x): the sum keeps y's sign.
	b.batch = append(b.batch, affine.Addition[P]{Sum: sum, A: y.point, B: x.point, Subtract: x.negative != y.negative})
	y.point = sum
	y.batch = b.batchNumber
	y.owned = true
}

// allocate returns room for a sum.
func (b *buckets[P]) allocate() (p *P) {
	if last := len(b.freed) - 1; last >= 0 {
		p = b.freed[last]
		b.freed = b.freed[:last]
	} else {
		p = &b.unused[0]
		b.unused = b.unused[1:]
	}
	return p
}

// flush does the batch's additions, and sends displaced sums back to their buckets. That may
// start the next batch, but they are too few to overfill it. Each displaces at most one
// other, so the new list of displaced sums never overtakes the old one in their shared memory.
func (b *buckets[P]) flush() {
	b.adder.Add(b.batch)
	returning := b.displaced
	b.batch = b.batch[:0]
	b.displaced = b.displaced[:0]
	b.batchNumber++
	for _, a := range returning {
		b.add(a.bucket, a.operand)
	}
}

// settle finishes all additions, so that each bucket holds its total.
func (b *buckets[P]) settle() {
	for len(b.batch) > 0 {
		b.flush()
	}
}
