package jobs

import (
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
)

// A Replay is a job's match, stopped at one action.
type Replay struct {
	Job client.Job
	// Lines has every action, and must not be changed.
	Lines []Line
	// Before and After are either side of that action, and Last is the latest position.
	Before, After, Last *game.Position
	// Replayed is how many actions it took to put a job that was not in memory there.
	Replayed int
}

// Replay stops after step actions, or after all if there are fewer.
func (q *Queue) Replay(match game.Digest, step int) (*Replay, error) {
	r, s, replayed, err := q.story(match)
	if err != nil {
		return nil, err
	}
	step = min(step, r.Job.Actions)
	before, err := q.position(s, max(0, step-1))
	if err != nil {
		return nil, err
	}
	after, err := q.recall(before, step, func(*game.Transition) {})
	return &Replay{r.Job, s.lines, before, after, s.last, replayed}, err
}
