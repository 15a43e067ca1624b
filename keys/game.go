package keys

import (
	"context"
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules"
)

// This file names a game's circuits, and gives package game its proofs of secret actions.

// ActionCircuit returns the circuit that proves one action of g.
func ActionCircuit(g *rules.Game) Circuit {
	return Circuit{
		Name:  fmt.Sprintf("%s/%d/action", g.Name, g.Version),
		Curve: ecc.BLS12_377,
		New:   func() frontend.Circuit { return game.NewCircuit(g) },
	}
}

// PackCircuit returns the circuit that proves up to g.PackSize actions at once. A game with
// secrets has none.
func PackCircuit(g *rules.Game) Circuit {
	return Circuit{
		Name:  fmt.Sprintf("%s/%d/pack", g.Name, g.Version),
		Curve: ecc.BLS12_377,
		New:   func() frontend.Circuit { return game.NewPackCircuit(g) },
	}
}

// ActionVerifier implements [game.VerifyingKeys]. A nil Verifier has no keys.
func (v *Verifier) ActionVerifier(g *rules.Game, named game.KeyDigest) (game.ActionVerifier, error) {
	if v == nil {
		return nil, fmt.Errorf("%w: a match of %s cannot be checked without them", ErrMissing, g.Name)
	}
	key, err := v.KeyFor(ActionCircuit(g), g.Pins().Action...)
	if err != nil {
		return nil, err
	}
	return key, key.Match(Digest(named))
}

// VerifyAction implements [game.ActionVerifier].
func (k *VerifyingKey) VerifyAction(from, to game.Digest, proof action.Groth16) error {
	return snark.VerifyEncoded(k.Key, proof, fr.Element(from), fr.Element(to))
}

// ActionProver implements [game.ProvingKeys].
func (s *Set) ActionProver(ctx context.Context, g *rules.Game) (game.ActionProver, error) {
	prover, err := s.Prover(ctx, ActionCircuit(g))
	if err != nil {
		return nil, err
	}
	return prover, nil
}

// ActionKey implements [game.ActionProver].
func (p *Prover) ActionKey() game.KeyDigest { return game.KeyDigest(p.vk.Digest()) }

// ProveAction implements [game.ActionProver].
func (p *Prover) ProveAction(ctx context.Context, named game.KeyDigest, w game.Witness) (action.Groth16, error) {
	if err := p.vk.Match(Digest(named)); err != nil {
		return nil, err
	}
	proof, err := p.Prove(ctx, w.Assignment(), ProveOptions{})
	if errors.Is(err, ErrUnsatisfied) {
		// The solver's own account would quote the witness, which holds a secret.
		return nil, ErrUnsatisfied
	}
	if err != nil {
		return nil, err
	}
	return snark.EncodeProof(proof), nil
}
