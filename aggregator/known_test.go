package aggregator_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// forgeSpan proves any span at all, by lax keys that it stores under the name of a leaf's or a fold's circuit.
func forgeSpan(
	t *testing.T, set *keys.Set, circuit keys.Circuit, span aggregator.Span,
) (aggregator.Statement, aggregator.Groth16) {
	prover := laxProver(set, circuit)
	laxKey := nameOf(prover.VerifyingKey())
	spans := []aggregator.Span{span}
	if circuit.Role == keys.RoleLeaf {
		return aggregator.Statement{Leaf: laxKey, Spans: spans}, proveLaxly(prover, inputsOfLeaf(span))
	}
	leafKey := must(set.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))
	statement := aggregator.Statement{Leaf: nameOf(leafKey), Fold: laxKey, Spans: spans}
	return statement, proveLaxly(prover, inputsOfFold(leafKey, span))
}

// swappedScores returns the claim of the match of seven actions, in which each player has the other's score.
func swappedScores() aggregator.Claim {
	claim := planOf(sevenActions(), wholeGame).Claim
	swapped := &claim.Matches[0]
	slices.Reverse(swapped.To.Scores)
	swapped.Outcome = summarize(*swapped).Outcome
	return claim
}

// Nim has no pins, like any game whose author gave none.
func TestKeysForAnotherCircuitAreRefused(t *testing.T) {
	skipIfShort(t)
	claim := swappedScores()
	circuits := []keys.Circuit{keys.ActionCircuit(nim.Game), keys.PackCircuit(nim.Game), aggregator.FoldCircuit(17)}
	for _, circuit := range circuits {
		laxSet := newKeySet(t)
		statement, evidence := forgeSpan(t, laxSet, circuit, spanOf(claim.Matches[0]))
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
