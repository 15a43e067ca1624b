package lift

import (
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/emulated"
)

// This file walks a point P to a₀·P + a₁·σ(P), as the Miller loop does. That gives each step's
// line, and proves that P is in its group. The prover chooses only the slopes.

type value = emulated.Value

// A point is a finite point of the curve or of its twist. Infinity has no representation.
type point struct{ x, y value }

func (p point) inverse() point { return point{p.x, p.y.Neg()} }

func (b builder) inputPoint() point { return point{b.Input(), b.Input()} }

func (b builder) assertSamePoint(p, q point) {
	b.AssertEqual(p.x, q.x)
	b.AssertEqual(p.y, q.y)
}

// assertOnCurve asserts that y² − x³ is the constant. That is not zero, so this also refuses
// (0, 0), which is how gnark writes infinity.
func (b builder) assertOnCurve(p point, constant value) {
	b.AssertEqual(p.y.Mul(p.y), p.x.Mul(p.x).Mul(p.x).Add(constant))
}

// sigma returns (ω·x, −y).
func (b builder) sigma(p point, omega fp.Element) point {
	return point{p.x.Mul(b.Constant(omega)).Reduced(), p.y.Neg()}
}

// A line is Y = slope·X − offset.
type line struct{ slope, offset value }

// double returns 2p and the tangent, for p on its curve. If y = 0 then x ≠ 0, which leaves no slope
// at all rather than a free one.
func (b builder) double(p point) (point, line) {
	slope := b.Advise(1, solveSlope, p.x, p.y, p.x, p.y)[0]
	b.AssertEqual(slope.Mul(p.y).Times(2), p.x.Mul(p.x).Times(3))
	return alongLine(slope, p, p)
}

// add returns p + q and their line, for any two points of one curve.
//
// The first identity fixes the slope if the points differ in x, and the second then follows from the
// curve's equation. If the points are equal, the second is the tangent's. If they are opposite, the first
// needs y = 0 and then the second needs x = 0, and no such point is on the curve.
func (b builder) add(p, q point) (point, line) {
	slope := b.Advise(1, solveSlope, p.x, p.y, q.x, q.y)[0]
	b.AssertEqual(slope.Mul(p.x.Sub(q.x)), p.y.Sub(q.y))
	b.AssertEqual(slope.Mul(p.y.Add(q.y)), p.x.Mul(p.x.Add(q.x)).Add(q.x.Mul(q.x)))
	return alongLine(slope, p, q)
}

// alongLine returns the sum of two points on a line. The line meets the curve at three points, whose
// x add up to the slope's square, and the third is the opposite of the sum.
func alongLine(slope value, p, q point) (point, line) {
	offset := slope.Mul(p.x).Sub(p.y)
	x := slope.Mul(slope).Sub(p.x).Sub(q.x)
	return point{x, offset.Sub(slope.Mul(x))}, line{slope, offset}
}

// solveSlope maps two points to the slope of their chord, or of the tangent if they have the same x.
func solveSlope(known []fp.Element) []fp.Element {
	x1 := &known[0]
	y1 := &known[1]
	x2 := &known[2]
	y2 := &known[3]
	var rise, run fp.Element
	if x1.Equal(x2) {
		rise.Square(x1)
		fp.MulBy3(&rise)
		run.Double(y1)
	} else {
		rise.Sub(y1, y2)
		run.Sub(x1, x2)
	}
	return []fp.Element{*rise.Div(&rise, &run)}
}

// The lines of one step of the loop. A step has a chord only if it has a digit, and is not the last.
type stepLines struct {
	tangent line
	chord   *line
}

// Each doubling doubles the bound on x, so x is reduced now and then. A line is a factor in the loop's
// heaviest identities, so a walk whose lines are used must do that more often.
const (
	stepsBetweenReductions          = 12
	stepsBetweenReductionsIfNoLines = 48
)

// walk asserts that a₀·P + a₁·σ(P) is infinity, for a point P of a curve, and returns the lines of
// each step. It reduces x after every period of steps.
//
// The last addition is not made. Its line would be vertical, with a value in Fp3.
func (b builder) walk(p, sigmaP point, period int) (lines [Steps]stepLines) {
	digits := curve().digits
	t := addend(digits[Steps], p, sigmaP)
	for i := Steps - 1; i >= 0; i-- {
		t, lines[i].tangent = b.double(t)
		if i > 0 && digits[i].sign != 0 {
			lines[i].chord = new(line)
			t, *lines[i].chord = b.add(t, addend(digits[i], p, sigmaP))
		}
		if i > 0 && i%period == 0 {
			t.x = t.x.Reduced()
		}
	}
	b.assertSamePoint(t, addend(digits[0], p, sigmaP).inverse())
	return lines
}

// walkInG1 asserts that p is a finite point of G1, and returns the lines of its Miller loop.
//
// The map a₀ + a₁·σ has degree 3r. Its kernel is made of G1 and the two points with x = 0. Those
// have y² = −1, which has no root in Fp.
func (b builder) walkInG1(p point) [Steps]stepLines {
	b.assertOnCurve(p, b.Int(1).Neg())
	return b.walk(p, b.sigma(p, curve().omegaG1), stepsBetweenReductions)
}

// assertInG2 asserts that q is a finite point of G2.
//
// On the twist, (0, ±2) are over Fp, so a point of G2 plus one of them would pass the walk. The map
// 1 + σ sends those two to infinity, and G2 to itself. So the prover shows a point that passes the walk,
// and that this map sends to q.
func (b builder) assertInG2(q point) {
	advised := b.Advise(2, solveRoot, q.x, q.y)
	root := point{advised[0], advised[1]}
	b.assertOnCurve(root, b.Int(minusW6))
	sigmaRoot := b.sigma(root, curve().omegaG2)
	b.walk(root, sigmaRoot, stepsBetweenReductionsIfNoLines)

	image, _ := b.add(root, sigmaRoot)
	b.assertSamePoint(q, image)
}
