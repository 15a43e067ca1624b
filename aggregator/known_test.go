package aggregator_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	inner "github.com/consensys/gnark/backend/groth16/bls12-377"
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
	return aggregator.KeyName{Circuit: circuit.Name, Key: prover.VerifyingKey().Digest()}, snark.EncodeProof(proof)
}

// Nim has no pins, like any game whose author gave none.
func TestKeysForAnotherCircuitAreRefused(t *testing.T) {
	claim := planOf(sevenActions(), aggregator.Selection{}).Claim
	swapped := &claim.Matches[0]
	slices.Reverse(swapped.To.Scores)
	span := must(must(sevenActions().Begin(games, nil)).Span(swapped.From, swapped.To))
	swapped.Outcome = span.Outcome

	circuits := []keys.Circuit{keys.ActionCircuit(nim.Game), keys.PackCircuit(nim.Game), aggregator.FoldCircuit(17)}
	for _, circuit := range circuits {
		laxSet := must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
		statement := aggregator.Statement{Spans: []aggregator.Span{{From: span.From, To: span.To}}}
		var evidence aggregator.Groth16
		if _, isFold := aggregator.FoldClass(circuit.Name); isFold {
			leaf := must(laxSet.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))
			spans := []fold.Span{{From: fr.Element(span.From), To: fr.Element(span.To)}}
			inputs := fold.PublicInputs(leaf.Key.(*inner.VerifyingKey), spans)
			statement.Leaf = aggregator.KeyName{Circuit: leaf.Circuit, Key: leaf.Digest()}
			statement.Fold, evidence = proveLaxly(t, laxSet, circuit, inputs[0], inputs[1])
		} else {
			statement.Leaf, evidence = proveLaxly(t, laxSet, circuit, fr.Element(span.From), fr.Element(span.To))
		}
		forged := &aggregator.Proof{
			Claim: claim, Statements: []aggregator.Statement{statement}, Proofs: []aggregator.Groth16{evidence},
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
