package jobs

import (
	"context"
	"sync"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// Jobs take turns. A turn is long enough to keep the cores busy, and short enough that a
// long match does not hold up those that are being played.
const (
	turnLeavesPerCore = 4
	// turnLeavesOnCluster is for workers, whose cores are unknown here.
	turnLeavesOnCluster = 256
)

const fullDiskPause = 2 * time.Second

// Run proves until ctx ends, with the jobs taking turns. Each proof is stored as it
// is made, so to stop, or be killed, loses only those in hand.
func (q *Queue) Run(ctx context.Context) {
	for {
		match, err := q.schedule.next(ctx)
		if err != nil {
			return
		}
		err = q.advance(ctx, match)
		if err != nil && ctx.Err() == nil && !storage.IsFull(err) {
			err = q.markFailed(match, err)
		}
		if storage.IsFull(err) {
			q.Log.Warn("proving is paused", "error", err)
			select {
			case <-time.After(fullDiskPause):
			case <-ctx.Done():
			}
		}
	}
}

// markFailed records why a job failed, which takes it out of the queue.
func (q *Queue) markFailed(match game.Digest, cause error) error {
	q.Log.Error("proving failed", "match", match, "error", cause)
	err := q.update(match, func(r *record) { r.Job.Failure = cause.Error() })
	if err != nil && !storage.IsFull(err) {
		// The failure cannot be stored. Drop the job anyway, or it would be retried without end.
		q.schedule.setBacklog(match, 0)
	}
	return err
}

func (q *Queue) update(match game.Digest, change func(*record)) error {
	job, err := q.changeRecord(match, change)
	if err == nil && (job.State == httpapi.Done || job.State == httpapi.Failed) {
		q.Live.NoteJob(job)
	}
	return err
}

func (q *Queue) changeRecord(match game.Digest, change func(*record)) (httpapi.Job, error) {
	defer q.lock(match).Unlock()
	r, err := q.record(match)
	if err != nil {
		return httpapi.Job{}, err
	}
	change(r)
	err = q.save(r)
	return r.Job, err
}

// pipeline never packs, so that the fold finds the leaves that earlier turns have stored.
func (q *Queue) pipeline() aggregator.Pipeline {
	return aggregator.Pipeline{
		Keys:       q.Keys,
		Store:      guardedStore{q.Store},
		Executor:   q.Executor,
		Packing:    aggregator.PackNever,
		MaxMemory:  q.MaxMemory,
		ForWorkers: q.isOnCluster(),
	}
}

func (q *Queue) isOnCluster() bool { return q.Executor.Lookahead() > 0 }

func (q *Queue) leavesPerTurn() int {
	if q.isOnCluster() {
		return turnLeavesOnCluster
	}
	return turnLeavesPerCore * q.Cores
}

// advance gives a job one turn: some of its leaves, or once it has them all, its folds.
func (q *Queue) advance(ctx context.Context, match game.Digest) error {
	if err := q.Store.Writable(); err != nil {
		return err
	}
	r, err := q.record(match)
	if err != nil {
		return err
	}
	if r.Job.Proved == r.Job.Actions {
		return q.proveMatch(ctx, r)
	}
	return q.proveNextActions(ctx, r)
}

// proveNextActions stores one turn's leaves, and has the fold's keys loaded meanwhile.
func (q *Queue) proveNextActions(ctx context.Context, r *record) error {
	job := r.Job
	until := min(job.Actions, job.Proved+q.leavesPerTurn())

	// Jobs that take turns must not swap a fold's keys back and forth. So only a longer
	// match changes them, or one that is about to be folded.
	var loading sync.WaitGroup
	defer loading.Wait()
	isAboutToFold := job.Finished && until == job.Actions
	if job.Actions > q.expected || isAboutToFold {
		q.expected = job.Actions
		loading.Go(func() { q.pipeline().PreloadFold(ctx, job.Actions) })
	}

	transitions, err := q.transitions(job.Match, job.Proved, until)
	if err != nil {
		return err
	}
	if err := q.pipeline().ProveActions(ctx, transitions); err != nil {
		return err
	}
	return q.update(job.Match, func(r *record) {
		r.Job.Proved = until
		r.Job.Failure = ""
	})
}

// transitions replays a job's actions that follow the first few, up to a number.
func (q *Queue) transitions(match game.Digest, after, until int) ([]*game.Transition, error) {
	_, history, _, err := q.history(match)
	if err != nil {
		return nil, err
	}
	from, err := q.position(history, after)
	if err != nil {
		return nil, err
	}
	var transitions []*game.Transition
	_, err = q.recall(from, until, func(t *game.Transition) {
		transitions = append(transitions, t)
	})
	return transitions, err
}

// proveMatch folds the leaves of a finished match, and stores the proof.
func (q *Queue) proveMatch(ctx context.Context, r *record) error {
	job := r.Job
	q.expected = job.Actions
	actions, err := q.actions(job.Match, 0, job.Actions)
	if err != nil {
		return err
	}
	pipeline := q.pipeline()
	match := &game.Match{Agreement: r.Agreement, Actions: actions}
	plan, err := pipeline.NewPlan(ctx, q.Games, match, aggregator.Selection{})
	if err != nil {
		return err
	}
	result, err := pipeline.Prove(ctx, plan)
	if err != nil {
		return err
	}
	var saved storage.Record
	err = q.Store.Guard(func() (err error) {
		saved, err = q.Store.Save(plan, result.Proof)
		return err
	})
	if err != nil {
		return err
	}
	q.Log.Info("proved", "match", job.Match, "actions", job.Actions, "folds", result.Counts[keys.RoleFold].Total)
	return q.update(job.Match, func(r *record) {
		r.Proof = saved.ID
		r.Job.Failure = ""
	})
}

// A guardedStore is the store for a pipeline in a server. A write that Pebble would never
// return from, such as one to a full disk, gives an error instead.
type guardedStore struct{ *storage.Store }

func (g guardedStore) PutGroth16(s aggregator.Statement, proof aggregator.Groth16) error {
	return g.Guard(func() error { return g.Store.PutGroth16(s, proof) })
}
