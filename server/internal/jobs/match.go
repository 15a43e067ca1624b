package jobs

import (
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// FinishedMatch returns the whole match of a job, or nil if there is no such job or its match has not finished.
func (q *Queue) FinishedMatch(match game.Digest) (*game.Match, error) {
	r, err := q.findRecord(match)
	if err != nil || r == nil || !r.Job.Finished {
		return nil, err
	}
	actions, err := q.actions(match, 0, r.Job.Actions)
	return &game.Match{Agreement: r.Agreement, Actions: actions}, err
}

// Pipeline returns what the queue proves with, for other work that shares its store and its executor.
func (q *Queue) Pipeline() aggregator.Pipeline { return q.pipeline() }
