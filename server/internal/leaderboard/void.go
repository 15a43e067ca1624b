package leaderboard

import (
	"time"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/storage"
)

// Void takes a result out of the standings. It stays listed, and no upload brings it back.
func (b *Board) Void(id string, match game.Digest) (client.Result, error) {
	return b.change(id, match, func(_ *league, result *client.Result) error {
		if !result.Void {
			result.Void = true
			result.Voided = time.Now().UTC()
		}
		return nil
	})
}

// Unvoid undoes [Board.Void], unless the pair has since reached its limit.
func (b *Board) Unvoid(id string, match game.Digest) (client.Result, error) {
	return b.change(id, match, (*league).unvoid)
}

func (l *league) unvoid(result *client.Result) error {
	if !result.Void {
		return nil
	}
	result.Void = false
	result.Voided = time.Time{}
	return l.competition.CheckPair(l.met(result.Players[0], result.Players[1]))
}

// change edits a stored result, and brings the standings into line with it. Any more
// writes are made together with that one. If edit fails, nothing changes.
func (b *Board) change(
	id string, match game.Digest, edit func(*league, *client.Result) error, more ...storage.Write,
) (client.Result, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Result{}, err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	before, err := b.Result(id, match)
	if err != nil {
		return client.Result{}, err
	}
	after := before
	if err := edit(l, &after); err != nil {
		return client.Result{}, err
	}
	return after, l.commit(b.store, append(more, results.Put(resultKey(id, match), after)), func() {
		l.remove(before)
		l.add(after)
	})
}
