package jobs

import (
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
)

// A Replay is a job's match, stopped at one action.
type Replay struct {
	Job httpapi.Job
	// Lines has every action, and must not be changed.
	Lines []Line
	// Before and After are either side of that action, and Last is the latest position.
	Before, After, Last *game.Position
	// Transition is that action, or nil at the start of the match.
	Transition *game.Transition
	// Replayed is how many actions had to be replayed because the job was not in memory.
	Replayed int
}

// Replay stops after step actions, or after all if there are fewer.
func (q *Queue) Replay(match game.Digest, step int) (*Replay, error) {
	r, h, replayed, err := q.history(match)
	if err != nil {
		return nil, err
	}
	step = min(step, r.Job.Actions)
	before, err := q.position(h, max(0, step-1))
	if err != nil {
		return nil, err
	}
	replay := &Replay{Job: r.Job, Lines: h.lines, Before: before, Last: h.last, Replayed: replayed}
	replay.After, err = q.recall(before, step, func(t *game.Transition) { replay.Transition = t })
	if err != nil {
		return nil, err
	}
	return replay, nil
}
