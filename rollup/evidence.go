package rollup

import (
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// Evidence is what a season file and a receipt both have behind their claims.
type Evidence struct {
	Keys Keys `json:"keys"`
	// Proofs has one proof, that steps lead from the season's first state to its latest.
	Proofs []aggregator.Groth16 `json:"proofs"`
	// Signature is the operator's, of those two states. To take in a match needs no secret, so without it anyone who
	// has the proving keys could fork or extend the season in the operator's name.
	Signature action.Signature `json:"signature"`
}

// published is the message of that signature. Its tag keeps it from serving as an order in a step.
func published(first, latest game.Digest) action.Message {
	return action.Message{State: latest, History: publishedTag.Hash(first.Value()).Element()}
}

func (h head) evidence() (Evidence, error) {
	if h.Proof == nil {
		return Evidence{}, notFound("the season has no match yet, and so no proof")
	}
	signature, err := h.Operator.Sign(published(h.ID, h.State.knownDigest()))
	return Evidence{Keys: h.Keys, Proofs: []aggregator.Groth16{h.Proof}, Signature: signature}, err
}

// check verifies the proof and the signature, for a heading whose states the caller has worked out.
func (e Evidence) check(own ownKeys, h Heading) error {
	if len(e.Proofs) != 1 {
		return invalid("it has %d proofs, not one", len(e.Proofs))
	}
	claim := fold.SeasonClaim{Start: fr.Element(h.Season), State: fr.Element(h.State)}
	inputs, err := fold.SeasonInputs(own.SeasonKeys, claim)
	if err != nil {
		return fmt.Errorf("%w: %w", keys.ErrMismatch, err)
	}
	if err := aggregator.CheckProof(own.season, inputs, e.Proofs[0]); err != nil {
		return err
	}
	operator, err := gadget.PointOf(h.Operator)
	if err != nil || !operator.Verify(published(h.Season, h.State), e.Signature) {
		return invalid("its operator has not signed it")
	}
	return nil
}
