package game

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// In a game with secrets, a player sends a proof in place of the secret. This file
// says what a match needs to make and check those proofs. Package keys provides it.

// ErrMissingKeys reports that the keys for a proof are not at hand.
var ErrMissingKeys = errors.New("missing keys")

// A KeyDigest names the verifying key of a game's action circuit.
type KeyDigest [sha256.Size]byte

func (d KeyDigest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText implements [encoding.TextMarshaler].
func (d KeyDigest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *KeyDigest) UnmarshalText(text []byte) error { return jsonfile.DecodeHex(d[:], text) }

// VerifyingKeys are the keys that a verifier trusts. A *keys.Verifier is such a set.
// A game with no secrets needs none, and then they may be nil.
type VerifyingKeys interface {
	// ActionVerifier returns the verifier of g's actions. It fails unless its own key
	// for them is the one that the match names.
	ActionVerifier(g *rules.Game, named KeyDigest) (ActionVerifier, error)
}

// An ActionVerifier checks the proofs of one game's actions.
type ActionVerifier interface {
	// VerifyAction fails unless the proof shows a legal action between the two states.
	VerifyAction(from, to Digest, proof action.Groth16) error
}

// ProvingKeys give the prover of a game's actions. A *keys.Set does.
type ProvingKeys interface {
	ActionProver(ctx context.Context, g *rules.Game) (ActionProver, error)
}

// An ActionProver proves one game's actions. A *keys.Prover of its action circuit is one.
type ActionProver interface {
	// ActionKey returns the digest of the key that verifies its proofs.
	ActionKey() KeyDigest
	// ProveAction fails unless its key is the one that the match names. No error quotes the witness.
	ProveAction(ctx context.Context, named KeyDigest, w Witness) (action.Groth16, error)
}
