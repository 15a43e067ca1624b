package aggregator

import (
	"context"
	"sync"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Store keeps finished Groth16 proofs, so that no work is done twice. It is safe
// for concurrent use. It is not trusted: what it returns is verified before use.
type Store interface {
	// Groth16 returns the proof of s, or nil if it has none.
	Groth16(s Statement) (Groth16, error)
	// PutGroth16 returns once the proof will survive a crash.
	PutGroth16(s Statement, proof Groth16) error
}

// A Pipeline proves plans. It holds one fold's witnesses at a time, or as many as a
// [Pool] asks for, and stores each proof as it is made, so a run that is killed
// loses only the proofs in hand.
type Pipeline struct {
	Keys  *keys.Set
	Store Store
	// Executor makes the proofs. If it is nil, a fresh [Local] does.
	Executor Executor
	Packing  Packing
	// MaxMemory, if not 0, rules out folds that are expected to need more bytes.
	MaxMemory uint64
	// ForWorkers says that MaxMemory is that of other machines. Those take a fold
	// only if they have the memory for its coarse class: see [Capacity].
	ForWorkers bool
	// OnProgress, if set, is called whenever a count changes, one call at a time.
	OnProgress func(Progress)
}

// Progress is how far a run has come.
type Progress struct {
	Leaves, Folds Count
	// Folding holds while a fold is being made, and no leaf is.
	Folding bool
	// Worked and Left estimate the proving done in this run and still to do, in
	// units that each take about the same time.
	Worked, Left float64
}

// A Count is of one kind of proof.
type Count struct {
	Total, Done int
	// Reused is how many of those done came from the store.
	Reused int
}

// A Result is a finished run.
type Result struct {
	Proof         *Proof
	Leaves, Folds Count
	// Damaged are the stored proofs that did not verify, and were made again.
	Damaged []Damage
}

// A Damage names a stored leaf or fold by the action that it starts at.
type Damage struct {
	Match  game.Digest
	Action int
	IsFold bool
}

// Prove proves a plan. The key set first makes any keys that it lacks, if it may.
func (p Pipeline) Prove(ctx context.Context, plan *Plan) (*Result, error) {
	batches, err := p.layOut(plan)
	if err != nil {
		return nil, err
	}
	if err := p.preferStoredFolds(batches); err != nil {
		return nil, err
	}
	r := &run{Pipeline: p, own: p.Keys.Verifier(), keys: map[string]*keys.VerifyingKey{}}
	if r.Executor == nil {
		r.Executor = &Local{Keys: p.Keys, MaxMemory: p.MaxMemory}
	}
	if err := r.prepare(ctx, batches); err != nil {
		return nil, err
	}
	proof := &Proof{Claim: plan.Claim}
	proof.Statements, proof.Proofs, err = r.proveAll(ctx, batches)
	if err != nil {
		return nil, err
	}
	for _, carried := range plan.carried {
		proof.add(carried)
	}
	return &Result{proof, r.progress.Leaves, r.progress.Folds, r.damaged}, nil
}

type run struct {
	Pipeline
	own  *keys.Verifier
	keys map[string]*keys.VerifyingKey

	mu       sync.Mutex
	progress Progress
	damaged  []Damage
	// How many batches are at each stage.
	proving, folding int
}

// prepare finds every key, so that a missing one does not end a long run late.
func (r *run) prepare(ctx context.Context, batches []batch) (err error) {
	for _, c := range circuitsOf(batches) {
		r.keys[c.Name], err = r.Keys.Ensure(ctx, c)
		if err != nil {
			return err
		}
	}
	r.report(func(p *Progress) {
		for _, b := range batches {
			p.Leaves.Total += len(b.leaves)
			p.Left += r.leafWork(b) * float64(len(b.leaves))
			if b.class != 0 {
				p.Folds.Total, p.Left = p.Folds.Total+1, p.Left+foldWork(b)
			}
		}
	})
	return nil
}

func (r *run) name(c keys.Circuit) KeyName { return nameOf(r.keys[c.Name]) }
func (r *run) leafWork(b batch) float64    { return float64(r.keys[b.circuit.Name].Constraints) }
func foldWork(b batch) float64             { return foldTime * float64(b.class.Constraints()) }

func (r *run) report(change func(*Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.progress
	change(&r.progress)
	r.progress.Folding = r.folding > 0 && r.proving == 0
	if r.OnProgress != nil && r.progress != before {
		r.OnProgress(r.progress)
	}
}

// made counts a proof that this run made, and found n proofs that it did not have to.
func (p *Progress) made(c *Count, work float64) {
	c.Done, p.Worked, p.Left = c.Done+1, p.Worked+work, p.Left-work
}
func (p *Progress) found(c *Count, n int, work float64) {
	c.Done = c.Done + n
	p.Left = p.Left - float64(n)*work
}
