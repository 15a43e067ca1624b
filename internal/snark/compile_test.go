package snark

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	tedwards "github.com/consensys/gnark-crypto/ecc/twistededwards"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/algebra/native/twistededwards"
	"github.com/consensys/gnark/std/lookup/logderivlookup"
	"github.com/consensys/gnark/std/math/emulated"
	"github.com/consensys/gnark/std/rangecheck"
)

// gadget is whatever its function does with two inputs.
type gadget struct {
	X      frontend.Variable `gnark:",public"`
	Y      frontend.Variable
	define func(api frontend.API, x, y frontend.Variable)
}

func (g *gadget) Define(api frontend.API) error {
	g.define(api, g.X, g.Y)
	return nil
}

func TestCompileNamesTheCauseOfACommitment(t *testing.T) {
	for cause, define := range map[string]func(api frontend.API, x, y frontend.Variable){
		"a call to Commit": func(api frontend.API, x, y frontend.Variable) {
			api.AssertIsDifferent(must(api.(frontend.Committer).Commit(y)), x)
		},
		"std/rangecheck": func(api frontend.API, _, y frontend.Variable) { rangecheck.New(api).Check(y, 16) },
		"logderivlookup": func(api frontend.API, x, y frontend.Variable) {
			table := logderivlookup.New(api)
			table.Insert(x)
			api.AssertIsEqual(table.Lookup(y)[0], x)
		},
		"std/math/emulated": func(api frontend.API, x, y frontend.Variable) {
			field := must(emulated.NewField[emulated.Secp256k1Fp](api))
			e := field.FromBits(x, y)
			field.AssertIsEqual(field.Mul(e, e), e)
		},
		"twisted Edwards ScalarMul": func(api frontend.API, x, y frontend.Variable) {
			edwards := must(twistededwards.NewEdCurve(api, tedwards.BLS12_377))
			edwards.ScalarMul(twistededwards.Point{X: x, Y: y}, y)
		},
	} {
		_, err := Compile(ecc.BLS12_377, &gadget{define: define})
		wantError(t, err, ErrCommitment, cause)
	}
}

func TestCompileRefusesOtherCurves(t *testing.T) {
	if _, err := Compile(ecc.BN254, &chain{Rounds: 1}); err == nil {
		t.Error("compiled for BN254")
	}
}

// Key sets hold these digests: a change here would make every existing key useless.
func TestDigestIsTheSameEverywhere(t *testing.T) {
	for curve, want := range map[ecc.ID]string{
		ecc.BLS12_377: "e39e2e6b6c53481318dbda3545f344d3d1fc8277b91ef014b97b2ccb32b758d2",
		ecc.BW6_761:   "32d8d732c09fb48410c0f2202dcd4473056f1df9f20c87808b8c5d1c1f5bad66",
	} {
		shape := smallChain
		if got := fmt.Sprintf("%x", must(Compile(curve, &shape)).Digest()); got != want {
			t.Errorf("digest on %s is %s, want %s", curve, got, want)
		}
	}
}

func TestDigestFollowsTheConstraintsAlone(t *testing.T) {
	digest := func(define func(api frontend.API, x, y frontend.Variable)) [32]byte {
		return must(Compile(ecc.BLS12_377, &gadget{define: define})).Digest()
	}
	plain := digest(func(api frontend.API, x, y frontend.Variable) { api.AssertIsEqual(api.Mul(x, y), 11) })
	logged := digest(func(api frontend.API, x, y frontend.Variable) {
		api.Println(api.Mul(x, 99))
		api.AssertIsEqual(api.Mul(x, y), 11)
	})
	if logged != plain {
		t.Error("a log line changed the digest")
	}
	for change, define := range map[string]func(api frontend.API, x, y frontend.Variable){
		"constant": func(api frontend.API, x, y frontend.Variable) { api.AssertIsEqual(api.Mul(x, y), 12) },
		"wire":     func(api frontend.API, x, _ frontend.Variable) { api.AssertIsEqual(api.Mul(x, x), 11) },
		"order":    func(api frontend.API, x, y frontend.Variable) { api.AssertIsEqual(api.Mul(y, x), 11) },
	} {
		if digest(define) == plain {
			t.Errorf("another %s left the digest as it was", change)
		}
	}
}

func TestSavedCircuitProves(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		var saved bytes.Buffer
		must(f.circuit.WriteTo(&saved))
		restored := must(ReadCircuit(curve, &saved))
		if restored.Digest() != f.circuit.Digest() {
			t.Error("the digest changed")
		}
		f.prover = must(NewProver(restored, f.pk, f.vk, usual))
		f.verify(t, f.prove(t))
	})
}
