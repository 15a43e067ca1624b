package keys

import (
	"context"
	"errors"
	"fmt"

	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/snark"
)

// ProveOptions say how a proof may use the processor. Threads limits the goroutines that it
// keeps busy, and Trace is told how long each [Stage] took.
type ProveOptions = snark.Options

// A Stage names one step of making a proof, such as "solve" or "msm-a".
type Stage = snark.Stage

// A Prover is a compiled circuit with its keys. Get one from [Set.Prover] or [ReadProver].
// It is safe for concurrent use.
type Prover struct {
	circuit *snark.Circuit
	vk      *VerifyingKey
	prover  *snark.Prover
	opts    Options
	tables  tableUse
	// store has the prover's key and caches its tables. It is nil if the prover has no home.
	store *store
	// recompiled is set if another executable compiled the circuit. It returns a prover of
	// the circuit as this program compiles it.
	recompiled func() (*Prover, error)
}

func newProver(circuit *snark.Circuit, pk *snark.ProvingKey, vk *VerifyingKey, opts Options) (*Prover, error) {
	kernel, err := backend.Choose(opts.Kernel)
	if err != nil {
		return nil, err
	}
	prover, err := snark.NewProver(circuit, pk, vk.Key, kernel)
	if err != nil {
		return nil, asMismatch(vk.Entry, err)
	}
	return &Prover{circuit: circuit, vk: vk, prover: prover, opts: opts}, nil
}

// asMismatch makes err match [ErrMismatch] if it says that the entry's proving key does not
// fit its circuit or its verifying key.
func asMismatch(e Entry, err error) error {
	if errors.Is(err, snark.ErrWrongKey) {
		return fmt.Errorf("%w for %s in %s: %w", ErrMismatch, e.Circuit, e.provingKeyFile(), err)
	}
	return err
}

// Prove returns a proof of the assignment that gnark's verifier has accepted.
// Proofs on BLS12-377 are zero-knowledge, and those on BW6-761 are not.
func (p *Prover) Prove(ctx context.Context, assignment frontend.Circuit, opts ProveOptions) (groth16.Proof, error) {
	witness, err := frontend.NewWitness(assignment, p.ConstraintSystem().Field())
	if err != nil {
		return nil, fmt.Errorf("assign %s: %w", p.vk.Circuit, err)
	}
	proof, err := p.prover.Prove(ctx, witness, opts)
	if p.recompiled != nil && errors.Is(err, ErrUnsatisfied) {
		// The fault may lie in the other executable's circuit, and not in the assignment.
		own, err := p.recompiled()
		if err != nil {
			return nil, err
		}
		return own.Prove(ctx, assignment, opts)
	}
	return proof, asMismatch(p.vk.Entry, err)
}

// VerifyingKey returns the key that verifies the prover's proofs.
func (p *Prover) VerifyingKey() *VerifyingKey { return p.vk }

// ConstraintSystem returns the circuit, for gnark's own prover. It must not be changed.
func (p *Prover) ConstraintSystem() constraint.ConstraintSystem { return p.circuit.System() }

// ProvingKey loads the key afresh from the home, for gnark's own prover. It fails unless the
// key is from a ceremony, from version 1 or from a set with [Options.ForGnark]. For a prover
// from [ReadProver] it fails with [ErrMissing].
func (p *Prover) ProvingKey() (groth16.ProvingKey, error) {
	if p.store == nil {
		return nil, fmt.Errorf("%w: the prover of %s has no home to load its key from", ErrMissing, p.vk.Circuit)
	}
	pk, err := p.store.readProvingKey(context.Background(), p.vk.Entry)
	if err != nil {
		return nil, err
	}
	return pk.ForGnark()
}
