package aggregator

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377fr "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6fr "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// Check verifies that proof proves s, under the verifier's own keys. It fails with
// [ErrInvalid] if the fault is the proof's. It knows no game, so it is for [Verifier]
// to check that the leaf's key was made for the game's circuit.
func (s Statement) Check(own *keys.Verifier, proof Groth16) error {
	in, err := s.instance(own)
	if err != nil {
		return err
	}
	return in.check(proof)
}

func (in instance) check(proof Groth16) error {
	var err error
	if in.key.Key.CurveID() == ecc.BLS12_377 {
		err = snark.VerifyEncoded(in.key.Key, proof, scalarsOf[bls12377fr.Element](in.inputs)...)
	} else {
		err = snark.VerifyEncoded(in.key.Key, proof, scalarsOf[bw6fr.Element](in.inputs)...)
	}
	if errors.Is(err, snark.ErrEncoding) {
		return invalid("%v", err)
	}
	if err != nil {
		return invalid("the pairing check fails")
	}
	return nil
}

func scalarsOf[S any, Pointer interface {
	*S
	SetBigInt(*big.Int) *S
}](numbers []*big.Int) []S {
	scalars := make([]S, len(numbers))
	for i, number := range numbers {
		Pointer(&scalars[i]).SetBigInt(number)
	}
	return scalars
}

// An instance is what a statement's proof is verified against.
//
// A circuit accepts the proofs below it under any keys, and shows which in its public inputs. Those
// are computed here from the verifier's own keys, so a proof that rests on any others fails.
type instance struct {
	key    *keys.VerifyingKey
	inputs []*big.Int
}

func (s Statement) instance(own *keys.Verifier) (instance, error) {
	switch role := s.Role(); {
	case role == keys.RoleLift:
		return s.liftInstance(own)
	case role == keys.RoleJoin:
		return s.joinInstance(own)
	case len(s.Spans) == 0:
		return instance{}, invalid("a statement has no span")
	case role == keys.RoleFold:
		return s.foldInstance(own)
	default:
		return s.leafInstance(own)
	}
}

func (s Statement) leafInstance(own *keys.Verifier) (instance, error) {
	key, err := s.Leaf.ownLeafKey(own)
	if err != nil {
		return instance{}, err
	}
	if len(s.Spans) != 1 {
		return instance{}, invalid("an action proof has one span, not %d", len(s.Spans))
	}
	span := s.Spans[0].elements()
	return instance{key, []*big.Int{span.From.BigInt(new(big.Int)), span.To.BigInt(new(big.Int))}}, nil
}

func (s Statement) foldInstance(own *keys.Verifier) (instance, error) {
	leafKey, err := s.Leaf.ownLeafKey(own)
	if err != nil {
		return instance{}, err
	}
	class, err := s.Fold.foldClass()
	if err != nil {
		return instance{}, err
	}
	if len(s.Spans) > class.Slots() {
		return instance{}, invalid("%s has at most %d spans, not %d", s.Fold.Circuit, class.Slots(), len(s.Spans))
	}
	key, err := s.Fold.ownKey(own, FoldCircuit(class), class.Digest())
	if err != nil {
		return instance{}, err
	}
	return instance{key, fold.PublicInputs(onBLS12377(leafKey), elementsOf(s.Spans))}, nil
}

func (s Statement) liftInstance(own *keys.Verifier) (instance, error) {
	liftedKey, liftedInputs, err := s.liftedInstance(own)
	if err != nil {
		return instance{}, err
	}
	key, err := s.Lift.ownKey(own, LiftCircuit(), lift.CircuitDigest)
	if err != nil {
		return instance{}, err
	}
	return instance{key, lift.PublicInputs(liftedKey, liftedInputs)}, nil
}

// liftedInstance returns the key and the public inputs of the proof that a lift verifies.
func (s Statement) liftedInstance(own *keys.Verifier) (*lift.Key, []*big.Int, error) {
	if s.lifted().Role() == keys.RoleLeaf {
		return nil, nil, invalid("a leaf must be folded before it is lifted")
	}
	in, err := s.lifted().instance(own)
	if err != nil {
		return nil, nil, err
	}
	key, err := in.key.ForLift()
	return key, in.inputs, err
}

// ownKey returns the verifier's own key for a circuit with a known digest, if n names that key.
func (n KeyName) ownKey(own *keys.Verifier, circuit keys.Circuit, digest string) (*keys.VerifyingKey, error) {
	if n.Circuit != circuit.Name {
		return nil, invalid("there is no %s %.40q", circuit.Role, n.Circuit)
	}
	key, err := own.KeyFor(circuit, digest)
	if err != nil {
		return nil, err
	}
	return key, key.Match(n.Key)
}

func (n KeyName) foldClass() (fold.Class, error) {
	class, isFold := FoldClass(n.Circuit)
	if !isFold {
		return 0, invalid("there is no fold %.40q", n.Circuit)
	}
	return class, nil
}

// ownLeafKey returns the verifier's own key for some leaves, if n names that key.
func (n KeyName) ownLeafKey(own *keys.Verifier) (*keys.VerifyingKey, error) {
	key, err := own.Key(n.Circuit)
	if err != nil {
		return nil, err
	}
	if key.Key.CurveID() != ecc.BLS12_377 {
		return nil, fmt.Errorf("%w: the key of %s is on the wrong curve", keys.ErrMismatch, n.Circuit)
	}
	return key, key.Match(n.Key)
}

// onBLS12377 returns gnark's own type for a key whose curve has been checked.
func onBLS12377(key *keys.VerifyingKey) *bls12377.VerifyingKey {
	return key.Key.(*bls12377.VerifyingKey)
}
