package jobs

import (
	"net/http"
	"reflect"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/storage"
)

// Post starts the job of a match if there is none, and extends it with the match's
// actions. It reports whether anything was new, which is then stored.
func (q *Queue) Post(m *game.Match) (_ client.Job, isNew bool, err error) {
	start, err := m.Begin(q.Games, q.Keys.Verifier())
	if err != nil {
		return client.Job{}, false, err
	}
	defer q.lock(start.Match()).Unlock()
	r, err := records.Get(q.Store, start.Match().String())
	if err != nil {
		return client.Job{}, false, err
	}
	if r == nil {
		r = &record{Job: client.Job{Match: start.Match(), Game: m.Setup.Game}, Agreement: m.Agreement}
		q.library.put(newStory(start))
	}
	return q.extend(r, m.Actions)
}

// Extend adds consecutive actions to a job: all that are new, or none if one is
// illegal. It reports whether any was new.
func (q *Queue) Extend(match game.Digest, actions []action.Signed) (_ client.Job, isNew bool, err error) {
	defer q.lock(match).Unlock()
	r, err := q.record(match)
	if err != nil {
		return client.Job{}, false, err
	}
	return q.extend(r, actions)
}

func (q *Queue) extend(r *record, actions []action.Signed) (_ client.Job, isNew bool, err error) {
	actions, err = q.skipKnown(r, actions)
	if err != nil {
		return client.Job{}, false, err
	}
	if state := r.Job.State; len(actions) == 0 && state != "" && state != client.Failed {
		return r.Job, false, nil
	}
	if r.Job.Actions+len(actions) > MaxActions {
		return client.Job{}, false, client.Refusal(http.StatusRequestEntityTooLarge, "too_large", "this server proves matches of up to %d actions", MaxActions)
	}
	release, ok := q.line.reserve(len(actions), q.MaxBacklog)
	if !ok {
		return client.Job{}, false, client.Refusal(http.StatusTooManyRequests, "queue_full", "the proving queue is at its limit of %d proofs", q.MaxBacklog)
	}
	defer release()

	s, _, err := q.storyLocked(r)
	if err != nil {
		return client.Job{}, false, err
	}
	var writes []storage.Write
	for _, a := range actions {
		if next := s.last.Actions() + 1; a.Nonce > next {
			return client.Job{}, false, conflict("out_of_order", a, "the next action is %d, not %d", next, a.Nonce)
		}
		t, err := s.last.Apply(a)
		if err != nil {
			return client.Job{}, false, err
		}
		s.add(t)
		writes = append(writes, steps.Put(stepsOf(r.Job.Match)+stepKey(a.Nonce), a))
	}
	r.Job.Actions = s.last.Actions()
	r.Job.Outcome = s.last.Outcome()
	r.Job.Failure = ""
	if err := q.save(r, writes...); err != nil {
		return client.Job{}, false, err
	}
	q.library.put(s)
	return r.Job, true, nil
}

// save stores a job, whose lock is held, and keeps its place in line up to date.
func (q *Queue) save(r *record, writes ...storage.Write) error {
	if err := q.Store.Commit(append(writes, r.settle()...)...); err != nil {
		return err
	}
	q.line.owe(r.Job.Match, r.backlog())
	return nil
}

// skipKnown returns what follows the actions that the job already has.
func (q *Queue) skipKnown(r *record, actions []action.Signed) ([]action.Signed, error) {
	for last := 0; len(actions) > 0 && last < actions[0].Nonce && actions[0].Nonce <= r.Job.Actions; actions = actions[1:] {
		a := actions[0]
		known, err := steps.Get(q.Store, stepsOf(r.Job.Match)+stepKey(a.Nonce))
		last = a.Nonce
		if err == nil && !reflect.DeepEqual(known, &a) {
			err = q.checkSameState(r, a)
		}
		if err != nil {
			return nil, err
		}
	}
	return actions, nil
}

// checkSameState lets pass a known action in other bytes, as with another signature.
func (q *Queue) checkSameState(r *record, a action.Signed) error {
	s, _, err := q.storyLocked(r)
	if err != nil {
		return err
	}
	before, err := q.position(s, a.Nonce-1)
	if err != nil {
		return err
	}
	posted, err := before.Apply(a)
	if err != nil {
		return err
	}
	known, err := q.recall(before, a.Nonce, func(*game.Transition) {})
	if err == nil && known.Digest() != posted.After.Digest() {
		err = conflict("forked_history", a, "the match already has another action %d", a.Nonce)
	}
	return err
}

func conflict(code string, a action.Signed, format string, args ...any) error {
	refusal := client.Refusal(http.StatusConflict, code, format, args...)
	refusal.Action = a.Nonce
	return refusal
}
