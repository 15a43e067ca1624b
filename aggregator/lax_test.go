package aggregator_test

import (
	"context"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// lax has as many public inputs as a real circuit, and accepts any values for them.
type lax struct {
	Inputs []frontend.Variable `gnark:",public"`
	Copies []frontend.Variable
}

func (c *lax) Define(api frontend.API) error {
	for i, input := range c.Inputs {
		api.AssertIsEqual(input, c.Copies[i])
	}
	return nil
}

// laxProver stores keys for lax under a real circuit's name.
func laxProver(set *keys.Set, circuit keys.Circuit) *keys.Prover {
	inputs := 2
	if circuit.Role == keys.RoleLift {
		inputs = 1 + lift.Halves
	}
	circuit.New = func() frontend.Circuit {
		return &lax{Inputs: make([]frontend.Variable, inputs), Copies: make([]frontend.Variable, inputs)}
	}
	return must(set.Prover(context.Background(), circuit))
}

func proveLaxly(prover *keys.Prover, inputs []*big.Int) aggregator.Groth16 {
	var values []frontend.Variable
	for _, input := range inputs {
		values = append(values, input)
	}
	proof := must(prover.Prove(context.Background(), &lax{Inputs: values, Copies: values}, keys.ProveOptions{}))
	return snark.EncodeProof(proof)
}

func foldSpanOf(span aggregator.Span) fold.Span {
	return fold.Span{From: fr.Element(span.From), To: fr.Element(span.To)}
}

func onBLS12377(key *keys.VerifyingKey) *bls12377.VerifyingKey {
	return key.Key.(*bls12377.VerifyingKey)
}

func inputsOfLeaf(span aggregator.Span) []*big.Int {
	elements := foldSpanOf(span)
	return []*big.Int{elements.From.BigInt(new(big.Int)), elements.To.BigInt(new(big.Int))}
}

func inputsOfFold(leafKey *keys.VerifyingKey, span aggregator.Span) []*big.Int {
	return fold.PublicInputs(onBLS12377(leafKey), []fold.Span{foldSpanOf(span)})
}
