// Package snark makes Groth16 keys and proofs on BLS12-377 and BW6-761.
//
// Start with [Compile], make keys with [Setup], and prove with a [Prover]. Check
// a proof from outside with [DecodeProof] and then [Verify].
//
// Proofs and verifying keys are gnark's own types, and gnark compiles and verifies. This
// package replaces the slow parts, setup and proving, and the decoders, since gnark's
// allocate whatever a length prefix asks for. Its first use turns off gnark's logger, which
// writes to stdout, unless the program has set a logger of its own.
//
// The notation follows Groth, "On the Size of Pairing-based Non-interactive
// Arguments" (eprint 2016/260), section 3.2, with τ for the secret point.
package snark

import (
	"errors"
)

var (
	// ErrCommitment reports a circuit that uses a gnark commitment.
	ErrCommitment = errors.New("the circuit uses a gnark commitment")
	// ErrUnsatisfied reports a witness that does not solve its circuit.
	ErrUnsatisfied = errors.New("the witness does not satisfy the circuit")
	// ErrWrongKey reports keys that were not made for the circuit, or not together.
	ErrWrongKey = errors.New("the keys do not fit the circuit")
	// ErrInvalidProof reports a proof that does not hold for its key and inputs.
	ErrInvalidProof = errors.New("the proof does not hold")
	// ErrEncoding reports bytes that are not the one encoding of a proof or key.
	ErrEncoding = errors.New("invalid encoding")
)
