package aggregator

import (
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// This file makes the witnesses of lifts and joins.

func unsatisfied(err error) error { return fmt.Errorf("%w: %w", keys.ErrUnsatisfied, err) }

func (s Statement) assignLift(own *keys.Verifier, children []Child) (keys.Circuit, frontend.Circuit, error) {
	if len(children) != 1 {
		return keys.Circuit{}, nil, unsatisfied(fmt.Errorf("a lift verifies one proof, not %d", len(children)))
	}
	key, inputs, err := s.liftedInstance(own)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	proof, err := snark.DecodeProof(ecc.BW6_761, children[0].Proof)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	assignment, err := lift.Assign(key, proof.(*bw6761.Proof), inputs)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	return LiftCircuit(), assignment, nil
}

func (s Statement) assignJoin(own *keys.Verifier, lifts []Child) (keys.Circuit, frontend.Circuit, error) {
	joinKeys, err := s.Join.ownKeys(own)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	content, err := s.Join.content(own)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	slots := make([]fold.Lifted, len(lifts))
	for i, child := range lifts {
		slots[i], err = joinSlotOf(own, child)
		if err != nil {
			return keys.Circuit{}, nil, err
		}
		slots[i].Fuses = i > 0 && fuses(lifts[i-1].Statement, child.Statement)
	}
	assignment, err := fold.AssignJoin(joinKeys, content, slots)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	return JoinCircuit(), assignment, nil
}

// joinSlotOf decodes a lift for the slot of a join.
func joinSlotOf(own *keys.Verifier, child Child) (fold.Lifted, error) {
	s := child.Statement
	if s.Role() != keys.RoleLift {
		return fold.Lifted{}, unsatisfied(fmt.Errorf("a join verifies lifts, and not a %s", s.Role()))
	}
	in, err := s.instance(own)
	if err != nil {
		return fold.Lifted{}, err
	}
	proof, err := snark.DecodeProof(ecc.BLS12_377, child.Proof)
	if err != nil {
		return fold.Lifted{}, unsatisfied(err)
	}
	slot := fold.Lifted{Proof: proof.(*bls12377.Proof), Inputs: in.inputs}
	if s.Join != nil {
		joinKeys, err := s.Join.ownKeys(own)
		if err != nil {
			return fold.Lifted{}, err
		}
		slot.Folds = joinKeys.Folds
	}
	if single, isSingle := s.singleSpan(); isSingle {
		leafKey, err := single.Leaf.ownLeafKey(own)
		if err != nil {
			return fold.Lifted{}, err
		}
		slot.LeafKey = fold.KeyDigest(onBLS12377(leafKey))
		slot.Span = single.Spans[0].elements()
	}
	return slot, nil
}
