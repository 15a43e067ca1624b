package fold

import (
	"math/big"
	"slices"
	"testing"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"

	"github.com/turnfold/turnfold/internal/circuittest"
)

func pairOf(p bls12377.G1Affine, q bls12377.G2Affine) []variable {
	return slices.Concat(g1Of(p).coordinates(), g2Of(q).coordinates())
}

func TestPairingProducts(t *testing.T) {
	circuittest.SkipIfShort(t)
	isOne := newGadget(18, func(b builder, in []variable) []variable {
		var pairs []pair
		for v := range slices.Chunk(in, 6) {
			pairs = append(pairs, pair{g1At(v), g2At(v[2:])})
		}
		b.assertPairingIsOne(pairs)
		return nil
	})
	e := func(m, n int64) []variable { return pairOf(g1Times(big.NewInt(m)), g2Times(big.NewInt(n))) }

	// Were the Miller loop's result a square only by chance, half of these would fail.
	for n := range int64(32) {
		wantAccepted(t, isOne.check(slices.Concat(e(n+2, 3), e(5, 7), e(-1, 3*(n+2)+35))))
	}

	unbalanced := slices.Concat(e(2, 3), e(5, 7), e(-1, 40))
	wantRefused(t, isOne.check(unbalanced))
	wantRefused(t, isOne.check(unbalanced, answer(residueHint, make([]fp.Element, 6)...)))

	// A pairing with infinity is 1, which would let a proof drop out of the product.
	wantRefused(t, isOne.check(slices.Concat(e(2, 3), e(-1, 6), e(5, 0))))
	wantRefused(t, isOne.check(slices.Concat(e(2, 3), e(-1, 6), e(0, 5))))
}

func TestMembershipOfG2(t *testing.T) {
	inG2 := newGadget(6, func(b builder, in []variable) []variable {
		b.millerLoop(e12Of(e2{1, 0}), []pair{{g1At(in), g2At(in[2:])}})
		return nil
	})
	p := g1Times(big.NewInt(3))
	good := g2Times(big.NewInt(5))
	outside := twistCofactorPoint()
	wantAccepted(t, inG2.check(pairOf(p, good)))
	if !outside.IsOnCurve() || outside.IsInfinity() {
		t.Fatal("the test's point is not on the twist")
	}
	wantRefused(t, inG2.check(pairOf(p, outside)))
	wantRefused(t, inG2.check(pairOf(p, *outside.Add(&outside, &good))))
}

func TestWalkMustEndAtTheFrobeniusImage(t *testing.T) {
	ends := newGadget(8, func(b builder, in []variable) []variable {
		(&walk{b: b, q: g2At(in), t: g2At(in[4:])}).assertInG2()
		return nil
	})
	start := g2Of(g2Times(big.NewInt(1)))
	end := g2Of(g2Times(new(big.Int).SetUint64(seed)))
	in := slices.Concat(start.coordinates(), end.coordinates())
	wantAccepted(t, ends.check(in))
	for i := range in {
		wantRefused(t, ends.check(slices.Replace(slices.Clone(in), i, i+1, 1)))
	}
}

func TestWalkStartsOnTheTwist(t *testing.T) {
	start := newGadget(6, func(b builder, in []variable) []variable {
		b.startWalk(g1At(in), g2At(in[2:]))
		return nil
	})
	p := g1Times(big.NewInt(3))
	q := g2Times(big.NewInt(5))
	wantAccepted(t, start.check(pairOf(p, q)))
	wantRefused(t, start.check(pairOf(p, bls12377.G2Affine{})))
	wantRefused(t, start.check(pairOf(p, rescaled2(q))))
	wantRefused(t, start.check(pairOf(pointOfOrder(2), q)))
	wantRefused(t, start.check(pairOf(pointOfOrder(3), q)))
}

// Given the same point twice, the hint answers with the tangent. But any other line
// through the point would pass as well.
func TestChordNeedsDistinctPoints(t *testing.T) {
	chord := newGadget(10, func(b builder, in []variable) []variable {
		w := b.startWalk(g1At(in), g2At(in[2:]))
		w.t = b.startWalk(g1At(in), g2At(in[6:])).t
		w.add()
		return nil
	})
	start := pairOf(g1Times(big.NewInt(3)), g2Times(big.NewInt(5)))
	wantAccepted(t, chord.check(slices.Concat(start, g2Of(g2Times(big.NewInt(6))).coordinates())))
	wantRefused(t, chord.check(slices.Concat(start, start[2:])))
}

func TestProductInFp12(t *testing.T) {
	multiply := newGadget(2*degree, func(b builder, in []variable) []variable {
		return b.mul12(in[:degree], in[degree:])
	})
	coefficients := func(x bls12377.E12) e12 {
		return e12Of(e2Of(x.C0.B0), e2Of(x.C1.B0), e2Of(x.C0.B1), e2Of(x.C1.B1), e2Of(x.C0.B2), e2Of(x.C1.B2))
	}
	var f, g, want bls12377.E12
	must(f.SetRandom())
	must(g.SetRandom())
	got := must(multiply.run(slices.Concat(coefficients(f), coefficients(g))))
	for i, c := range coefficients(*want.Mul(&f, &g)) {
		if constant(got[i]) != c {
			t.Errorf("coefficient %d is wrong", i)
		}
	}
}
