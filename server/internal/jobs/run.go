package jobs

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

const (
	// leavesPerCore is the length of a job's turn: enough to keep the cores busy, and
	// short enough that a long match does not hold up those being played.
	leavesPerCore = 4
	pooledTurn    = 256
	fullDiskPause = 2 * time.Second
)

// Run proves until ctx ends, with the jobs taking turns. Each proof is stored as it
// is made, so to stop, or be killed, loses only those in hand.
func (q *Queue) Run(ctx context.Context) {
	for {
		match, err := q.line.next(ctx)
		if err != nil {
			return
		}
		err = q.advance(ctx, match)
		if err != nil && ctx.Err() == nil && !IsDiskFull(err) {
			q.Log.Error("proving failed", "match", match, "error", err)
			failure := err.Error()
			err = q.update(match, func(r *record) { r.Job.Failure = failure })
			if err != nil && !IsDiskFull(err) {
				q.line.owe(match, 0) // it cannot even be marked, and must not spin
			}
		}
		if IsDiskFull(err) {
			q.Log.Warn("proving is paused", "error", err)
			select {
			case <-time.After(fullDiskPause):
			case <-ctx.Done():
			}
		}
	}
}

// IsDiskFull reports whether err comes of a lack of room, in the store or for keys.
func IsDiskFull(err error) bool { return storage.IsFull(err) }

func (q *Queue) update(match game.Digest, change func(*record)) error {
	defer q.lock(match).Unlock()
	r, err := q.record(match)
	if err != nil {
		return err
	}
	change(r)
	return q.save(r)
}

// advance gives a job one turn.
func (q *Queue) advance(ctx context.Context, match game.Digest) error {
	if err := q.Store.Writable(); err != nil {
		return err
	}
	r, err := q.record(match)
	if err != nil {
		return err
	}
	if r.Job.Proved == r.Job.Actions {
		q.expected = r.Job.Actions
		return q.fold(ctx, r)
	}
	turn := leavesPerCore * runtime.GOMAXPROCS(0)
	if q.Pooled {
		turn = pooledTurn
	}
	until := min(r.Job.Actions, r.Job.Proved+turn)
	var loading sync.WaitGroup
	defer loading.Wait()
	// Jobs that take turns must not swap keys back and forth. So only a longer match
	// changes them, or one that is about to be folded.
	if j := r.Job; q.Expect != nil && (j.Actions > q.expected || j.Finished && until == j.Actions) {
		q.expected = j.Actions
		loading.Go(func() { q.Expect(ctx, j.Actions) })
	}
	if err := q.proveActions(ctx, r, until); err != nil {
		return err
	}
	return q.update(match, func(r *record) {
		r.Job.Proved = until
		r.Job.Failure = ""
	})
}

// proveActions stores proofs where the pipeline will look for them when it folds.
func (q *Queue) proveActions(ctx context.Context, r *record, until int) error {
	_, s, _, err := q.story(r.Job.Match)
	if err != nil {
		return err
	}
	from, err := q.position(s, r.Job.Proved)
	if err != nil {
		return err
	}
	var transitions []*game.Transition
	if _, err := q.recall(from, until, func(t *game.Transition) { transitions = append(transitions, t) }); err != nil {
		return err
	}
	circuit := keys.ActionCircuit(from.Game())
	key, err := q.Keys.Ensure(ctx, circuit)
	if err != nil {
		return err
	}
	statement := func(w game.Witness) aggregator.Statement {
		return aggregator.Statement{Leaf: aggregator.KeyName{Circuit: circuit.Name, Key: key.Digest()}, Spans: []aggregator.Span{{From: w.From, To: w.To}}}
	}
	var missing []game.Witness
	for _, t := range transitions {
		stored, err := q.Store.Groth16(statement(t.Witness))
		if err != nil {
			return err
		}
		if stored == nil && t.Signed.Proof == nil {
			missing = append(missing, t.Witness)
		}
	}
	if missing == nil {
		return nil
	}
	return q.Executor.ProveLeaves(ctx, circuit, missing, func(i int, proof aggregator.Groth16) error {
		return guarded{q.Store}.PutGroth16(statement(missing[i]), proof)
	})
}

// fold proves a finished match from the proofs of its actions.
func (q *Queue) fold(ctx context.Context, r *record) error {
	actions, err := q.actions(r.Job.Match, 0, r.Job.Actions)
	if err != nil {
		return err
	}
	plan, err := aggregator.NewPlan(q.Games, q.Keys.Verifier(), &game.Match{Agreement: r.Agreement, Actions: actions}, aggregator.Selection{})
	if err != nil {
		return err
	}
	pipeline := aggregator.Pipeline{
		Keys: q.Keys, Store: guarded{q.Store}, Executor: q.Executor, Packing: aggregator.PackNever,
		MaxMemory: q.MaxMemory, ForWorkers: q.Pooled,
	}
	result, err := pipeline.Prove(ctx, plan)
	if err != nil {
		return err
	}
	var saved storage.Record
	if err := q.Store.Guard(func() (err error) { saved, err = q.Store.Save(plan, result.Proof); return err }); err != nil {
		return err
	}
	q.Log.Info("proved", "match", r.Job.Match, "actions", r.Job.Actions, "folds", result.Folds.Total)
	return q.update(r.Job.Match, func(r *record) {
		r.Proof = saved.ID
		r.Job.Failure = ""
	})
}

// guarded is the store as a cache of proofs that survives a full disk.
type guarded struct{ *storage.Store }

func (g guarded) PutGroth16(s aggregator.Statement, proof aggregator.Groth16) error {
	return g.Guard(func() error { return g.Store.PutGroth16(s, proof) })
}
