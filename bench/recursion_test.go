package bench

import (
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
	sw "github.com/consensys/gnark/std/algebra/native/sw_bls12377"
	std "github.com/consensys/gnark/std/recursion/groth16"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// stockRecursion has a recursion's inputs, and checks them with gnark's own verifier.
type stockRecursion recursion

func (c *stockRecursion) Define(api frontend.API) error {
	verifier := must(std.NewVerifier[sw.ScalarField, sw.G1Affine, sw.G2Affine, sw.GT](withoutRangeChecks{api}))
	key := must(std.ValueOfVerifyingKeyFixed[sw.G1Affine, sw.G2Affine, sw.GT](c.key))
	states := slices.Concat([]sw.Scalar{c.From}, c.Between, []sw.Scalar{c.To})
	for i, p := range c.Proofs {
		proof := std.Proof[sw.G1Affine, sw.G2Affine]{Ar: p.A, Bs: p.B, Krs: p.C}
		span := std.Witness[sw.ScalarField]{Public: states[i : i+2]}
		if err := verifier.AssertProof(key, proof, span, std.WithSubgroupCheck()); err != nil {
			return err
		}
	}
	return nil
}

func TestRecursionHasTheConstraintsOfGnarksOwn(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles four pairing checks")
	}
	t.Parallel()
	action := keys.ActionCircuit(nim.Game)
	compiled := must(snark.Compile(action.Curve, action.New()))
	_, key, err := snark.Setup(t.Context(), compiled, must(backend.Choose("")), snark.SetupOptions{})
	if err != nil {
		t.Fatal(err)
	}
	ours := must(snark.Compile(ecc.BW6_761, newRecursion(key, 2)))
	stock := must(snark.Compile(ecc.BW6_761, (*stockRecursion)(newRecursion(key, 2))))
	if ours.Digest() != stock.Digest() {
		t.Errorf("the two differ: ours has %d constraints, and gnark's %d",
			ours.System().GetNbConstraints(), stock.System().GetNbConstraints())
	}
}
