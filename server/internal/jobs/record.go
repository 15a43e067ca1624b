package jobs

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// A record is all that the store holds of a job, but for its actions.
type record struct {
	Job       httpapi.Job
	Agreement game.Agreement
	// Proof is the ID under which the store has the finished proof.
	Proof keys.Digest
}

// state derives the job's state from the rest of the record.
func (r *record) state() httpapi.JobState {
	switch {
	case r.Proof != keys.Digest{}:
		return httpapi.Done
	case r.Job.Failure != "":
		return httpapi.Failed
	case r.Job.Proved < r.Job.Actions:
		return httpapi.Proving
	case r.Job.Finished:
		return httpapi.Folding
	}
	return httpapi.Waiting
}

// backlog counts the proofs that the job still needs, with all of its folds as one.
func (r *record) backlog() int {
	if state := r.state(); state == httpapi.Done || state == httpapi.Failed {
		return 0
	}
	leaves := r.Job.Actions - r.Job.Proved
	if r.Job.Finished {
		return leaves + 1
	}
	return leaves
}

// findRecord returns nil if there is no job for the match.
func (q *Queue) findRecord(match game.Digest) (*record, error) {
	row, err := jobRows.Get(q.Store, match.String())
	if row == nil || err != nil {
		return nil, err
	}
	return row.record(), nil
}

// record fails if there is no job for the match.
func (q *Queue) record(match game.Digest) (*record, error) {
	r, err := q.findRecord(match)
	if r == nil && err == nil {
		return nil, httpapi.Errorf(httpapi.CodeNotFound, "there is no job for match %s", match)
	}
	return r, err
}

// save stores a job together with any other writes, and updates the schedule. The caller holds the job's lock.
func (q *Queue) save(r *record, writes ...storage.Write) error {
	r.Job.State = r.state()
	key := r.Job.Match.String()
	writes = append(writes, jobRows.Put(key, newJobRow(r)))
	if r.Job.State == httpapi.Done || r.Job.State == httpapi.Waiting {
		writes = append(writes, pendingRows.Delete(key))
	} else {
		writes = append(writes, pendingRows.Put(key, r.Job.Match))
	}
	if err := q.Store.Commit(writes...); err != nil {
		return err
	}
	q.schedule.setBacklog(r.Job.Match, r.backlog())
	return nil
}

// actions returns a job's actions from number after+1 to number until.
func (q *Queue) actions(match game.Digest, after, until int) ([]action.Signed, error) {
	if after == until {
		return nil, nil
	}
	var actions []action.Signed
	for entry, err := range actionRows.Scan(q.Store, actionPrefix(match), nonceKey(after)) {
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
