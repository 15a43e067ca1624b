package fold

import (
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/algebra/native/sw_bls12377"
	recursion "github.com/consensys/gnark/std/recursion/groth16"
	"github.com/consensys/gnark/test"

	"github.com/turnfold/turnfold/internal/circuittest"
)

type (
	oracleG1     = sw_bls12377.G1Affine
	oracleG2     = sw_bls12377.G2Affine
	oracleScalar = sw_bls12377.ScalarField
)

// oracle verifies one proof with gnark's own recursion.
type oracle struct {
	Key    recursion.VerifyingKey[oracleG1, oracleG2, sw_bls12377.GT]
	Proof  recursion.Proof[oracleG1, oracleG2]
	Public recursion.Witness[oracleScalar]
}

func (o *oracle) Define(api frontend.API) error {
	verifier := must(recursion.NewVerifier[oracleScalar, oracleG1, oracleG2, sw_bls12377.GT](api))
	return verifier.AssertProof(o.Key, o.Proof, o.Public, recursion.WithSubgroupCheck())
}

func oracleAccepts(leaf Leaf) bool {
	states := &stride{From: leaf.From, To: leaf.To}
	public := must(frontend.NewWitness(states, ecc.BLS12_377.ScalarField(), frontend.PublicOnly()))
	shape := &oracle{
		Key:    recursion.PlaceholderVerifyingKey[oracleG1, oracleG2, sw_bls12377.GT](ours().system),
		Public: recursion.PlaceholderWitness[oracleScalar](ours().system),
	}
	return test.IsSolved(shape, &oracle{
		Key:    must(recursion.ValueOfVerifyingKey[oracleG1, oracleG2, sw_bls12377.GT](ours().key)),
		Proof:  must(recursion.ValueOfProof[oracleG1, oracleG2](leaf.Proof)),
		Public: must(recursion.ValueOfWitness[oracleScalar](public)),
	}, ecc.BW6_761.ScalarField()) == nil
}

func TestAgreesWithGnarkRecursion(t *testing.T) {
	circuittest.SkipIfShort(t)
	good := ours().leaf(state(-12345), state(67890))
	agree := func(name string, leaf Leaf, want bool) {
		folds := solve(narrowSystem(), narrowFold([]Leaf{leaf})) == nil
		if accepts := oracleAccepts(leaf); folds != want || accepts != want {
			t.Errorf("%s: the fold says %t and gnark says %t, want %t", name, folds, accepts, want)
		}
	}
	agree("good", good, true)
	negateAAndB := func(p *proof) {
		p.Ar.Neg(&p.Ar)
		p.Bs.Neg(&p.Bs)
	}
	agree("re-randomised", spoiled(good, negateAAndB), true)
	agree("other states", Leaf{Span: span(3, 4), Proof: good.Proof}, false)
	agree("another key", theirs().leaf(good.From, good.To), false)
	for name, spoil := range spoilers() {
		agree(name, spoiled(good, spoil), false)
	}
}
