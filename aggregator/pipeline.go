package aggregator

import (
	"context"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Store keeps the proofs of finished steps, so that no work is done twice. It files them
// by [Statement.ID], and is safe for concurrent use. It is not trusted: what it returns is
// verified before use.
type Store interface {
	// Groth16 returns the proof of s, or nil if it has none.
	Groth16(s Statement) (Groth16, error)
	// PutGroth16 returns once the proof will survive a crash.
	PutGroth16(s Statement, proof Groth16) error
}

// A Pipeline proves plans. It holds one fold's witnesses at a time, or as many as its
// executor's Lookahead asks for. It stores each proof as it is made, so a run that is
// killed loses only the proofs in hand.
type Pipeline struct {
	Keys  *keys.Set
	Store Store
	// Executor makes the proofs. If it is nil, a fresh [Local] does.
	Executor Executor
	Packing  Packing
	Shape    Shape
	// MaxMemory, if not 0, rules out folds, and merging, that are expected to need more bytes.
	MaxMemory uint64
	// ForWorkers says that MaxMemory is that of other machines. Those take a fold
	// only if they have the memory for its coarse class.
	ForWorkers bool
	// OnProgress, if set, is called whenever a count changes, one call at a time.
	OnProgress func(Progress)
}

// A Proved is a plan and its proof.
type Proved struct {
	Plan  *Plan
	Proof *Proof
}

// A Result is a finished run.
type Result struct {
	Proof  *Proof
	Counts Counts
	// Levels are the phases and turns of a [Tree], each after those that it is made from.
	Levels []Proved
	// Damaged are the stored proofs that did not verify, and were made again.
	Damaged []Damage
}

// Prove proves a plan. The key set first makes any keys that it lacks, if it may.
func (p Pipeline) Prove(ctx context.Context, plan *Plan) (*Result, error) {
	steps, err := p.layOut(plan)
	if err != nil {
		return nil, err
	}
	if err := p.preferStoredFolds(steps.roots); err != nil {
		return nil, err
	}
	r, err := p.newRun(ctx, steps.roots)
	if err != nil {
		return nil, err
	}
	if err := r.proveTrees(ctx, steps.roots, steps.levels...); err != nil {
		return nil, err
	}
	result := &Result{Proof: proofOf(plan, steps.roots...)}
	for _, level := range steps.levels {
		result.Levels = append(result.Levels, Proved{level.plan, proofOf(level.plan, level.root)})
	}
	result.Counts = r.tracker.progress.Counts
	result.Damaged = r.tracker.damaged
	return result, nil
}

func proofOf(plan *Plan, roots ...*step) *Proof {
	proof := &Proof{Claim: plan.Claim}
	for _, root := range roots {
		proof.Statements = append(proof.Statements, root.statement)
		proof.Proofs = append(proof.Proofs, root.proof)
	}
	return proof
}

// ProveActions stores a leaf for each of some actions of one game, so that a match can be proved
// while it is still being played. [Pipeline.Prove] finds them there later, unless it packs.
func (p Pipeline) ProveActions(ctx context.Context, transitions []*game.Transition) error {
	if len(transitions) == 0 {
		return nil
	}
	circuit := keys.ActionCircuit(transitions[0].Before.Game())
	leaves := make([]*step, len(transitions))
	witnesses := make([]game.Witness, len(transitions))
	for i, t := range transitions {
		leaves[i] = actionStep(circuit, t)
		witnesses[i] = t.Witness
	}
	r, err := p.newRun(ctx, leaves)
	if err != nil {
		return err
	}
	for _, leaf := range leaves {
		if err := r.findProof(leaf); err != nil {
			return err
		}
	}
	return r.proveLeaves(ctx, unprovedOf(leaves, witnesses))
}
