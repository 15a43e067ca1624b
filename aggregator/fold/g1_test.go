package fold

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
)

func TestMembershipOfG1(t *testing.T) {
	inG1 := newGadget(2, func(b builder, in []variable) []variable {
		b.assertInG1(g1At(in))
		return nil
	})
	withRoot := func(p, root bls12377.G1Affine) error {
		return inG1.check(g1Of(p).coordinates(), answer(cofactorRootHint, root.X, root.Y))
	}
	cofactor := new(big.Int).SetUint64(seed - 1)
	root := g1Times(big.NewInt(99))
	good := times(cofactor, root)
	wantAccepted(t, inG1.check(g1Of(good).coordinates()))
	wantAccepted(t, withRoot(good, root))

	for _, order := range []uint64{2, 3, 4, 6, 7, 13, 21, 499, 1 << 46, seed - 1} {
		t.Run(fmt.Sprint("order ", order), func(t *testing.T) {
			small := pointOfOrder(order)
			for _, p := range []bls12377.G1Affine{small, plus(good, small), {}} {
				wantRefused(t, inG1.check(g1Of(p).coordinates()))
				for _, root := range []bls12377.G1Affine{p, small, root, plus(root, small), {}} {
					wantRefused(t, withRoot(p, root))
				}
			}
			wantRefused(t, withRoot(good, small))
			// Any preimage will do, since it is p that the fold goes on to use.
			wantAccepted(t, withRoot(good, plus(root, small)))
		})
	}

	t.Run("off the curve", func(t *testing.T) {
		wantRefused(t, withRoot(rescaled1(good), rescaled1(root)))
		wantRefused(t, withRoot(bls12377.G1Affine{X: fp.One(), Y: good.Y}, root))
	})
}

// Adding a point to itself would leave the slope free. Adding its opposite would
// reach infinity.
func TestAdditionNeedsDistinctX(t *testing.T) {
	add := newGadget(4, func(b builder, in []variable) []variable {
		return b.add(g1At(in), g1At(in[2:])).coordinates()
	})
	in := func(m, n int64) []variable {
		return slices.Concat(g1Of(g1Times(big.NewInt(m))).coordinates(), g1Of(g1Times(big.NewInt(n))).coordinates())
	}
	if got := readG1(must(add.run(in(2, 3)))); got != g1Times(big.NewInt(5)) {
		t.Error("wrong sum")
	}
	wantRefused(t, add.check(in(2, 2)))
	wantRefused(t, add.check(in(2, -2)))
}
