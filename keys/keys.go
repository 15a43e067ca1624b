// Package keys makes, keeps and passes on the Groth16 keys of named circuits.
//
// Start with [Open], which gives a key set in a home. To prove, load a [Prover] with
// [Set.Prover]. To verify, take a [Verifier] from [Set.Verifier]. [Set.Export] and
// [Set.Import] carry a whole set between machines, and [Set.OpenProvingKey] and
// [Set.ImportProvingKey] carry one key.
//
// A program that has no home, such as one in a browser, calls [ReadVerifier] on an exported
// file, and [ReadProver] on a proving key. Neither touches a file or takes a lock.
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

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/snark"
)

var (
	// ErrMissing reports keys, or a key set, that are not here and may not be made.
	ErrMissing = game.ErrMissingKeys
	// ErrMismatch reports a proof, a circuit or an import that belongs with other keys.
	ErrMismatch = errors.New("key mismatch")
	// ErrDamaged reports that a file in the home is no longer what was written. The error
	// names the file.
	ErrDamaged = errors.New("damaged key file")
	// ErrMalformed reports a file from outside that is not a well-formed export.
	ErrMalformed = jsonfile.ErrMalformed
	// ErrName reports a name that no key set or circuit can have.
	ErrName = errors.New("invalid name")
	// ErrUnsatisfied reports an assignment that does not solve its circuit.
	ErrUnsatisfied = snark.ErrUnsatisfied
)
