package game

import (
	"context"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// Prove judges party's own action, and if it uses a secret returns it
// with the proof that others need in place of that secret. The prover is of the
// game's action circuit, under the key that the setup names.
func (p *Position) Prove(ctx context.Context, a action.Signed, party Party, prover ActionProver) (*Transition, error) {
	t, err := p.Force(a, party)
	if err != nil {
		return nil, err
	}
	if p.kindOf(a.Action).Secret == rules.Public {
		return t, nil
	}
	t.Signed.Proof, err = prover.ProveAction(ctx, *p.setup.ActionKey, t.Witness)
	if err != nil {
		return nil, err
	}
	t.Witness.Advice = nil // it holds the secret
	return t, nil
}

// checkProof verifies the proof that stands in for a secret.
func (p *Position) checkProof(t *Transition) error {
	if p.verifier == nil {
		return fmt.Errorf("%w: checking a secret action needs the action key of %s", ErrMissingKeys, p.game.Name)
	}
	if p.verifier.VerifyAction(t.Witness.From, t.Witness.To, t.Signed.Proof) != nil {
		return p.reject(rules.BadProof, "it has no valid proof that it follows from the seat's secret")
	}
	return nil
}
