package lift

import (
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/emulated"
)

func pointAt(in []value) point { return point{in[0], in[1]} }

func (p point) values() []value { return []value{p.x, p.y} }

// freeSlopes returns answers that a prover might give where a slope is not fixed.
func freeSlopes() []emulated.Cheat {
	return []emulated.Cheat{answering(0, fp.Element{}), answering(0, fp.One()), addingOne(0, 0)}
}

// wantOnlyTheSum wants a gadget whose first advice is a slope to give one point, and no other.
func wantOnlyTheSum(t *testing.T, g gadget, in []fp.Element, want affine) {
	t.Helper()
	if !slices.Equal(g.run(in), coordinates(want)) {
		t.Error("wrong sum")
	}
	if g.holds(in, addingOne(0, 0)) {
		t.Error("another slope holds")
	}
}

func wantNoSlope(t *testing.T, g gadget, in []fp.Element) {
	t.Helper()
	for _, cheat := range append(freeSlopes(), nil) {
		if g.holds(in, cheat) {
			t.Error("a slope leads to infinity")
		}
	}
}

func TestDoubling(t *testing.T) {
	double := newGadget(2, func(b builder, in []value) []value {
		doubled, _ := b.double(pointAt(in))
		return doubled.values()
	})
	n := big.NewInt(7)
	for _, p := range []affine{g1Times(n), affine(g2Times(n)), torsionOfTwist()["3, at (0, 2)"]} {
		wantOnlyTheSum(t, double, coordinates(p), sum(p, p))
	}
	wantNoSlope(t, double, coordinates(torsionOfCurve()["2"]))
}

func TestAddition(t *testing.T) {
	add := newGadget(4, func(b builder, in []value) []value {
		total, _ := b.add(pointAt(in), pointAt(in[2:]))
		return total.values()
	})
	p := g1Times(big.NewInt(7))
	two := torsionOfCurve()["2"]
	three := torsionOfTwist()["3, at (0, 2)"]
	for name, points := range map[string][2]affine{
		"unrelated":        {p, g1Times(big.NewInt(9))},
		"equal":            {p, p},
		"equal with x = 0": {three, three},
		"with opposite y":  {p, sigmaOf(p, curve().omegaG1)},
		"both with y = 0":  {two, sigmaOf(two, curve().omegaG1)},
	} {
		t.Run(name, func(t *testing.T) {
			wantOnlyTheSum(t, add, coordinates(points[:]...), sum(points[0], points[1]))
		})
	}
	for name, p := range map[string]affine{"opposite": p, "opposite with y = 0": two, "opposite with x = 0": three} {
		t.Run(name, func(t *testing.T) { wantNoSlope(t, add, coordinates(p, opposite(p))) })
	}
}

func TestSigmaMultipliesByLambda(t *testing.T) {
	n := big.NewInt(7)
	for omega, p := range map[fp.Element]affine{curve().omegaG1: g1Times(n), curve().omegaG2: affine(g2Times(n))} {
		sigma := newGadget(2, func(b builder, in []value) []value { return b.sigma(pointAt(in), omega).values() })
		if !slices.Equal(sigma.run(coordinates(p)), coordinates(multiple(curve().lambda, p))) {
			t.Error("wrong image")
		}
		if sigma.holds(coordinates(p), addingOne(0, 0)) {
			t.Error("another image holds")
		}
	}
}

func TestPointsAreComparedInBothCoordinates(t *testing.T) {
	same := newGadget(4, func(b builder, in []value) []value {
		b.assertSamePoint(pointAt(in), pointAt(in[2:]))
		return nil
	})
	p := g1Times(big.NewInt(7))
	sameY := opposite(sigmaOf(p, curve().omegaG1))
	for q, want := range map[affine]bool{p: true, opposite(p): false, sameY: false} {
		if got := same.holds(coordinates(p, q), nil); got != want {
			t.Errorf("got %t, want %t", got, want)
		}
	}
}

func TestMembershipOfG1(t *testing.T) {
	inG1 := newGadget(2, func(b builder, in []value) []value {
		b.walkInG1(pointAt(in))
		return nil
	})
	good := g1Times(big.NewInt(99))
	if !inG1.holds(coordinates(good), nil) {
		t.Error("a point of G1 is refused")
	}
	outside := map[string]affine{"infinity": {}, "an isomorphic curve": rescaled(good)}
	for order, small := range torsionOfCurve() {
		outside["order "+order] = small
		outside["plus order "+order] = sum(good, small)
	}
	for name, p := range outside {
		if inG1.holds(coordinates(p), nil) {
			t.Errorf("%s: holds", name)
		}
	}
}

// walkOnTwist is the walk alone, without the map that removes the points of order 3.
var walkOnTwist = sync.OnceValue(func() gadget {
	return newGadget(2, func(b builder, in []value) []value {
		p := pointAt(in)
		b.walk(p, b.sigma(p, curve().omegaG2), stepsBetweenReductionsIfNoLines)
		return nil
	})
})

func TestMembershipOfG2(t *testing.T) {
	inG2 := newGadget(2, func(b builder, in []value) []value {
		b.assertInG2(pointAt(in))
		return nil
	})
	withRoot := func(q, root affine) bool { return inG2.holds(coordinates(q), answering(0, root.X, root.Y)) }
	imageOf := func(root affine) affine { return sum(root, sigmaOf(root, curve().omegaG2)) }
	root := affine(g2Times(big.NewInt(99)))
	good := imageOf(root)
	if !inG2.holds(coordinates(good), nil) || !withRoot(good, root) {
		t.Error("a point of G2 is refused")
	}

	for order, small := range torsionOfTwist() {
		t.Run("order "+order, func(t *testing.T) {
			for _, q := range []affine{small, sum(good, small), {}} {
				for _, root := range []affine{q, small, root, sum(root, small), {}} {
					if withRoot(q, root) {
						t.Error("holds")
					}
				}
			}
			// With a true root, only the walk is left to refuse.
			for _, root := range []affine{small, sum(root, small)} {
				if q := imageOf(root); q != good && withRoot(q, root) {
					t.Error("holds with a true root")
				}
			}
		})
	}
	if withRoot(rescaled(good), rescaled(root)) {
		t.Error("holds on an isomorphic curve")
	}

	three := torsionOfTwist()["3, at (0, 2)"]
	if !walkOnTwist().holds(coordinates(sum(good, three)), nil) {
		t.Error("the walk alone refuses the points of order 3, so the root is not needed")
	}
	// Any root will do, since it is B that the lift goes on to use.
	if !withRoot(good, sum(root, three)) {
		t.Error("another root is refused")
	}
}

// A meeting is an addition in a walk whose two points have the same x.
type meeting struct {
	// call is the number of the advice with its slope.
	call    int
	isEqual bool
}

// meetingsOf walks a point outside any program, until it reaches infinity.
func meetingsOf(p affine, omega fp.Element) []meeting {
	addendAt := func(place int) affine {
		d := curve().digits[place]
		q := p
		if d.isOfA1 {
			q = sigmaOf(p, omega)
		}
		if d.sign < 0 {
			return opposite(q)
		}
		return q
	}
	var meetings []meeting
	t := addendAt(Steps)
	call := 0 // This is σ.
	for i := Steps - 1; i > 0 && t != (affine{}); i-- {
		t = sum(t, t)
		call++
		if curve().digits[i].sign != 0 {
			call++
			if t.X == addendAt(i).X {
				meetings = append(meetings, meeting{call, t == addendAt(i)})
			}
			t = sum(t, addendAt(i))
		}
		if i%stepsBetweenReductionsIfNoLines == 0 {
			call++
		}
	}
	return meetings
}

// Were a slope free where two points meet, the prover could steer the rest of the walk.
func TestSmallOrdersMeetInAWalk(t *testing.T) {
	met := map[bool]int{}
	for order, p := range torsionOfTwist() {
		for _, m := range meetingsOf(p, curve().omegaG2) {
			met[m.isEqual]++
			for _, cheat := range []emulated.Cheat{nil, addingOne(m.call, 0), answering(m.call, fp.One())} {
				if walkOnTwist().holds(coordinates(p), cheat) {
					t.Errorf("order %s: holds after the meeting at call %d", order, m.call)
				}
			}
		}
	}
	if met[true] == 0 || met[false] == 0 {
		t.Errorf("the walks meet %d equal and %d opposite points, want some of each", met[true], met[false])
	}
}
