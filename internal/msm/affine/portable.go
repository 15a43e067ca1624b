package affine

import "unsafe"

// field is a pointer to one of gnark-crypto's field elements.
type field[F any] interface {
	*F
	Add(x, y *F) *F
	Sub(x, y *F) *F
	Neg(x *F) *F
	Double(x *F) *F
	Mul(x, y *F) *F
	Square(x *F) *F
	Inverse(x *F) *F
	SetOne() *F
}

// point is the layout of gnark-crypto's affine points. Infinity is (0, 0).
type point[F comparable] = struct{ X, Y F }

// coordinates gives access to a point's X and Y, since Go cannot select a type parameter's fields.
// P must have the layout of a point[F].
func coordinates[F comparable, P any](p *P) *point[F] {
	return (*point[F])(unsafe.Pointer(p))
}

// A line is an addition half done: the chord or tangent through its operands.
type line[F comparable] struct {
	a, b point[F]
	// known means that the sum needs no slope, and is already in a.
	known bool
	// The slope is rise/run. Once the line has joined its batch, rise carries
	// the product of all earlier runs, which the shared inverse cancels.
	rise, run F
}

// portable is the Adder in plain Go.
type portable[P any, F comparable, PF field[F]] struct {
	lines []line[F]
	// Locals would move to the heap when passed to a type parameter's methods.
	runs, slope F
}

func (p *portable[P, F, PF]) Add(batch []Addition[P]) {
	if len(p.lines) < len(batch) {
		clear(p.lines) // Forget could no longer reach them.
		p.lines = make([]line[F], min(2*len(batch), BatchSize))
	}
	// The operands are copied in a loop of their own, so that its cache misses overlap.
	for i, add := range batch {
		p.lines[i].a = *coordinates[F](add.A)
		p.lines[i].b = *coordinates[F](add.B)
	}
	// Montgomery's trick: multiply all the runs together, and invert the product once.
	runs := PF(&p.runs)
	runs.SetOne()
	for i, add := range batch {
		l := &p.lines[i]
		p.draw(l, add.Subtract)
		if !l.known {
			PF(&l.rise).Mul(&l.rise, runs)
			runs.Mul(runs, &l.run)
		}
	}
	runs.Inverse(runs)
	// Going backwards, runs is the inverse of the product of this line's run and all earlier ones.
	for i := len(batch) - 1; i >= 0; i-- {
		l := &p.lines[i]
		sum := coordinates[F](batch[i].Sum)
		if l.known {
			*sum = l.a
			continue
		}
		PF(&p.slope).Mul(&l.rise, runs)
		runs.Mul(runs, &l.run)
		p.intersect(sum, l, &p.slope)
	}
}

func (p *portable[P, F, PF]) Double(points []P, times int) {
	batch := make([]Addition[P], len(points))
	for i := range points {
		batch[i] = Addition[P]{Sum: &points[i], A: &points[i], B: &points[i]}
	}
	for range times {
		p.Add(batch)
	}
}

func (p *portable[P, F, PF]) Forget() {
	clear(p.lines)
	*p = portable[P, F, PF]{lines: p.lines}
}

// draw finds the line through a and ±b. Its run is never zero.
func (*portable[P, F, PF]) draw(l *line[F], subtract bool) {
	var infinity point[F]
	a := &l.a
	b := &l.b
	rise := PF(&l.rise)
	run := PF(&l.run)
	l.known = false
	if a.X != b.X && a.X != infinity.X && b.X != infinity.X { // the usual case
		if subtract {
			rise.Add(&a.Y, &b.Y)
			run.Sub(&a.X, &b.X)
		} else {
			rise.Sub(&b.Y, &a.Y)
			run.Sub(&b.X, &a.X)
		}
		return
	}
	if subtract {
		PF(&b.Y).Neg(&b.Y)
	}
	switch {
	case *b == infinity:
		l.known = true
	case *a == infinity:
		*a = *b
		l.known = true
	case a.X != b.X:
		rise.Sub(&b.Y, &a.Y)
		run.Sub(&b.X, &a.X)
	default:
		run.Add(&a.Y, &b.Y)
		if *run == infinity.Y { // The points are opposite, so the line is vertical.
			*a = infinity
			l.known = true
			return
		}
		// The points are equal. The tangent has slope 3x²/2y, and run is 2y already.
		rise.Double(&a.X)
		rise.Add(rise, &a.X)
		rise.Mul(rise, &a.X)
	}
}

// intersect sets sum to the reflection of l's third point on the curve:
// x = λ² − x₁ − x₂ and y = λ(x₁ − x) − y₁.
func (*portable[P, F, PF]) intersect(sum *point[F], l *line[F], slope *F) {
	x := PF(&sum.X)
	y := PF(&sum.Y)
	x.Square(slope)
	x.Sub(x, &l.a.X)
	x.Sub(x, &l.b.X)
	y.Sub(&l.a.X, x)
	y.Mul(y, slope)
	y.Sub(y, &l.a.Y)
}
