package gadget

import (
	"math/rand/v2"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
)

func TestAnAuthorsKeyMustHavePrimeOrder(t *testing.T) {
	open := func(key action.PublicKey) func(arith.Scope) {
		return func(s arith.Scope) { OpenKey(s, "key", key) }
	}
	circuit := arithtest.Compile(t, 4, open(action.PublicKey{}))
	base := twistededwards.GetEdwardsCurve().Base
	if trace := arith.Run(open(base.Bytes())); trace.Violation != nil || !circuit.Accepts(trace) {
		t.Fatalf("the base point is refused (%v)", trace.Violation)
	}

	// (√−1, 0) has order 4. No preimage that differs by a point of small order helps a bad key.
	var orderFour twistededwards.PointAffine
	orderFour.X.Sqrt(new(fr.Element).SetInt64(-1))
	small := make([]twistededwards.PointAffine, cofactor)
	small[0].Y.SetOne()
	for i := 1; i < cofactor; i++ {
		small[i].Add(&small[i-1], &orderFour)
	}
	bad := append([]twistededwards.PointAffine{}, small...)
	for _, torsion := range small[1:] {
		bad = append(bad, *new(twistededwards.PointAffine).Add(&base, &torsion))
	}
	for _, key := range bad {
		if arith.Run(open(key.Bytes())).Violation == nil {
			t.Errorf("the native run accepts %v", key)
		}
		for _, torsion := range small {
			preimage := quarterOf(key)
			preimage.Add(&preimage, &torsion)
			if circuit.Accepts(givenPoints(key, preimage)) {
				t.Errorf("the circuit accepts %v", key)
			}
		}
	}

	// The doubling formula leaves out d, so it also doubles the points of other curves.
	offCurve := twistededwards.NewPointAffine(fr.NewElement(2), fr.NewElement(3))
	var multiple twistededwards.PointAffine
	multiple.Double(multiple.Double(&offCurve))
	if circuit.Accepts(givenPoints(multiple, offCurve)) {
		t.Error("the circuit accepts a key of another curve")
	}
}

func givenPoints(key, preimage twistededwards.PointAffine) *arith.Trace {
	return arithtest.Given(coordinates(key).X, coordinates(key).Y, coordinates(preimage).X, coordinates(preimage).Y)
}

func TestAKeyFollowsFromItsX(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for range 16 {
		key, err := action.GenerateKey(random)
		if err != nil {
			t.Fatal(err)
		}
		point, err := PointOf(key.Public())
		if err != nil || KeyWithX(point.X.Element()) != key.Public() {
			t.Errorf("%s does not follow from its x (%v)", key.Public(), err)
		}
	}
	if key := KeyWithX(arith.Element{}); key != (action.PublicKey{}) {
		t.Errorf("0 gives the key %s", key)
	}
}
