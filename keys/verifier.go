package keys

import (
	"fmt"
	"io"
	"sync"

	bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"

	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/snark"
)

// A VerifyingKey is a checked key and its entry. It is shared, and must not be changed.
type VerifyingKey struct {
	Entry
	Key groth16.VerifyingKey

	prepareForLift sync.Once
	forLift        *lift.Key
	forLiftErr     error
}

// ForLift returns a key on BW6-761 in the form that a lift takes. That costs about as much as checking a
// proof, so it is worked out once.
func (k *VerifyingKey) ForLift() (*lift.Key, error) {
	key, isOnBW6 := k.Key.(*bw6761.VerifyingKey)
	if !isOnBW6 {
		return nil, fmt.Errorf("%w: the key of %s is on the wrong curve", ErrMismatch, k.Circuit)
	}
	k.prepareForLift.Do(func() { k.forLift, k.forLiftErr = lift.NewKey(key) })
	if k.forLiftErr != nil {
		return nil, fmt.Errorf("%w: the key of %s: %w", ErrMismatch, k.Circuit, k.forLiftErr)
	}
	return k.forLift, nil
}

// Digest returns the name by which a proof refers to this key.
func (k *VerifyingKey) Digest() Digest { return k.VerifyingKeyDigest }

// Match fails with [ErrMismatch] unless a proof that names this digest was made
// for k. It tells a proof from another setup apart from a false one.
func (k *VerifyingKey) Match(named Digest) error {
	if named != k.Digest() {
		return fmt.Errorf("%w: the proof was made with key %s for %s, and the key here is %s",
			ErrMismatch, named.Short(), k.Circuit, k.Digest().Short())
	}
	return nil
}

func decodeVerifyingKey(e Entry, data []byte) (*VerifyingKey, error) {
	key, err := snark.DecodeVerifyingKey(e.curve(), data)
	if err != nil {
		return nil, jsonfile.Malformed("the verifying key of %s: %w", e.Circuit, err)
	}
	return &VerifyingKey{Entry: e, Key: key}, nil
}

// A Verifier gives verifying keys by circuit name. Checking a key's points costs
// about as much as checking a proof, so each is decoded on first use, and kept.
// It is safe for concurrent use.
type Verifier struct {
	load func(circuit string) (*VerifyingKey, error)
	// store is the home of a set's verifier. It is nil for a file's.
	store *store
	// keys maps the name of each circuit that has been loaded to its *VerifyingKey.
	keys sync.Map
	// comparisons maps the name of each circuit that KeyFor has compiled to its comparison.
	comparisons sync.Map
}

// ReadVerifier reads the verifying keys from either kind of file that
// [Set.Export] writes. It needs no home.
func ReadVerifier(r io.Reader) (*Verifier, error) {
	file, _, err := openExport(r)
	if err != nil {
		return nil, err
	}
	return &Verifier{load: file.decodeKey}, nil
}

func (f *exportFile) decodeKey(circuit string) (*VerifyingKey, error) {
	for _, key := range f.Keys {
		if key.Circuit == circuit {
			return decodeVerifyingKey(key.Entry, key.Data)
		}
	}
	return nil, fmt.Errorf("%w: the keys file has none for %.128q", ErrMissing, circuit)
}

// Key returns the named circuit's verifying key, or fails with [ErrMissing]. It goes by
// the name alone, so use [Verifier.KeyFor] to judge a proof.
func (v *Verifier) Key(circuit string) (*VerifyingKey, error) {
	if key, isLoaded := v.keys.Load(circuit); isLoaded {
		return key.(*VerifyingKey), nil
	}
	key, err := v.load(circuit)
	if err != nil {
		return nil, err
	}
	v.keys.Store(circuit, key)
	return key, nil
}
