package relay

import (
	"context"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// retryTime is how long a table waits after its proof could not be made or counted.
const retryTime = 30 * time.Second

// failureText leaves out the cause, which may name the machine's paths.
const failureText = "the server could not prove or count this match yet, and will try again"

// settleAll hands actions to the proving queue, and proofs to the leaderboard. It works behind the players, who
// therefore wait for neither. Each step can be repeated, so a restart simply settles every table again.
func (r *Relay) settleAll(ctx context.Context) {
	for t := r.unsettled.next(ctx); t != nil; t = r.unsettled.next(ctx) {
		if err := t.settle(); err != nil {
			r.Log.Error("a live match could not be settled", "table", tableKey(t.id), "error", err)
			t.retryLater()
		}
	}
}

// NoteJob hears from the proving queue that a job is done, or has failed.
func (r *Relay) NoteJob(job httpapi.Job) {
	t := r.open.ofMatch(job.Match)
	switch {
	case t == nil:
		return
	case job.State == httpapi.Failed:
		t.retryLater()
	default:
		r.unsettled.add(t)
	}
}

// retryLater tells the players that the proof is held up. Until the retry, new actions wait with it.
func (t *Table) retryLater() {
	t.writing.Lock()
	defer t.writing.Unlock()
	s := t.current()
	if s.Closing != nil || s.failure != "" {
		return
	}
	s.failure = failureText
	t.publish(s)
	time.AfterFunc(retryTime, t.retry)
}

// retry does not use the store, so it is harmless after the relay has stopped.
func (t *Table) retry() {
	t.writing.Lock()
	defer t.writing.Unlock()
	s := t.current()
	s.failure = ""
	t.publish(s)
}

func (t *Table) settle() error {
	s := t.current()
	if s.Closing != nil {
		return nil
	}
	job, err := t.relay.Queue.Follow(*s.id, &s.Match)
	if err != nil || job.State != httpapi.Done {
		return err
	}
	closing := wire.Closing{Stage: wire.Counted}
	err = t.count(*s.id)
	if refusal, ok := httpapi.AsError(err); ok {
		closing = wire.Closing{Stage: wire.Uncounted, Reason: refusal.Message}
	} else if err != nil {
		return err
	}
	_, err = t.change(func(d *draft) error { return d.close(closing) })
	return err
}

// count gives the leaderboard the proof of a match's job.
func (t *Table) count(match game.Digest) error {
	proof, err := t.relay.Queue.Proof(match)
	if err != nil {
		return err
	}
	receipt, err := t.relay.Board.SubmitLive(t.offer.Competition, proof, t.offered)
	if err == nil && receipt.Matches[0].Error != nil {
		return receipt.Matches[0].Error
	}
	return err
}

// CheckEnding refuses the proof of a live match unless it is of the table's own ending. A loser can sign another
// action at an earlier position, but the server has the only history.
func (r *Relay) CheckEnding(claim aggregator.MatchClaim) error {
	id, err := r.TableOf(claim.Match)
	if id == nil {
		return err
	}
	t, _, err := r.Table(*id)
	if err != nil {
		return err
	}
	if ending := t.current().ending; ending != nil && *ending == claim.To.History.Element() {
		return nil
	}
	return httpapi.Errorf(httpapi.CodeLiveMatch, "match %s is live, and this is not how it ended here", claim.Match)
}

// CheckNotLive refuses a job for a live match, which only its table may feed.
func (r *Relay) CheckNotLive(match game.Digest) error {
	id, err := r.TableOf(match)
	if id == nil {
		return err
	}
	return httpapi.Errorf(httpapi.CodeLiveMatch, "match %s is live, so the server proves it by itself", match)
}
