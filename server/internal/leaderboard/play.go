package leaderboard

import (
	"cmp"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// This file has what a server asks before it starts a match. Only [Board.SpendAttempt] waits for the disk.

// CheckMatch returns a refusal unless a match that these players start now could count. Some seats may still be free.
func (b *Board) CheckMatch(id string, players []action.PublicKey) error {
	s, err := b.state(id)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.checkMatch(players)
}

func (s *state) checkMatch(players []action.PublicKey) error {
	c := s.competition
	if err := c.CheckOpen(time.Now()); err != nil {
		return err
	}
	for _, key := range players {
		if _, err := s.entrant(key); err != nil {
			return err
		}
		if err := c.CheckAttempt(s.attempts[key]); err != nil {
			return err
		}
	}
	return c.CheckPair(mostMet(players, s.met))
}

// Met returns how much of their limit two players have used.
func (b *Board) Met(id string, first, second action.PublicKey) (int, error) {
	s, err := b.state(id)
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.met(first, second), nil
}

// Rating returns a player's rating. It is that of a newcomer if the competition has no ratings.
func (b *Board) Rating(id string, key action.PublicKey) (int, error) {
	s, err := b.state(id)
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A newcomer needs no table, which their own sign-up has just put out of date.
	if s.competition.Rank != standings.ByRating || !s.counted.HasPlayed(key) {
		return standings.BaseRating, nil
	}
	row, _ := s.rowLocked(key)
	return cmp.Or(row.Rating, standings.BaseRating), nil
}

// SpendAttempt issues a solo match, which from then on can count, and uses up one of its player's attempts whether or
// not it is ever finished. Call it before the player can learn the seed. Any more writes are made together with that
// one. To repeat it for the same match spends nothing.
func (b *Board) SpendAttempt(id string, setup game.Setup, with ...storage.Write) error {
	s, err := b.state(id)
	if err != nil {
		return err
	}
	start, err := setup.Begin(b.games)
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	key := resultKey(id, start.Match())
	known, err := attemptRows.Get(b.store, key)
	if err != nil {
		return err
	}
	if known != nil {
		return b.store.Commit(with...)
	}
	if err := s.checkMatch(start.Players()); err != nil {
		return err
	}
	if err := s.competition.CheckEligible(b.games, setup); err != nil {
		return err
	}
	player := start.Players()[0]
	write := attemptRows.Put(key, attemptRow{Player: player, Issued: time.Now().UTC()})
	return s.commit(b.store, append(with, write), func() { s.attempts[player]++ })
}

// checkIssued returns a refusal if a competition issues its attempts, and did not issue this one.
func (b *Board) checkIssued(c competition.Competition, match game.Digest) error {
	if !c.IssuesAttempts() {
		return nil
	}
	issued, err := attemptRows.Get(b.store, resultKey(c.ID, match))
	if err != nil || issued != nil {
		return err
	}
	const message = "%s counts only the attempts that are played through its server"
	return httpapi.Errorf(competition.CodeNotIssued, message, c.ID)
}
