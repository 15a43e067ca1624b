package aggregator

import (
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// assign returns the circuit that proves s from its children, and the witness for that.
func (s Statement) assign(own *keys.Verifier, children []Child) (keys.Circuit, frontend.Circuit, error) {
	switch s.Role() {
	case keys.RoleFold:
		return s.assignFold(own, children)
	case keys.RoleLift, keys.RoleJoin:
		return s.assignMerge(own, children)
	default:
		return keys.Circuit{}, nil, invalid("a leaf is proved from a witness, and has no children")
	}
}

func (s Statement) assignFold(own *keys.Verifier, leaves []Child) (keys.Circuit, frontend.Circuit, error) {
	class, err := s.Fold.foldClass()
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	leafKey, err := s.Leaf.ownLeafKey(own)
	if err != nil {
		return keys.Circuit{}, nil, err
	}
	slots, err := slotsOf(leaves)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	assignment, err := class.Assign(onBLS12377(leafKey), slots)
	if err != nil {
		return keys.Circuit{}, nil, unsatisfied(err)
	}
	return FoldCircuit(class), assignment, nil
}

// slotsOf decodes leaves for the slots of a fold.
func slotsOf(leaves []Child) ([]fold.Leaf, error) {
	slots := make([]fold.Leaf, len(leaves))
	var previous Span
	for i, leaf := range leaves {
		if spans := len(leaf.Statement.Spans); spans != 1 {
			return nil, fmt.Errorf("leaf %d has %d spans, not one", i+1, spans)
		}
		proof, err := snark.DecodeProof(ecc.BLS12_377, leaf.Proof)
		if err != nil {
			return nil, fmt.Errorf("leaf %d: %w", i+1, err)
		}
		span := leaf.Statement.Spans[0]
		slots[i] = fold.Leaf{
			Span:       span.elements(),
			Proof:      proof.(*bls12377.Proof),
			StartsSpan: i == 0 || span.From != previous.To,
		}
		previous = span
	}
	return slots, nil
}
