package aggregator

import (
	"context"
	"errors"
	"slices"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/parallel"
	"github.com/turnfold/turnfold/keys"
)

// A run finds, proves and stores the steps of some trees. A [scheduler] decides when.
type run struct {
	Pipeline
	// verifyingKeys has the key of every circuit in the trees, by name.
	verifyingKeys map[string]*keys.VerifyingKey
	tracker       *tracker
}

// newRun finds or makes every key first, so that a missing one does not end a long run late.
func (p Pipeline) newRun(ctx context.Context, roots []*step) (*run, error) {
	if p.Executor == nil {
		p.Executor = &Local{Keys: p.Keys, MaxMemory: p.MaxMemory}
	}
	r := &run{Pipeline: p, verifyingKeys: map[string]*keys.VerifyingKey{}}
	for _, circuit := range circuitsOf(roots) {
		key, err := p.Keys.Ensure(ctx, circuit)
		if err != nil {
			return nil, err
		}
		r.verifyingKeys[circuit.Name] = key
	}
	for s := range allSteps(roots...) {
		s.describe(KeyName{Circuit: s.circuit.Name, Key: r.verifyingKeys[s.circuit.Name].Digest()})
	}
	r.tracker = &tracker{onProgress: p.OnProgress, workOf: r.workOf}
	r.tracker.expect(roots)
	return r, nil
}

// workOf estimates the time to prove a step, without its children.
func (r *run) workOf(s *step) float64 {
	switch s.role() {
	case keys.RoleFold:
		return cost.FoldTime(s.class)
	case keys.RoleLift:
		return cost.LiftTime
	case keys.RoleJoin:
		return cost.JoinTime
	default:
		return cost.LeafTime(r.verifyingKeys[s.circuit.Name].Constraints)
	}
}

// findProof gives a step the store's proof, unless it has its player's already. It leaves
// the step without one if the store has none that holds.
func (r *run) findProof(s *step) error {
	if s.isCarried || s.wasSought {
		return nil
	}
	s.wasSought = true
	if s.proof != nil {
		r.tracker.supplied(s)
		return nil
	}
	stored, err := r.Store.Groth16(s.statement)
	if err != nil || stored == nil {
		return err
	}
	err = s.statement.Check(r.Keys.Verifier(), stored)
	if errors.Is(err, ErrInvalid) {
		r.tracker.foundDamaged(s)
		return nil
	}
	if err != nil {
		return err
	}
	s.proof = stored
	r.tracker.reused(s)
	return nil
}

// A batch is leaves of one circuit that are still to be proved, and the witness of each.
type batch struct {
	leaves    []*step
	witnesses []game.Witness
}

// unprovedOf returns the leaves that have no proof yet.
func unprovedOf(leaves []*step, witnesses []game.Witness) *batch {
	unproved := new(batch)
	for i, leaf := range leaves {
		if leaf.proof == nil {
			unproved.leaves = append(unproved.leaves, leaf)
			unproved.witnesses = append(unproved.witnesses, witnesses[i])
		}
	}
	return unproved
}

// gather finds the proof of each of a plan's leaves, or else replays its actions for a witness.
func (r *run) gather(ctx context.Context, leaves []*step) (*batch, error) {
	leaves = slices.DeleteFunc(slices.Clone(leaves), func(leaf *step) bool { return leaf.isCarried })
	witnesses := make([]game.Witness, len(leaves))
	bounds := checkpointBounds(leaves)
	err := parallel.Each(len(bounds)-1, func(i int) error {
		first := bounds[i]
		end := bounds[i+1]
		return r.gatherFromCheckpoint(ctx, leaves[first:end], witnesses[first:end])
	})
	if err != nil {
		return nil, err
	}
	return unprovedOf(leaves, witnesses), nil
}

// gatherFromCheckpoint fills in the witnesses that are needed, of leaves that share a checkpoint.
func (r *run) gatherFromCheckpoint(ctx context.Context, leaves []*step, witnesses []game.Witness) error {
	replay := replayer{position: leaves[0].excerpt.checkpoint}
	for i, leaf := range leaves {
		if err := r.findProof(leaf); err != nil {
			return err
		}
		if leaf.proof == nil {
			witness, err := replay.witness(leaf.excerpt)
			if err != nil {
				return err
			}
			witnesses[i] = witness
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// proveLeaves makes and stores the leaves of a batch, and then lets go of their witnesses.
func (r *run) proveLeaves(ctx context.Context, b *batch) error {
	if len(b.leaves) == 0 {
		return nil
	}
	r.tracker.beginLeaves()
	err := r.Executor.ProveLeaves(ctx, b.leaves[0].circuit, b.witnesses, func(i int, proof Groth16) error {
		if err := r.keep(b.leaves[i], proof); err != nil {
			return err
		}
		r.tracker.madeLeaf(b.leaves[i])
		return nil
	})
	if err != nil {
		return err
	}
	r.tracker.endLeaves()
	b.witnesses = nil
	return nil
}

// proveStep makes and stores a step whose children all have their proofs.
func (r *run) proveStep(ctx context.Context, s *step) error {
	children := make([]Child, len(s.children))
	for i, child := range s.children {
		children[i] = Child{Statement: child.statement, Proof: child.proof}
	}
	r.tracker.beginStep(s)
	proof, err := r.Executor.ProveStep(ctx, s.statement, children)
	if err != nil {
		return err
	}
	if err := r.keep(s, proof); err != nil {
		return err
	}
	r.tracker.madeStep(s)
	// There can be very many leaves, and nothing reads their proofs again.
	for _, child := range s.children {
		if child.isLeaf() {
			child.proof = nil
		}
	}
	return nil
}

// keep gives a step the proof that was made for it, and stores that.
func (r *run) keep(s *step, proof Groth16) error {
	s.proof = proof
	return r.Store.PutGroth16(s.statement, proof)
}
