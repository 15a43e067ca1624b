package aggregator

import (
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	bw6fr "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/backend/groth16"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// Check verifies that proof proves s, under the verifier's own keys. It fails with
// [ErrInvalid] if the fault is the proof's. It knows no game, so it is for [Verifier]
// to check that the leaf's key was made for the game's circuit.
func (s Statement) Check(own *keys.Verifier, proof Groth16) error {
	if len(s.Spans) == 0 {
		return invalid("a statement has no span")
	}
	switch s.Role() {
	case keys.RoleFold:
		return s.checkFold(own, proof)
	default:
		return s.checkLeaf(own, proof)
	}
}

func (s Statement) checkLeaf(own *keys.Verifier, proof Groth16) error {
	key, err := s.leafKey(own)
	if err != nil {
		return err
	}
	if len(s.Spans) != 1 {
		return invalid("an action proof has one span, not %d", len(s.Spans))
	}
	span := s.Spans[0].elements()
	return checkPairing(key, proof, span.From, span.To)
}

func (s Statement) checkFold(own *keys.Verifier, proof Groth16) error {
	leafKey, err := s.leafKey(own)
	if err != nil {
		return err
	}
	class, err := s.foldClass()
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
	// A fold accepts leaves under any key, and shows which in its public inputs. Those are
	// computed here from the verifier's own key, so a fold of leaves under another one fails.
	return checkPairing(foldKey.Key, proof, foldInputs(leafKey, s.Spans)...)
}

func (s Statement) foldClass() (fold.Class, error) {
	class, isFold := FoldClass(s.Fold.Circuit)
	if !isFold {
		return 0, invalid("there is no fold %.40q", s.Fold.Circuit)
	}
	return class, nil
}

// leafKey returns the verifier's own key for the statement's leaves, if that is the one it names.
func (s Statement) leafKey(own *keys.Verifier) (*bls12377.VerifyingKey, error) {
	key, err := own.Key(s.Leaf.Circuit)
	if err != nil {
		return nil, err
	}
	if key.Key.CurveID() != ecc.BLS12_377 {
		return nil, fmt.Errorf("%w: the key of %s is on the wrong curve", keys.ErrMismatch, s.Leaf.Circuit)
	}
	if err := key.Match(s.Leaf.Key); err != nil {
		return nil, err
	}
	return key.Key.(*bls12377.VerifyingKey), nil
}

// foldInputs returns the public inputs of a fold, as elements of its field.
func foldInputs(leafKey *bls12377.VerifyingKey, spans []Span) []bw6fr.Element {
	elements := make([]fold.Span, len(spans))
	for i, span := range spans {
		elements[i] = span.elements()
	}
	numbers := fold.PublicInputs(leafKey, elements)
	inputs := make([]bw6fr.Element, len(numbers))
	for i, number := range numbers {
		inputs[i].SetBigInt(number)
	}
	return inputs
}

// checkPairing verifies one Groth16 proof. Any failure is the proof's.
func checkPairing[S snark.Scalar](key groth16.VerifyingKey, proof Groth16, inputs ...S) error {
	err := snark.VerifyEncoded(key, proof, inputs...)
	if errors.Is(err, snark.ErrEncoding) {
		return invalid("%v", err)
	}
	if err != nil {
		return invalid("the pairing check fails")
	}
	return nil
}
