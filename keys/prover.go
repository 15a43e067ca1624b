package keys

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"
	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/snark"
)

// ProveOptions say how a proof may use the processor: Threads limits it, and Trace
// hears what each [Stage] took.
type ProveOptions = snark.Options

// A Stage names one step of making a proof, such as "solve" or "msm-a".
type Stage = snark.Stage

// ErrUnsatisfied reports an assignment that does not solve its circuit.
var ErrUnsatisfied = snark.ErrUnsatisfied

// A Prover is a compiled circuit with its keys. It is safe for concurrent use.
type Prover struct {
	circuit *snark.Circuit
	set     *Set
	vk      *VerifyingKey
	prover  *snark.Prover
	tables  tableUse
	// recompiled, if the circuit is borrowed, returns the prover of this program's own.
	recompiled func() (*Prover, error)
}

// Prover loads the circuit and its keys, and first makes them if they are missing
// and the set may. It fails with [ErrMismatch] if the set's keys of that name are
// for other constraints, or for a fold leaves that to the first proof that fails.
//
// Each call loads afresh, and a fold's prover takes gigabytes: keep it for as long
// as there is proving to do, and no longer.
func (s *Set) Prover(ctx context.Context, c Circuit) (*Prover, error) {
	// The collector lets the heap double between cycles. One now lets proofs reuse
	// what decoding or compiling left behind, and is quick: keys hold no pointers.
	defer runtime.GC()
	if p, err := s.makeIfMissing(ctx, c); p != nil || err != nil {
		return p, err
	}
	defer s.timeLoading(c.Name)()
	vk, err := s.verifier.Key(c.Name)
	if err != nil {
		return nil, err
	}
	if !s.store.has(vk.provingKeyFile()) {
		return nil, fmt.Errorf("%w: key set %q can verify %s, but has no proving key for it", ErrMissing, s.name, c.Name)
	}

	var compiled *snark.Circuit
	var borrowed bool
	var pk *snark.ProvingKey
	loading, ctx := errgroup.WithContext(ctx)
	loading.Go(func() (err error) {
		pk, err = s.store.readProvingKey(ctx, vk.Entry)
		return err
	})
	loading.Go(func() (err error) {
		compiled, borrowed, err = s.store.cached(vk.Entry)
		if err != nil {
			compiled, err = s.compile(c, vk.Entry)
		}
		return err
	})
	if err := loading.Wait(); err != nil {
		return nil, err
	}
	pk = pk.ForProving()
	p, err := s.newProver(compiled, pk, vk)
	if err == nil && borrowed {
		p.recompiled = sync.OnceValues(func() (*Prover, error) {
			own, err := s.compile(c, vk.Entry)
			if err != nil {
				return nil, err
			}
			return s.newProver(own, pk, vk)
		})
	}
	return p, err
}

// timeLoading returns the function to call when something of a circuit's has been loaded.
func (s *Set) timeLoading(circuit string) (done func()) {
	started := time.Now()
	return func() {
		if s.opts.OnLoad != nil {
			s.opts.OnLoad(circuit, time.Since(started))
		}
	}
}

// compile returns the circuit, provided that it is the one the entry is for.
func (s *Set) compile(c Circuit, e Entry) (*snark.Circuit, error) {
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	if got := Digest(compiled.Digest()); got != e.CircuitDigest {
		return nil, fmt.Errorf("%w: this program's %s is circuit %s (%d constraints), and key set %q is for circuit %s (%d)",
			ErrMismatch, c.Name, got.Short(), compiled.System().GetNbConstraints(), s.name, e.CircuitDigest.Short(), e.Constraints)
	}
	s.store.cache(e, compiled)
	return compiled, nil
}

func (s *Set) newProver(circuit *snark.Circuit, pk *snark.ProvingKey, vk *VerifyingKey) (*Prover, error) {
	on, err := backend.Choose(s.opts.Kernel)
	if err != nil {
		return nil, err
	}
	prover, err := snark.NewProver(circuit, pk, vk.Key, on)
	if err != nil {
		return nil, asMismatch(vk.Entry, err)
	}
	return &Prover{set: s, circuit: circuit, vk: vk, prover: prover}, nil
}

func asMismatch(e Entry, err error) error {
	if errors.Is(err, snark.ErrWrongKey) {
		return fmt.Errorf("%w for %s in %s: %w", ErrMismatch, e.Circuit, e.provingKeyFile(), err)
	}
	return err
}

// Prove returns a proof of the assignment that gnark's verifier has accepted.
// Proofs on BLS12-377 are zero-knowledge, and those on BW6-761 are not.
func (p *Prover) Prove(ctx context.Context, assignment frontend.Circuit, opts ProveOptions) (groth16.Proof, error) {
	w, err := frontend.NewWitness(assignment, p.ConstraintSystem().Field())
	if err != nil {
		return nil, fmt.Errorf("assign %s: %w", p.vk.Circuit, err)
	}
	proof, err := p.prover.Prove(ctx, w, opts)
	if p.recompiled != nil && errors.Is(err, ErrUnsatisfied) {
		// The fault may be the borrowed circuit's.
		own, err := p.recompiled()
		if err != nil {
			return nil, err
		}
		return own.Prove(ctx, assignment, opts)
	}
	return proof, asMismatch(p.vk.Entry, err)
}

// VerifyingKey returns the key that the prover's proofs hold under.
func (p *Prover) VerifyingKey() *VerifyingKey { return p.vk }

// ConstraintSystem returns the circuit, for gnark's own prover. It must not be changed.
func (p *Prover) ConstraintSystem() constraint.ConstraintSystem { return p.circuit.System() }

// ProvingKey loads the key afresh, for gnark's own prover. It fails unless the key is from
// a ceremony, from version 1 or from a set with [Options.ForGnark].
func (p *Prover) ProvingKey() (groth16.ProvingKey, error) {
	pk, err := p.set.store.readProvingKey(context.Background(), p.vk.Entry)
	if err != nil {
		return nil, err
	}
	return pk.ForGnark()
}
