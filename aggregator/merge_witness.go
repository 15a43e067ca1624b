package aggregator

import (
	"fmt"
	"math/big"
	"slices"

	bw6fr "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// A MergeWitness is all that a lift or a join is proved from. It has digests where the statement has a
// tree, so it stays small enough to send to another machine. Give it to [Local.ProveMerge].
//
// It says nothing to a verifier: check the proof against the statement.
type MergeWitness struct {
	// Key is that of the lift or the join itself.
	Key      KeyName      `json:"key"`
	Children []MergeChild `json:"children"`

	// Only a join has these. Content is the digest of its tree.
	Lift    KeyName   `json:"lift,omitzero"`
	Folds   []KeyName `json:"folds,omitzero"`
	Content Number    `json:"content,omitzero"`
}

// A MergeChild is a fold or a join, known by its key and its public inputs.
type MergeChild struct {
	Key    KeyName  `json:"key"`
	Inputs []Number `json:"inputs"`
	// Proof is the child's own in the witness of a lift, and its lift's in that of a join.
	Proof Groth16 `json:"proof"`

	// Only a join needs these. They are as in [fold.Lifted].
	Folds   []KeyName `json:"folds,omitzero"`
	Fuses   bool      `json:"fuses,omitzero"`
	LeafKey Number    `json:"leaf_key,omitzero"`
	Span    Span      `json:"span,omitzero"`
}

// A Number is a scalar of BW6-761, as big-endian bytes.
type Number []byte

// Int returns the number, reduced to its field.
func (n Number) Int() *big.Int { return new(bw6fr.Element).SetBytes(n).BigInt(new(big.Int)) }

// Role returns [keys.RoleLift] or [keys.RoleJoin].
func (w *MergeWitness) Role() keys.Role {
	if w.Key.Circuit == JoinCircuit().Name {
		return keys.RoleJoin
	}
	return keys.RoleLift
}

// Keys names the keys that proving takes: some verifying keys, and last its own.
func (w *MergeWitness) Keys() []KeyName {
	if w.Role() == keys.RoleJoin {
		return slices.Concat(w.Folds, []KeyName{w.Lift, w.Key})
	}
	var names []KeyName
	for _, child := range w.Children {
		names = append(names, child.Key)
	}
	return append(names, w.Key)
}

// MergeWitness returns the witness that proves a lift or a join from its children.
func (s Statement) MergeWitness(own *keys.Verifier, children []Child) (*MergeWitness, error) {
	switch s.Role() {
	case keys.RoleLift:
		return s.liftWitness(own, children)
	case keys.RoleJoin:
		return s.joinWitness(own, children)
	default:
		return nil, unsatisfied(fmt.Errorf("a %s is neither a lift nor a join", s.Role()))
	}
}

func (s Statement) liftWitness(own *keys.Verifier, children []Child) (*MergeWitness, error) {
	if len(children) != 1 {
		return nil, unsatisfied(fmt.Errorf("a lift verifies one proof, not %d", len(children)))
	}
	child, err := s.liftedChild(own, children[0].Proof)
	if err != nil {
		return nil, err
	}
	return &MergeWitness{Key: s.Lift, Children: []MergeChild{child}}, nil
}

// liftedChild describes the fold or join that a lift passes on.
func (s Statement) liftedChild(own *keys.Verifier, proof Groth16) (MergeChild, error) {
	_, inputs, err := s.liftedInstance(own)
	if err != nil {
		return MergeChild{}, err
	}
	child := MergeChild{Key: s.lifted().Key(), Proof: proof}
	for _, input := range inputs {
		child.Inputs = append(child.Inputs, input.Bytes())
	}
	return child, nil
}

func (s Statement) joinWitness(own *keys.Verifier, lifts []Child) (*MergeWitness, error) {
	content, err := s.Join.content(own)
	if err != nil {
		return nil, err
	}
	w := &MergeWitness{Key: s.Join.Key, Lift: s.Join.Lift, Folds: s.Join.Folds, Content: content.Digest().Bytes()}
	for i, lift := range lifts {
		child, err := joinedChild(own, lift)
		if err != nil {
			return nil, err
		}
		child.Fuses = i > 0 && fuses(lifts[i-1].Statement, lift.Statement)
		w.Children = append(w.Children, child)
	}
	return w, nil
}

// joinedChild describes a lift for the slot of a join.
func joinedChild(own *keys.Verifier, lift Child) (MergeChild, error) {
	s := lift.Statement
	if s.Role() != keys.RoleLift {
		return MergeChild{}, unsatisfied(fmt.Errorf("a join verifies lifts, and not a %s", s.Role()))
	}
	child, err := s.liftedChild(own, lift.Proof)
	if err != nil {
		return MergeChild{}, err
	}
	if s.Join != nil {
		child.Folds = s.Join.Folds
	}
	if single, isSingle := s.singleSpan(); isSingle {
		leafKey, err := single.Leaf.ownLeafKey(own)
		if err != nil {
			return MergeChild{}, err
		}
		child.LeafKey = fold.KeyDigest(onBLS12377(leafKey)).Bytes()
		child.Span = single.Spans[0]
	}
	return child, nil
}
