package snark

import (
	"bytes"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
)

// committing has two commitments. The second is to the first, as well as to a private wire.
type committing struct {
	Square      frontend.Variable `gnark:",public"`
	Root, Other frontend.Variable
}

func (c *committing) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root), c.Square)
	committer := api.(frontend.Committer)
	first := must(committer.Commit(c.Root, c.Square))
	second := must(committer.Commit(first, c.Other))
	api.AssertIsDifferent(api.Mul(first, c.Other), second)
	return nil
}

func listLengths(pk *groth377.ProvingKey) []int {
	lengths := []int{len(pk.G1.A), len(pk.G1.B), len(pk.G1.Z), len(pk.G1.K), len(pk.G2.B)}
	for _, key := range pk.CommitmentKeys {
		lengths = append(lengths, len(key.Basis), len(key.BasisExpSigma))
	}
	return lengths
}

func TestBaselineKeysServeGnarkAsItsOwnDo(t *testing.T) {
	silenceGnark()
	system := must(frontend.Compile(ecc.BLS12_377.ScalarField(), r1cs.NewBuilder, new(committing)))
	var written bytes.Buffer
	must(system.WriteTo(&written))
	baseline := must(ReadBaseline(&written))
	pk, vk, err := baseline.Setup(t.Context(), usual)
	check(t, err)

	witness := must(frontend.NewWitness(&committing{Square: 9, Root: 3, Other: 5}, system.Field()))
	proof := must(groth16.Prove(system, pk, witness))
	check(t, groth16.Verify(proof, vk, must(witness.Public())))
	other := must(frontend.NewWitness(&committing{Square: 16}, system.Field(), frontend.PublicOnly()))
	if groth16.Verify(proof, vk, other) == nil {
		t.Error("the proof holds for another input")
	}

	gnarks, _, err := groth16.Setup(system)
	check(t, err)
	got := listLengths(pk)
	want := listLengths(gnarks.(*groth377.ProvingKey))
	if !slices.Equal(got, want) {
		t.Errorf("the key's lists have %v points, and those of gnark's have %v", got, want)
	}
}
