package action

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards/eddsa"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A PublicKey names a player or a referee. It is a compressed point of the
// twisted Edwards curve over BLS12-377's scalar field, as gnark-crypto's EdDSA
// writes it. Reading one does not check it; [PublicKey.Decode] does.
type PublicKey [32]byte

func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

// MarshalText returns 64 hex digits.
func (k PublicKey) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText accepts only what MarshalText returns.
func (k *PublicKey) UnmarshalText(text []byte) error { return jsonfile.DecodeHex(k[:], text) }

// Decode returns k as gnark-crypto holds it. It fails unless k is the one encoding
// of a point of prime order: anyone can sign for a point of small order.
func (k PublicKey) Decode() (*eddsa.PublicKey, error) {
	key := new(eddsa.PublicKey)
	_, err := key.SetBytes(k[:]) // which refuses a point of any other order
	if err != nil || !key.A.IsOnCurve() || !bytes.Equal(key.Bytes(), k[:]) {
		return nil, errors.New("not a point of prime order")
	}
	return key, nil
}

// A Signature is gnark-crypto's EdDSA, with the hash of [NewHasher].
type Signature [64]byte

// MarshalText returns 128 hex digits.
func (s Signature) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText accepts only what MarshalText returns.
func (s *Signature) UnmarshalText(text []byte) error { return jsonfile.DecodeHex(s[:], text) }

// A Message is all that is ever signed: a state, and a history that leads on
// from it. Consent to a match is the first state and the empty history.
type Message struct {
	State, History Digest
}

// Bytes returns the 64 bytes that EdDSA signs.
func (m Message) Bytes() []byte {
	state := m.State.Bytes()
	history := m.History.Bytes()
	return slices.Concat(state[:], history[:])
}

// A Signer holds a player's or referee's secret key, perhaps on another machine.
type Signer interface {
	Public() PublicKey
	Sign(Message) (Signature, error)
}

// A PrivateKey is a [Signer] in memory.
type PrivateKey struct {
	seed [32]byte
	key  *eddsa.PrivateKey
}

// GenerateKey makes a key from 32 bytes of random.
func GenerateKey(random io.Reader) (*PrivateKey, error) {
	k := new(PrivateKey)
	if _, err := io.ReadFull(random, k.seed[:]); err != nil {
		return nil, err
	}
	if err := k.expand(); err != nil {
		return nil, err
	}
	return k, nil
}

// expand derives the signing key from the seed.
func (k *PrivateKey) expand() (err error) {
	k.key, err = eddsa.GenerateKey(bytes.NewReader(k.seed[:]))
	return err
}

// Public returns the key that verifies k's signatures.
func (k *PrivateKey) Public() PublicKey { return PublicKey(k.key.PublicKey.Bytes()) }

// Sign signs m, the same way every time.
func (k *PrivateKey) Sign(m Message) (Signature, error) {
	signature, err := k.key.Sign(m.Bytes(), NewHasher())
	if err != nil {
		return Signature{}, err
	}
	return Signature(signature), nil
}

// MarshalText returns the secret that k was made from, as 64 hex digits.
func (k *PrivateKey) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k.seed[:]), nil }

// UnmarshalText restores a key from what MarshalText returned.
func (k *PrivateKey) UnmarshalText(text []byte) error {
	if err := jsonfile.DecodeHex(k.seed[:], text); err != nil {
		return err
	}
	return k.expand()
}
