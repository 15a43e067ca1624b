package jobs

import (
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
)

// Follow brings the job of a live match up to the match, and tries a failed one again. The relay has checked the
// match and acknowledged its actions, so they are neither verified again nor refused for want of room.
func (q *Queue) Follow(id game.Digest, m *game.Match) (httpapi.Job, error) {
	defer q.lock(id).Unlock()
	r, err := q.findRecord(id)
	if err != nil {
		return httpapi.Job{}, err
	}
	if r == nil {
		r = &record{Job: httpapi.Job{Match: id, Game: m.Setup.Game}, Agreement: m.Agreement}
	}
	actions := m.Actions[min(r.Job.Actions, len(m.Actions)):]
	if len(actions) > 0 || r.Job.State == httpapi.Failed {
		if err := q.storeActions(r, actions, (*game.Position).Recall); err != nil {
			return httpapi.Job{}, err
		}
	}
	if r.Job.Finished {
		q.schedule.hurry(id)
	}
	return r.Job, nil
}

// Live is whatever hosts the live matches that a queue follows.
type Live interface {
	// CheckNotLive fails for a match whose job only [Queue.Follow] may add to.
	CheckNotLive(match game.Digest) error
	// NoteJob is told of each job that is done, or has failed.
	NoteJob(httpapi.Job)
}
