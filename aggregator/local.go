package aggregator

import (
	"cmp"
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/consensys/gnark/frontend"
	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// Local is the [Executor] that proves in this process. It keeps the keys of leaves once it
// has loaded them. Of any other role it keeps only the latest, which can take gigabytes.
// Calls of ProveLeaves and ProveStep wait for one another, since each uses every core.
type Local struct {
	Keys    *keys.Set
	Options keys.ProveOptions
	// MaxMemory, or 4 GB if it is 0, bounds how many leaves are proved at once.
	MaxMemory uint64

	proving      sync.Mutex   // held by the call that has every core
	singleLeaves atomic.Int32 // calls of ProveLeaf under way
	provers      [roleCount]proverCache
	tables       tableBudget
}

// ProveLeaves implements [Executor].
func (l *Local) ProveLeaves(
	ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, Groth16) error,
) error {
	assign := func(i int) frontend.Circuit { return witnesses[i].Assignment() }
	return l.proveSideBySide(ctx, circuit, len(witnesses), assign, done)
}

// proveSideBySide makes so many proofs of one small circuit.
func (l *Local) proveSideBySide(
	ctx context.Context, circuit keys.Circuit, count int, assign func(int) frontend.Circuit,
	done func(int, Groth16) error,
) error {
	l.proving.Lock()
	defer l.proving.Unlock()
	prover, err := l.leafProver(ctx, circuit, count)
	if err != nil {
		return err
	}
	// Cores are better used by a proof each than by the parts of one proof.
	atOnce := max(1, min(l.cores(), count, l.leavesInMemory(prover)))
	proofs, ctx := errgroup.WithContext(ctx)
	proofs.SetLimit(atOnce)
	for i := range count {
		proofs.Go(func() error {
			// The last few proofs have more cores each.
			sharers := min(atOnce, count-i)
			proof, err := l.prove(ctx, prover, assign(i), sharers)
			if err != nil {
				return err
			}
			return done(i, proof)
		})
	}
	return proofs.Wait()
}

// ProveLeaf proves one leaf without waiting for other calls. It is for a cluster's worker,
// which is given leaves one by one, and must itself limit how many it proves at once.
func (l *Local) ProveLeaf(ctx context.Context, circuit keys.Circuit, witness game.Witness) (Groth16, error) {
	l.singleLeaves.Add(1)
	defer l.singleLeaves.Add(-1)
	prover, err := l.leafProver(ctx, circuit, 1)
	if err != nil {
		return nil, err
	}
	return l.prove(ctx, prover, witness.Assignment(), int(l.singleLeaves.Load()))
}

// ProveStep implements [Executor].
func (l *Local) ProveStep(ctx context.Context, s Statement, children []Child) (Groth16, error) {
	circuit, assignment, err := s.assign(l.Keys.Verifier(), children)
	if err != nil {
		return nil, err
	}
	return l.proveWithAllCores(ctx, circuit, assignment)
}

// ProveMerge is like ProveStep, for a cluster's worker. That is given a lift or a join without its statement.
func (l *Local) ProveMerge(ctx context.Context, witness *MergeWitness) (Groth16, error) {
	circuit, assignment, err := witness.assign(l.Keys.Verifier())
	if err != nil {
		return nil, err
	}
	return l.proveWithAllCores(ctx, circuit, assignment)
}

func (l *Local) proveWithAllCores(
	ctx context.Context, circuit keys.Circuit, assignment frontend.Circuit,
) (Groth16, error) {
	l.proving.Lock()
	defer l.proving.Unlock()
	prover, err := l.prover(ctx, circuit)
	if err != nil {
		return nil, err
	}
	return l.prove(ctx, prover, assignment, 1)
}

// Preload implements [Executor].
func (l *Local) Preload(ctx context.Context, circuit keys.Circuit) {
	if _, err := l.Keys.Verifier().Key(circuit.Name); err != nil {
		return // To load keys that are missing would make them.
	}
	_, _ = l.prover(ctx, circuit) // Proving will meet the same error.
}

// Lookahead implements [Executor]. It is 0.
func (l *Local) Lookahead() int { return 0 }

func (l *Local) cores() int { return cmp.Or(l.Options.Threads, runtime.GOMAXPROCS(0)) }

// leavesInMemory returns how many proofs fit in memory beside their key.
func (l *Local) leavesInMemory(prover *keys.Prover) int {
	constraints := prover.VerifyingKey().Constraints
	memory := cmp.Or(l.MaxMemory, cost.DefaultMemory)
	spare := memory - min(memory, cost.LeafKeyMemory(constraints))
	return int(spare / cost.LeafProofMemory(constraints))
}

func (l *Local) prover(ctx context.Context, circuit keys.Circuit) (*keys.Prover, error) {
	// A run makes all its folds before any lift, so it never needs the keys of both.
	switch circuit.Role {
	case keys.RoleFold:
		l.provers[keys.RoleLift].drop()
		l.provers[keys.RoleJoin].drop()
	case keys.RoleLift:
		l.provers[keys.RoleFold].drop()
		// The join's keys load quickly. Without them, later lifts take no more memory than the first ones did.
		l.provers[keys.RoleJoin].drop()
	case keys.RoleJoin:
		l.provers[keys.RoleFold].drop()
	}
	return l.provers[circuit.Role].load(ctx, l.Keys, circuit)
}

// leafProver returns a circuit's prover, which it has told how many proofs are coming so that
// it can take on tables. Under a limit on memory, the tables of all games share one budget.
func (l *Local) leafProver(ctx context.Context, circuit keys.Circuit, proofs int) (*keys.Prover, error) {
	prover, err := l.prover(ctx, circuit)
	if err != nil {
		return nil, err
	}
	if l.MaxMemory == 0 {
		err = prover.Expect(ctx, proofs)
	} else {
		err = l.tables.expect(ctx, prover, proofs)
	}
	return prover, err
}

// prove makes one proof. Sharers is how many proofs, with this one, share the cores.
func (l *Local) prove(
	ctx context.Context, prover *keys.Prover, assignment frontend.Circuit, sharers int,
) (Groth16, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	opts := l.Options
	opts.Threads = max(1, l.cores()/sharers)
	// Actions come in the order of their match, so each witness is much like the last. It is
	// safe for the prover to keep one, since players prove the actions that hold secrets.
	opts.Similar = strings.HasSuffix(prover.VerifyingKey().Circuit, "/action")
	if trace, isSet := traceOf(ctx); isSet {
		opts.Trace = trace
	}
	proof, err := prover.Prove(ctx, assignment, opts)
	if err != nil {
		return nil, err
	}
	return snark.EncodeProof(proof), nil
}
