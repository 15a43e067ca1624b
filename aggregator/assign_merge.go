package aggregator

import (
	"fmt"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// This file assigns the circuits of lifts and joins.

func unsatisfied(err error) error { return fmt.Errorf("%w: %w", keys.ErrUnsatisfied, err) }

func (s Statement) assignMerge(own *keys.Verifier, children []Child) (keys.Circuit, frontend.Circuit, error) {
	w, err := s.MergeWitness(own, children)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	return w.assign(own)
}

func (w *MergeWitness) assign(own *keys.Verifier) (keys.Circuit, frontend.Circuit, error) {
	if w.Role() == keys.RoleJoin {
		return w.assignJoin(own)
	}
	return w.assignLift(own)
}

func (w *MergeWitness) assignLift(own *keys.Verifier) (keys.Circuit, frontend.Circuit, error) {
	if len(w.Children) != 1 {
		return keys.Circuit{}, nil, unsatisfied(fmt.Errorf("a lift verifies one proof, not %d", len(w.Children)))
	}
	key, inputs, err := w.Children[0].instance(own)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	proof, err := snark.DecodeProof(ecc.BW6_761, w.Children[0].Proof)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	assignment, err := lift.Assign(key, proof.(*bw6761.Proof), inputs)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	return LiftCircuit(), assignment, nil
}

func (w *MergeWitness) assignJoin(own *keys.Verifier) (keys.Circuit, frontend.Circuit, error) {
	joinKeys, err := w.joinKeys(own, w.Folds)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	slots := make([]fold.Lifted, len(w.Children))
	for i, child := range w.Children {
		slots[i], err = w.joinSlotOf(own, child)
		if err != nil {
			return keys.Circuit{}, nil, err
		}
	}
	assignment, err := fold.AssignJoin(joinKeys, fold.ContentWithDigest(w.Content.Int()), slots)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	return JoinCircuit(), assignment, nil
}

// joinKeys returns the prover's own keys for this join, or for one under it, which has other folds.
func (w *MergeWitness) joinKeys(own *keys.Verifier, folds []KeyName) (fold.JoinKeys, error) {
	named := Join{Key: w.Key, Lift: w.Lift, Folds: folds}
	return named.ownKeys(own)
}

// joinSlotOf decodes a lift for the slot of a join.
func (w *MergeWitness) joinSlotOf(own *keys.Verifier, child MergeChild) (fold.Lifted, error) {
	key, inputs, err := child.instance(own)
	if err != nil {
		return fold.Lifted{}, err
	}
	proof, err := snark.DecodeProof(ecc.BLS12_377, child.Proof)
	if err != nil {
		return fold.Lifted{}, unsatisfied(err)
	}
	slot := fold.Lifted{
		Proof:   proof.(*bls12377.Proof),
		Inputs:  lift.PublicInputs(key, inputs),
		Fuses:   child.Fuses,
		LeafKey: child.LeafKey.Int(),
		Span:    child.Span.elements(),
	}
	if len(child.Folds) > 0 {
		joinKeys, err := w.joinKeys(own, child.Folds)
		if err != nil {
			return fold.Lifted{}, err
		}
		slot.Folds = joinKeys.Folds
	}
	return slot, nil
}

// instance returns the prover's own key for the child, and the child's public inputs.
func (c MergeChild) instance(own *keys.Verifier) (*lift.Key, []*big.Int, error) {
	key, err := c.ownKey(own)
	if err != nil {
		return nil, nil, err
	}
	inputs := make([]*big.Int, len(c.Inputs))
	for i, input := range c.Inputs {
		inputs[i] = input.Int()
	}
	prepared, err := key.ForLift()
	return prepared, inputs, err
}

func (c MergeChild) ownKey(own *keys.Verifier) (*keys.VerifyingKey, error) {
	if class, isFold := FoldClass(c.Key.Circuit); isFold {
		return c.Key.ownKey(own, FoldCircuit(class), class.Digest())
	}
	return c.Key.ownKey(own, JoinCircuit(), fold.JoinDigest)
}
