package aggregator_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// lax has the two public inputs of a leaf or a fold, and accepts any values for them.
type lax struct {
	First, Second frontend.Variable `gnark:",public"`
	Copies        [2]frontend.Variable
}

func (c *lax) Define(api frontend.API) error {
	api.AssertIsEqual(c.First, c.Copies[0])
	api.AssertIsEqual(c.Second, c.Copies[1])
	return nil
}

// proveLaxly stores keys for lax under a real circuit's name, and proves with them.
func proveLaxly(
	t *testing.T, set *keys.Set, circuit keys.Circuit, first, second frontend.Variable,
) (aggregator.KeyName, aggregator.Groth16) {
	circuit.New = func() frontend.Circuit { return new(lax) }
	prover := must(set.Prover(t.Context(), circuit))
	assignment := &lax{First: first, Second: second, Copies: [2]frontend.Variable{first, second}}
	proof := must(prover.Prove(t.Context(), assignment, keys.ProveOptions{}))
	return nameOf(prover.VerifyingKey()), snark.EncodeProof(proof)
}

// forgeSpan proves any span at all, by lax keys that it stores under the name of a leaf's or a fold's circuit.
func forgeSpan(
	t *testing.T, set *keys.Set, circuit keys.Circuit, span aggregator.Span,
) (aggregator.Statement, aggregator.Groth16) {
	statement := aggregator.Statement{Spans: []aggregator.Span{span}}
	from := fr.Element(span.From)
	to := fr.Element(span.To)
	var proof aggregator.Groth16
	if circuit.Role == keys.RoleLeaf {
		statement.Leaf, proof = proveLaxly(t, set, circuit, from, to)
		return statement, proof
	}
	leafKey := must(set.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))
	inputs := fold.PublicInputs(leafKey.Key.(*bls12377.VerifyingKey), []fold.Span{{From: from, To: to}})
	statement.Leaf = nameOf(leafKey)
	statement.Fold, proof = proveLaxly(t, set, circuit, inputs[0], inputs[1])
	return statement, proof
}

// Nim has no pins, like any game whose author gave none.
func TestKeysForAnotherCircuitAreRefused(t *testing.T) {
	skipIfShort(t)
	// The claim gives each player the other's score.
	claim := planOf(sevenActions(), wholeGame).Claim
	swapped := &claim.Matches[0]
	slices.Reverse(swapped.To.Scores)
	swapped.Outcome = summarize(*swapped).Outcome

	circuits := []keys.Circuit{keys.ActionCircuit(nim.Game), keys.PackCircuit(nim.Game), aggregator.FoldCircuit(17)}
	for _, circuit := range circuits {
		laxSet := newKeySet(t)
		statement, evidence := forgeSpan(t, laxSet, circuit, spanOf(*swapped))
		forged := &aggregator.Proof{
			Claim:      claim,
			Statements: []aggregator.Statement{statement},
			Proofs:     []aggregator.Groth16{evidence},
		}

		var exported bytes.Buffer
		must(laxSet.Export(t.Context(), &exported, keys.VerifyingKeys))
		for _, own := range []*keys.Verifier{laxSet.Verifier(), must(keys.ReadVerifier(&exported))} {
			err := aggregator.Verifier{Games: games, Keys: own}.Verify(forged)
			if !errors.Is(err, keys.ErrMismatch) || !strings.Contains(err.Error(), circuit.Name+" was made for") {
				t.Errorf("%s: got %v", circuit.Name, err)
			}
		}
	}
}
