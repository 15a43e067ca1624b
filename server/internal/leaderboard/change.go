package leaderboard

import (
	"time"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/storage"
)

// Void takes a result out of the standings. It stays listed, and no upload brings it back.
func (b *Board) Void(id string, match game.Digest) (competition.Result, error) {
	return b.change(id, match, func(_ *state, result *competition.Result) error {
		result.MakeVoid(time.Now().UTC())
		return nil
	})
}

// Unvoid undoes [Board.Void], unless a pair has since reached its limit.
func (b *Board) Unvoid(id string, match game.Digest) (competition.Result, error) {
	return b.change(id, match, unvoid)
}

func unvoid(s *state, result *competition.Result) error {
	return result.Unvoid(s.competition.Terms, mostMet(result.Players, s.met))
}

// Uphold gives a match the result that an admin has decided on, and undoes any void.
func (b *Board) Uphold(id string, match game.Digest, decision competition.Decision) (competition.Result, error) {
	if err := decision.Validate(); err != nil {
		return competition.Result{}, err
	}
	return b.change(id, match, func(s *state, result *competition.Result) error {
		if err := result.Uphold(decision, time.Now().UTC()); err != nil {
			return err
		}
		return unvoid(s, result)
	})
}

// An edit changes a copy of a stored result, while the state's writing lock is held.
type edit func(*state, *competition.Result) error

// change edits a stored result, and updates the standings. Any more writes are made
// together with that one. If the edit fails, nothing changes.
func (b *Board) change(id string, match game.Digest, apply edit, more ...storage.Write) (competition.Result, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Result{}, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	before, err := b.Result(id, match)
	if err != nil {
		return competition.Result{}, err
	}
	after := before
	if err := apply(s, &after); err != nil {
		return competition.Result{}, err
	}
	err = s.commit(b.store, append(more, putResult(id, after)), func() {
		s.remove(before)
		s.add(after)
	})
	return after, err
}
