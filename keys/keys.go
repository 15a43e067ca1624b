// Package keys makes, keeps and passes on the Groth16 keys of named circuits.
//
// Start with [Open], which gives a key set. To prove, load a [Prover] with
// [Set.Prover]. To verify, take a [Verifier] from [Set.Verifier], or from an
// exported file with [ReadVerifier]. [Set.Export] and [Set.Import] carry a set
// between machines, and [Set.OpenProvingKey] and [Set.ImportProvingKey] one key.
//
// Whoever made a circuit's keys could forge its proofs, so a verifier uses only
// keys that it made or chose to import. A proof names its keys by [Digest], and
// never supplies them.
//
// Any number of goroutines and processes may share a home. Nothing in it changes
// once written, except that a set gains entries.
package keys

import (
	"errors"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

var (
	// ErrMissing reports keys, or a key set, that are not here and may not be made.
	ErrMissing = game.ErrMissingKeys
	// ErrMismatch reports a proof, a circuit or an import that belongs with other keys.
	ErrMismatch = errors.New("key mismatch")
	// ErrDamaged reports a file in the home, which the error names, that is no
	// longer what was written.
	ErrDamaged = errors.New("damaged key file")
	// ErrMalformed reports a file from outside that is not a well-formed export.
	ErrMalformed = jsonfile.ErrMalformed
	// ErrName reports a name that no key set or circuit can have.
	ErrName = errors.New("invalid name")
)

// A Circuit says what keys are for.
type Circuit struct {
	// Name is words joined by slashes, such as "arena/1/action" or "fold/17".
	// Within one program, a name must always stand for the same circuit.
	Name string
	// Curve is BLS12-377 or BW6-761.
	Curve ecc.ID
	// New returns the circuit for gnark to compile. It is called only if needed.
	New func() frontend.Circuit
	// Role is the circuit's place in a proof. The zero value is [RoleLeaf].
	Role Role
}

// A Role is a circuit's place in the tree that makes up a proof.
type Role int

const (
	// RoleLeaf proves actions of one game.
	RoleLeaf Role = iota
	// RoleFold verifies leaves, and is the same for every game.
	RoleFold
)
