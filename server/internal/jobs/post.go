package jobs

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// Post starts the job of a match if there is none, and extends it with the match's
// actions. It reports whether anything was new, which is then stored.
func (q *Queue) Post(m *game.Match) (job httpapi.Job, isNew bool, err error) {
	start, err := m.Begin(q.Games, q.Keys.Verifier())
	if err != nil {
		return httpapi.Job{}, false, explainKeys(m.Setup, err)
	}
	defer q.lock(start.Match()).Unlock()
	r, err := q.findRecord(start.Match())
	if err != nil {
		return httpapi.Job{}, false, err
	}
	if r == nil {
		r = &record{Job: httpapi.Job{Match: start.Match(), Game: m.Setup.Game}, Agreement: m.Agreement}
		q.histories.put(newHistory(start))
	}
	return q.extend(r, m.Actions)
}

// explainKeys says how to get a match with secrets whose key the server has. Its players proved their own
// actions, so no match that was played under another key can be proved here.
func explainKeys(setup game.Setup, err error) error {
	const taking = "the players must take the server's keys with `turnfold keys import URL --keyset NAME`, " +
		"and make and play the match with that --keyset"
	switch {
	case errors.Is(err, keys.ErrMissing):
		const making = "the operator must first create a competition of it, " +
			"or run `turnfold setup --game %s --max-actions 20`"
		return fmt.Errorf("%w; "+making+", and then %s", err, setup.Game, taking)
	case errors.Is(err, keys.ErrMismatch):
		return fmt.Errorf("%w; in a game with secrets, %s", err, taking)
	}
	return err
}

// Extend adds consecutive actions to a job: all that are new, or none if one is
// illegal. It reports whether any was new.
func (q *Queue) Extend(match game.Digest, actions []action.Signed) (job httpapi.Job, isNew bool, err error) {
	defer q.lock(match).Unlock()
	r, err := q.record(match)
	if err != nil {
		return httpapi.Job{}, false, err
	}
	return q.extend(r, actions)
}

func (q *Queue) extend(r *record, actions []action.Signed) (job httpapi.Job, isNew bool, err error) {
	if err := q.Live.CheckNotLive(r.Job.Match); err != nil {
		return httpapi.Job{}, false, err
	}
	actions, err = q.skipKnown(r, actions)
	if err != nil {
		return httpapi.Job{}, false, err
	}
	// Even with no new action, a job that was never stored is stored, and one that failed is tried again.
	isStored := r.Job.State != ""
	if len(actions) == 0 && isStored && r.Job.State != httpapi.Failed {
		return r.Job, false, nil
	}
	if err := q.addActions(r, actions); err != nil {
		return httpapi.Job{}, false, err
	}
	return r.Job, true, nil
}

// addActions checks and stores actions that follow the job's last.
func (q *Queue) addActions(r *record, actions []action.Signed) error {
	if r.Job.Actions+len(actions) > MaxActions {
		return httpapi.Errorf(httpapi.CodeTooLarge, "this server proves matches of up to %d actions", MaxActions)
	}
	if isReserved := q.schedule.reserve(len(actions), q.MaxBacklog); !isReserved {
		return httpapi.Errorf(httpapi.CodeQueueFull, "the proving queue is at its limit of %d proofs", q.MaxBacklog)
	}
	defer q.schedule.release(len(actions))
	return q.storeActions(r, actions, (*game.Position).Apply)
}

// storeActions adds actions that follow the job's last, if apply takes each.
func (q *Queue) storeActions(
	r *record, actions []action.Signed, apply func(*game.Position, action.Signed) (*game.Transition, error),
) error {
	h, _, err := q.historyLocked(r)
	if err != nil {
		return err
	}
	var writes []storage.Write
	for _, a := range actions {
		if next := h.last.Actions() + 1; a.Nonce > next {
			return refuseAction(httpapi.CodeOutOfOrder, a, "the next action is %d, not %d", next, a.Nonce)
		}
		t, err := apply(h.last, a)
		if err != nil {
			return err
		}
		h.add(t)
		writes = append(writes, actionRows.Put(actionKey(r.Job.Match, a.Nonce), a))
	}
	r.Job.Actions = h.last.Actions()
	r.Job.Outcome = h.last.Outcome()
	r.Job.Failure = ""
	if err := q.save(r, writes...); err != nil {
		return err
	}
	q.histories.put(h)
	return nil
}

// skipKnown returns what follows the actions that the job already has. It stops at one that
// is out of order, which the rules will then refuse.
func (q *Queue) skipKnown(r *record, actions []action.Signed) ([]action.Signed, error) {
	previous := 0
	for i, a := range actions {
		if a.Nonce <= previous || a.Nonce > r.Job.Actions {
			return actions[i:], nil
		}
		if err := q.checkKnown(r, a); err != nil {
			return nil, err
		}
		previous = a.Nonce
	}
	return nil, nil
}

// checkKnown fails unless an action is the one that the job has in its place.
func (q *Queue) checkKnown(r *record, a action.Signed) error {
	stored, err := actionRows.Get(q.Store, actionKey(r.Job.Match, a.Nonce))
	if err != nil {
		return err
	}
	if reflect.DeepEqual(stored, &a) {
		return nil
	}
	// The same action can have other bytes, as with another signature. It then leads to the same state.
	h, _, err := q.historyLocked(r)
	if err != nil {
		return err
	}
	before, err := q.position(h, a.Nonce-1)
	if err != nil {
		return err
	}
	posted, err := before.Apply(a)
	if err != nil {
		return err
	}
	known, err := q.recall(before, a.Nonce, nil)
	if err != nil {
		return err
	}
	if known.Digest() != posted.After.Digest() {
		return refuseAction(httpapi.CodeForkedHistory, a, "the match already has another action %d", a.Nonce)
	}
	return nil
}

func refuseAction(code string, a action.Signed, format string, args ...any) error {
	refusal := httpapi.Errorf(code, format, args...)
	refusal.Action = a.Nonce
	return refusal
}
