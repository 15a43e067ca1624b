// Package snark makes Groth16 keys and proofs on BLS12-377 and BW6-761.
//
// Start with [Compile], make keys with [Setup], and prove with a [Prover]. Check
// a proof from outside with [DecodeProof] and then [Verify].
//
// Proofs and verifying keys are gnark's own types, and gnark compiles and verifies. This
// package replaces the slow parts, setup and proving, and the decoders, since gnark's
// allocate whatever a length prefix asks for. Importing it silences gnark's logger, which
// writes to stdout.
//
// The notation follows Groth, "On the Size of Pairing-based Non-interactive
// Arguments" (eprint 2016/260), section 3.2, with τ for the secret point.
package snark

import (
	"errors"
	"time"

	"github.com/consensys/gnark/logger"

	"github.com/turnfold/turnfold/internal/msm"
)

func init() { logger.Disable() }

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

// Options say how one proof may use the processor. The zero value uses all of it.
type Options struct {
	// Threads is the most goroutines that work at once; zero means GOMAXPROCS.
	Threads int
	// Similar says that the witness is much like that of the last such proof, as those of
	// one match's actions are. The prover then keeps it, to save work on the next.
	Similar bool
	// Trace, if set, is told what each stage of a proof took, as it ends. The
	// stages do not overlap.
	Trace func(Stage, time.Duration)
}

// A Stage is one step of making a proof.
type Stage string

// The stages, in the order they run.
const (
	StageSolve Stage = "solve"  // the value of every wire
	StageFFT   Stage = "fft"    // the quotient polynomial
	StageH     Stage = "msm-h"  // the quotient's share of C
	StageK     Stage = "msm-k"  // the wires' share of C
	StageA     Stage = "msm-a"  // A
	StageB2    Stage = "msm-b2" // B, in G2
	StageCheck Stage = "check"  // gnark's verifier
)

func (o Options) msm() msm.Options {
	return msm.Options{Threads: o.Threads}
}
