// Package jobs proves matches in the background, while they are still being played.
//
// [Open] returns a [Queue]. [Queue.Post] and [Queue.Extend] check actions and store
// them, and [Queue.Run] proves them. The store is the only record of a job: memory
// holds the order of those with work to do, and the histories of those used last.
// A refusal is a [*httpapi.Error] or a [*game.Rejection].
package jobs

import (
	"log/slog"
	"sync"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// MaxActions is the length of the longest match that a queue takes.
const MaxActions = 5000

// Config is what a queue works with.
type Config struct {
	Store    *storage.Store
	Games    game.Games
	Keys     *keys.Set
	Executor aggregator.Executor
	// MaxMemory is as in [aggregator.Pipeline].
	MaxMemory uint64
	// MaxBacklog is the most proofs that may be waiting. An idle queue takes any match.
	MaxBacklog int
	// Cores is how many the executor proves on, if it is in this process.
	Cores int
	Log   *slog.Logger
}

// A Queue is all of a server's proving jobs. It is safe for concurrent use.
type Queue struct {
	Config
	// Live must be set before the queue is used.
	Live     Live
	schedule *schedule
	// A job changes only under the lock that the last byte of its ID picks.
	locks     [256]sync.Mutex
	histories *historyCache
	// expected is the length of match whose fold the executor has the keys for. Only Run uses it.
	expected int
}

// Open schedules every job that has work to do, even one that had failed.
func Open(config Config) (*Queue, error) {
	histories, err := newHistoryCache()
	if err != nil {
		return nil, err
	}
	q := &Queue{Config: config, schedule: newSchedule(), histories: histories}
	for entry, err := range pendingRows.Scan(q.Store, "", "") {
		if err != nil {
			return nil, err
		}
		r, err := q.record(entry.Row)
		if err != nil {
			return nil, err
		}
		r.Job.Failure = ""
		q.schedule.setBacklog(r.Job.Match, r.backlog())
	}
	return q, nil
}

// lock takes a job's lock, and returns it for the caller to unlock.
func (q *Queue) lock(match game.Digest) *sync.Mutex {
	id := match.Bytes()
	lock := &q.locks[id[len(id)-1]]
	lock.Lock()
	return lock
}

// Job returns a match's progress.
func (q *Queue) Job(match game.Digest) (httpapi.Job, error) {
	r, err := q.record(match)
	if err != nil {
		return httpapi.Job{}, err
	}
	return r.Job, nil
}

// Proof returns the proof of a job that is done.
func (q *Queue) Proof(match game.Digest) (*aggregator.Proof, error) {
	r, err := q.record(match)
	if err != nil {
		return nil, err
	}
	if r.Job.State != httpapi.Done {
		const message = "the job's state is %q, with %d of %d actions proved"
		return nil, httpapi.Errorf(httpapi.CodeNotReady, message, r.Job.State, r.Job.Proved, r.Job.Actions)
	}
	return q.Store.Proof(storage.Record{ID: r.Proof})
}

// Depth returns how many jobs have work to do, and how many proofs they still need.
func (q *Queue) Depth() (jobs, proofs int) { return q.schedule.depth() }
