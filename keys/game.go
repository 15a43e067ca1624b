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

// This file names a game's circuits, and lets package game prove and verify secret actions.

// ActionCircuit returns the circuit that proves one action of g.
func ActionCircuit(g *rules.Game) Circuit {
	return Circuit{
		Name:  fmt.Sprintf("%s/%d/action", g.Name, g.Version),
		Role:  RoleLeaf,
		Curve: ecc.BLS12_377,
		New:   func() frontend.Circuit { return game.NewCircuit(g) },
	}
}

// PackCircuit returns the circuit that proves up to g.PackSize actions at once. A game with
// secrets has none.
func PackCircuit(g *rules.Game) Circuit {
	return Circuit{
		Name:  fmt.Sprintf("%s/%d/pack", g.Name, g.Version),
		Role:  RoleLeaf,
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
	if err := key.Match(Digest(named)); err != nil {
		return nil, err
	}
	return key, nil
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

// ActionProver implements [game.ProvingKeys], so that a prover from [ReadProver] can stand in
// for a key set. It fails with [ErrMissing] unless p is a prover of g's [ActionCircuit].
func (p *Prover) ActionProver(_ context.Context, g *rules.Game) (game.ActionProver, error) {
	if needed := ActionCircuit(g).Name; p.vk.Circuit != needed {
		return nil, fmt.Errorf("%w: the prover is of %s, not %s", ErrMissing, p.vk.Circuit, needed)
	}
	return p, nil
}

// ActionKey implements [game.ActionProver].
func (p *Prover) ActionKey() game.KeyDigest { return game.KeyDigest(p.vk.Digest()) }

// ProveAction implements [game.ActionProver].
func (p *Prover) ProveAction(ctx context.Context, named game.KeyDigest, w game.Witness) (action.Groth16, error) {
	return p.ProveActionWith(ctx, named, w, ProveOptions{})
}

// ProveActionWith is [Prover.ProveAction] with options, such as to follow its stages.
func (p *Prover) ProveActionWith(
	ctx context.Context, named game.KeyDigest, w game.Witness, opts ProveOptions,
) (action.Groth16, error) {
	if err := p.vk.Match(Digest(named)); err != nil {
		return nil, err
	}
	proof, err := p.Prove(ctx, w.Assignment(), opts)
	if errors.Is(err, ErrUnsatisfied) {
		// The solver's own error would quote the witness, which holds a secret.
		return nil, ErrUnsatisfied
	}
	if err != nil {
		return nil, err
	}
	return snark.EncodeProof(proof), nil
}
