package aggregator

import (
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	outer "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/backend/groth16"
	inner "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A Statement is what one Groth16 proof proves: that leaves under one key lead
// through each of some spans. It also identifies that proof in a store.
type Statement struct {
	Leaf KeyName `json:"leaf"`
	// Fold is zero if the proof is itself the leaf, of a single span.
	Fold  KeyName `json:"fold,omitzero"`
	Spans []Span  `json:"spans"`
}

// A KeyName says which verifying key a proof was made for. A verifier looks the
// circuit up among its own keys, and uses the digest only to explain a mismatch.
type KeyName struct {
	Circuit string      `json:"circuit"`
	Key     keys.Digest `json:"key"`
}

func nameOf(key *keys.VerifyingKey) KeyName { return KeyName{key.Circuit, key.Digest()} }

// A Span is the digests of a state and of a later one.
type Span struct {
	From game.Digest `json:"from"`
	To   game.Digest `json:"to"`
}

func (s Span) elements() fold.Span { return fold.Span{From: fr.Element(s.From), To: fr.Element(s.To)} }

// IsFold reports whether the statement's proof is a fold, and not a leaf.
func (s Statement) IsFold() bool { return s.Fold != KeyName{} }

// class returns the class of a fold.
func (s Statement) class() (fold.Class, error) {
	class, isFold := FoldClass(s.Fold.Circuit)
	if !isFold {
		return 0, invalid("there is no fold %.40q", s.Fold.Circuit)
	}
	return class, nil
}

// Check verifies that proof proves s, under the verifier's own keys. It fails with
// [ErrInvalid] if the fault is the proof's. It knows no game, so it is for [Verifier]
// to check that the leaf's key was made for the game's circuit.
func (s Statement) Check(own *keys.Verifier, proof Groth16) error {
	if len(s.Spans) == 0 {
		return invalid("a statement has no span")
	}
	leafKey, err := s.Leaf.find(own, ecc.BLS12_377)
	if err != nil {
		return err
	}
	if !s.IsFold() {
		if len(s.Spans) != 1 {
			return invalid("an action proof has one span, not %d", len(s.Spans))
		}
		span := s.Spans[0].elements()
		return holds(leafKey, proof, span.From, span.To)
	}
	class, err := s.class()
	if err != nil {
		return err
	}
	if len(s.Spans) > class.Slots() {
		return invalid("%s has at most %d spans, not %d", s.Fold.Circuit, class.Slots(), len(s.Spans))
	}
	foldKey, err := own.KeyFor(FoldCircuit(class), class.Digest())
	if err != nil {
		return err
	}
	if err := foldKey.Match(s.Fold.Key); err != nil {
		return err
	}
	spans := make([]fold.Span, len(s.Spans))
	for i, span := range s.Spans {
		spans[i] = span.elements()
	}
	var inputs []outer.Element
	for _, input := range fold.PublicInputs(leafKey.(*inner.VerifyingKey), spans) {
		inputs = append(inputs, *new(outer.Element).SetBigInt(input))
	}
	return holds(foldKey.Key, proof, inputs...)
}

func (n KeyName) find(own *keys.Verifier, curve ecc.ID) (groth16.VerifyingKey, error) {
	key, err := own.Key(n.Circuit)
	if err != nil {
		return nil, err
	}
	if key.Key.CurveID() != curve {
		return nil, fmt.Errorf("%w: the key of %s is on the wrong curve", keys.ErrMismatch, n.Circuit)
	}
	return key.Key, key.Match(n.Key)
}

func holds[S snark.Scalar](key groth16.VerifyingKey, proof Groth16, inputs ...S) error {
	switch err := snark.VerifyEncoded(key, proof, inputs...); {
	case errors.Is(err, snark.ErrEncoding):
		return invalid("%v", err)
	case err != nil:
		return invalid("the pairing check fails")
	}
	return nil
}
