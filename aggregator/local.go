package aggregator

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/consensys/gnark-crypto/ecc"
	inner "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"
	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// Local is the [Executor] that proves in this process. It keeps the keys of leaves
// once it has loaded them, and those of the latest fold, which can take gigabytes.
// It runs one call of an executor's methods at a time, since each uses every core.
type Local struct {
	Keys    *keys.Set
	Options keys.ProveOptions
	// MaxMemory, or 4 GB if it is 0, bounds how many leaves are proved at once.
	MaxMemory uint64

	turn         sync.Mutex
	singles      atomic.Int32 // calls of ProveLeaf under way
	leaves, fold shelf
	tables       tableBudget
}

func (l *Local) cores() int { return cmp.Or(l.Options.Threads, runtime.GOMAXPROCS(0)) }

// ProveLeaves implements [Executor].
func (l *Local) ProveLeaves(ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, Groth16) error) error {
	l.turn.Lock()
	defer l.turn.Unlock()
	prover, err := l.leaves.load(ctx, l.Keys, circuit)
	if err != nil {
		return err
	}
	if err := l.expect(ctx, prover, len(witnesses)); err != nil {
		return err
	}
	// Whole proofs share out better than the parts of one do.
	constraints := prover.VerifyingKey().Constraints
	memory := int(cmp.Or(l.MaxMemory, 4e9))
	atOnce := max(1, min(l.cores(), len(witnesses), (memory/constraints-leafMemoryBytes)/leafProofBytes))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(atOnce)
	for i, witness := range witnesses {
		workers.Go(func() error {
			// The last few have cores to spare.
			proof, err := l.prove(ctx, prover, witness.Assignment(), min(atOnce, len(witnesses)-i))
			if err != nil {
				return err
			}
			return done(i, proof)
		})
	}
	return workers.Wait()
}

// ProveLeaf proves one leaf without waiting for a turn, for a caller that is given
// them one by one. That caller keeps within [Local.Capacity].
func (l *Local) ProveLeaf(ctx context.Context, circuit keys.Circuit, witness game.Witness) (Groth16, error) {
	l.singles.Add(1)
	defer l.singles.Add(-1)
	prover, err := l.leaves.load(ctx, l.Keys, circuit)
	if err != nil {
		return nil, err
	}
	if err := l.expect(ctx, prover, 1); err != nil {
		return nil, err
	}
	return l.prove(ctx, prover, witness.Assignment(), int(l.singles.Load()))
}

// A Capacity is what a machine can have under way: some leaves, and beside them one
// fold. Folds has only coarse classes, each of which stands for the fine ones below it.
type Capacity struct {
	Leaves int
	Folds  []fold.Class
}

// Capacity returns what fits the cores and MaxMemory, if no leaf's circuit has more
// than leafConstraints. There is always room for one leaf.
func (l *Local) Capacity(leafConstraints int) (c Capacity) {
	memory := cmp.Or(l.MaxMemory, 4e9)
	taken := uint64(baseMemory)
	for _, class := range fold.CoarseClasses() {
		if foldMemory(class) <= memory {
			c.Folds = append(c.Folds, class)
			taken = foldMemory(class)
		}
	}
	spare := (memory - min(taken, memory)) / uint64(leafConstraints*leafProofBytes)
	c.Leaves = int(min(1+spare, uint64(l.cores())))
	return c
}

// Fold implements [Executor].
func (l *Local) Fold(ctx context.Context, s Statement, leaves []Leaf) (Groth16, error) {
	class, assignment, err := s.assign(l.Keys.Verifier(), leaves)
	if err != nil {
		return nil, err
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	prover, err := l.fold.load(ctx, l.Keys, FoldCircuit(class))
	if err != nil {
		return nil, err
	}
	return l.prove(ctx, prover, assignment, 1)
}

// preload loads a fold's keys ahead of its turn, if there is memory for them beside
// the leaves. Loading is mostly serial, and would otherwise leave the cores idle.
func (l *Local) preload(ctx context.Context, class fold.Class) {
	if l.MaxMemory == 0 || l.MaxMemory >= 2*foldMemory(class) {
		_, _ = l.fold.load(ctx, l.Keys, FoldCircuit(class)) // Fold will meet the same error.
	}
}

// prove makes one of several proofs that share the cores.
func (l *Local) prove(ctx context.Context, prover *keys.Prover, assignment frontend.Circuit, sharers int) (Groth16, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	opts := l.Options
	opts.Threads = max(1, l.cores()/sharers)
	// Actions come in the order of their match. None holds a secret, as players prove those.
	opts.Similar = strings.HasSuffix(prover.VerifyingKey().Circuit, "/action")
	proof, err := prover.Prove(ctx, assignment, opts)
	if err != nil {
		return nil, err
	}
	return snark.EncodeProof(proof), nil
}

// assign returns the class and the witness of the fold that proves s.
func (s Statement) assign(own *keys.Verifier, leaves []Leaf) (fold.Class, frontend.Circuit, error) {
	class, err := s.class()
	if err != nil {
		return 0, nil, err
	}
	key, err := s.Leaf.find(own, ecc.BLS12_377)
	if err != nil {
		return 0, nil, err
	}
	slots := make([]fold.Leaf, len(leaves))
	for i, leaf := range leaves {
		proof, err := snark.DecodeProof(ecc.BLS12_377, leaf.Proof)
		if err != nil {
			return 0, nil, fmt.Errorf("%w: leaf %d: %w", keys.ErrUnsatisfied, i+1, err)
		}
		slots[i] = fold.Leaf{Span: leaf.elements(), Proof: proof.(*inner.Proof), StartsSpan: i == 0 || leaf.From != leaves[i-1].To}
	}
	assignment, err := class.Assign(key.(*inner.VerifyingKey), slots)
	if err != nil {
		return 0, nil, fmt.Errorf("%w: %w", keys.ErrUnsatisfied, err)
	}
	return class, assignment, nil
}

// A shelf keeps the provers that it has loaded, but a fold's only until the next.
type shelf struct {
	mu      sync.Mutex
	provers map[string]*keys.Prover
}

func (s *shelf) load(ctx context.Context, set *keys.Set, circuit keys.Circuit) (*keys.Prover, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if prover := s.provers[circuit.Name]; prover != nil {
		return prover, nil
	}
	if s.provers == nil || circuit.Curve == ecc.BW6_761 {
		s.provers = map[string]*keys.Prover{}
	}
	prover, err := set.Prover(ctx, circuit)
	if err == nil {
		s.provers[circuit.Name] = prover
	}
	return prover, err
}
