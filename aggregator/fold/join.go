package fold

import (
	"errors"
	"fmt"
	"math/big"

	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/lift"
)

const (
	// JoinSlots is the most lifts that one join verifies. A lift costs far more than a slot, and each
	// further join needs another lift.
	JoinSlots = 8
	// MaxFoldKeys is the most folds' keys that one join can rest on, at all depths together.
	MaxFoldKeys = 20
)

// JoinCircuit returns the join, to be compiled to R1CS over the scalar field of BW6-761.
func JoinCircuit() frontend.Circuit { return JoinCircuitInSections(nil) }

// JoinCircuitInSections is to [JoinCircuit] as [Class.CircuitInSections] is to [Class.Circuit].
func JoinCircuitInSections(end func(name string, total int)) frontend.Circuit {
	return blankJoin(JoinSlots, end)
}

// JoinKeys are all the keys that a join rests on, apart from those of its leaves. The caller must trust
// them, and Folds must have only folds' keys.
type JoinKeys struct {
	Lift  *groth16bls12377.VerifyingKey
	Join  *lift.Key
	Folds []*lift.Key
}

// A Content is the digest of what a fold or a join proves.
type Content struct{ digest *big.Int }

// ContentWithDigest undoes [Content.Digest], for a prover who is not told what the content is.
func ContentWithDigest(digest *big.Int) Content { return Content{digest} }

// Digest returns the second of [JoinInputs], which the caller must not change.
func (c Content) Digest() *big.Int { return c.digest }

// RunContent returns the content of some spans, under the leaf key with this [KeyDigest].
func RunContent(leafKey *big.Int, spans []Span) Content {
	return Content{nativeDigest(runTag, []block{{leafKey, spansDigestOf(spans)}})}
}

// PartsContent returns the content of a join that leaves these parts, which are two or more.
func PartsContent(parts []Content) Content {
	blocks := make([]block, len(parts))
	for i, part := range parts {
		blocks[i] = block{part.digest, 0}
	}
	return Content{nativeDigest(partsTag, blocks)}
}

// JoinInputs returns the public inputs of a join that proves the content under these keys: the digest of
// the keys, and then that of the content.
func JoinInputs(keys JoinKeys, content Content) ([]*big.Int, error) {
	if err := checkKey(keys.Lift, liftInputs); err != nil {
		return nil, fmt.Errorf("fold: the lift's key: %w", err)
	}
	folds, err := keyListOf(keys.Folds)
	if err != nil {
		return nil, err
	}
	blocks := keyBlocks(keyDigestOf(keys.Lift, liftInputs), keys.Join.Digest(), folds)
	return []*big.Int{nativeDigest(joinKeysTag, blocks), content.digest}, nil
}

func keyListOf(keys []*lift.Key) (keyList, error) {
	var list keyList
	if len(keys) > len(list) {
		return list, fmt.Errorf("fold: got %d keys of folds, expected at most %d", len(keys), len(list))
	}
	for i := range list {
		list[i] = 0
	}
	for i, key := range keys {
		list[i] = key.Digest()
	}
	return list, nil
}

// A Lifted is the lift of a fold or of a join.
type Lifted struct {
	Proof *groth16bls12377.Proof
	// Inputs are the lift's, from [lift.PublicInputs].
	Inputs []*big.Int
	// Folds are those of a lifted join's keys. They are empty for a lifted fold.
	Folds []*lift.Key

	// Fuses is set if the lift continues the previous one's span. Both must then prove a single span,
	// and give it here with the [KeyDigest] of its leaves.
	Fuses   bool
	LeafKey *big.Int
	Span    Span
}

// AssignJoin returns the witness that joins the lifts, padded to fill the circuit. It does not verify
// them, or that they come to the content: any such fault leaves the circuit unsatisfied.
func AssignJoin(keys JoinKeys, content Content, lifts []Lifted) (frontend.Circuit, error) {
	return assignJoin(JoinSlots, keys, content, lifts)
}

func assignJoin(slots int, keys JoinKeys, content Content, lifts []Lifted) (*joinCircuit, error) {
	registerHints()
	if len(lifts) == 0 || len(lifts) > slots {
		return nil, fmt.Errorf("fold: got %d lifts, expected 1 to %d", len(lifts), slots)
	}
	public, err := JoinInputs(keys, content)
	if err != nil {
		return nil, err
	}
	c := &joinCircuit{KeysDigest: public[0], Content: public[1], LiftKey: keyOf(keys.Lift), JoinKey: keys.Join.Digest()}
	c.FoldKeys, err = keyListOf(keys.Folds)
	if err != nil {
		return nil, err
	}
	for _, lifted := range lifts {
		s, err := joinSlotOf(lifted)
		if err != nil {
			return nil, err
		}
		c.Slots = append(c.Slots, s)
	}
	padding := c.Slots[len(c.Slots)-1]
	padding.Fuses = 0
	padding.Pads = 1
	for len(c.Slots) < slots {
		c.Slots = append(c.Slots, padding)
	}
	return c, nil
}

func joinSlotOf(lifted Lifted) (joinSlot, error) {
	proof := lifted.Proof
	if proof == nil || len(proof.Commitments) != 0 || len(lifted.Inputs) != liftInputs {
		return joinSlot{}, errors.New("fold: a lift needs its public inputs, and a proof without commitments")
	}
	s := joinSlot{
		A: g1Of(proof.Ar), B: g2Of(proof.Bs), C: g1Of(proof.Krs), Key: lifted.Inputs[0],
		IsJoin: flagOf(len(lifted.Folds) > 0), Fuses: flagOf(lifted.Fuses), Pads: 0,
		Single: singleSpan{LeafKey: 0, From: stateOf(lifted.Span.From), To: stateOf(lifted.Span.To)},
	}
	for i := range s.Halves {
		s.Halves[i] = lifted.Inputs[1+i]
	}
	if lifted.LeafKey != nil {
		s.Single.LeafKey = lifted.LeafKey
	}
	var err error
	s.FoldKeys, err = keyListOf(lifted.Folds)
	return s, err
}

func flagOf(isSet bool) variable {
	if isSet {
		return 1
	}
	return 0
}
