// Package jobs proves matches in the background, while they are still being played.
//
// [Open] returns a [Queue]. [Queue.Post] and [Queue.Extend] check actions and store
// them, and [Queue.Run] proves them. The store is the only record of a job: memory
// holds the order of those with work to do, and the stories of those used last.
// A refusal is a [*client.Error] or a [*game.Rejection].
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// MaxActions is the length of the longest match that a queue takes.
const MaxActions = 5000

const (
	records  storage.Table[record]        = "job"         // by match
	steps    storage.Table[action.Signed] = "job-action"  // by match and nonce
	unproved storage.Table[game.Digest]   = "job-pending" // by match, while there is work to do
)

type record struct {
	Job       client.Job     `json:"job"`
	Agreement game.Agreement `json:"agreement"`
	// Proof is the ID under which the store has the finished proof.
	Proof keys.Digest `json:"proof,omitzero"`
}

// settle derives the job's state, and returns the writes that store it.
func (r *record) settle() []storage.Write {
	switch j := &r.Job; {
	case r.Proof != keys.Digest{}:
		j.State = client.Done
	case j.Failure != "":
		j.State = client.Failed
	case j.Proved < j.Actions:
		j.State = client.Proving
	case j.Finished:
		j.State = client.Folding
	default:
		j.State = client.Waiting
	}
	key := r.Job.Match.String()
	if r.Job.State == client.Done || r.Job.State == client.Waiting {
		return []storage.Write{records.Put(key, *r), unproved.Delete(key)}
	}
	return []storage.Write{records.Put(key, *r), unproved.Put(key, r.Job.Match)}
}

// backlog counts the proofs that the queue owes the job, with all folds as one.
func (r *record) backlog() int {
	switch j := r.Job; {
	case j.State == client.Done || j.State == client.Failed:
		return 0
	case j.Finished:
		return j.Actions - j.Proved + 1
	}
	return r.Job.Actions - r.Job.Proved
}

// Config is what a queue works with.
type Config struct {
	Store    *storage.Store
	Games    game.Games
	Keys     *keys.Set
	Executor aggregator.Executor
	// Expect, if set, is the executor's [aggregator.Local.Expect].
	Expect func(ctx context.Context, actions int)
	// Pooled holds if the executor is of other machines, whose cores are unknown here.
	Pooled bool
	// MaxMemory is as in [aggregator.Pipeline].
	MaxMemory uint64
	// MaxBacklog is the most proofs that may be owed. An idle queue takes any match.
	MaxBacklog int
	Log        *slog.Logger
}

// A Queue is all of a server's proving jobs. It is safe for concurrent use.
type Queue struct {
	Config
	line *line
	// A job changes only under the lock that the last byte of its ID picks.
	locks   [256]sync.Mutex
	library *library
	// expected is the length of match whose fold the executor has the keys for. Only Run uses it.
	expected int
}

// Open lines up every job that has work to do, even one that had failed.
func Open(config Config) (*Queue, error) {
	library, err := newLibrary()
	if err != nil {
		return nil, err
	}
	q := &Queue{Config: config, line: newLine(), library: library}
	for entry, err := range unproved.Scan(q.Store, "", "") {
		if err != nil {
			return nil, err
		}
		r, err := q.record(entry.Row)
		if err != nil {
			return nil, err
		}
		r.Job.Failure = ""
		r.settle()
		q.line.owe(entry.Row, r.backlog())
	}
	return q, nil
}

func (q *Queue) lock(match game.Digest) *sync.Mutex {
	id := match.Bytes()
	lock := &q.locks[id[len(id)-1]]
	lock.Lock()
	return lock
}

func (q *Queue) record(match game.Digest) (*record, error) {
	r, err := records.Get(q.Store, match.String())
	if r == nil && err == nil {
		err = client.Refusal(http.StatusNotFound, "not_found", "there is no job for match %s", match)
	}
	return r, err
}

// Job returns a match's progress.
func (q *Queue) Job(match game.Digest) (client.Job, error) {
	r, err := q.record(match)
	if err != nil {
		return client.Job{}, err
	}
	return r.Job, nil
}

// Proof returns the proof of a job that is done.
func (q *Queue) Proof(match game.Digest) (*aggregator.Proof, error) {
	r, err := q.record(match)
	if err != nil {
		return nil, err
	}
	if j := r.Job; j.State != client.Done {
		return nil, client.Refusal(http.StatusConflict, "not_ready", "the job's state is %q, with %d of %d actions proved", j.State, j.Proved, j.Actions)
	}
	return q.Store.Proof(storage.Record{ID: r.Proof})
}

// Depth returns how many jobs have work to do, and how many proofs they are owed.
func (q *Queue) Depth() (jobs, proofs int) { return q.line.depth() }

func stepsOf(match game.Digest) string { return match.String() + "/" }
func stepKey(nonce int) string         { return fmt.Sprintf("%08d", nonce) }

// actions returns a job's actions that follow the first few, up to a number.
func (q *Queue) actions(match game.Digest, after, until int) (actions []action.Signed, err error) {
	if after == until {
		return nil, nil
	}
	for entry, err := range steps.Scan(q.Store, stepsOf(match), stepKey(after)) {
		if err != nil {
			return nil, err
		}
		actions = append(actions, entry.Row)
		if len(actions) == until-after {
			return actions, nil
		}
	}
	return nil, fmt.Errorf("the store is damaged: it has lost actions of match %s", match)
}
