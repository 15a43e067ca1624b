package leaderboard

import (
	"fmt"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// A state is what memory holds of one competition. Its locks are taken in the order of their fields.
type state struct {
	// addingFile is held while a result gains a match file. It is apart from writing,
	// so that the replays of the result's other files hold up no upload.
	addingFile sync.Mutex
	// writing is held from when a change is judged until it is stored and applied.
	writing sync.Mutex
	// mu is never held across a write, so readers do not wait for the disk.
	mu sync.Mutex

	// To change these takes both writing and mu, and to read them takes either.
	competition competition.Competition
	names       standings.Roster // of present and former players
	counted     standings.Ratings
	suspended   map[game.Digest]aggregator.Summary

	// table is guarded by mu alone. After a change it is nil until it is next asked for.
	table []standings.Rated
}

func newState(c competition.Competition) *state {
	return &state{competition: c, names: c.AllNames(), suspended: map[game.Digest]aggregator.Summary{}}
}

// add tallies a result.
func (s *state) add(result competition.Result) {
	if result.Counts() {
		s.counted.Add(result.AsRuled())
	} else if !result.Void {
		s.suspended[result.Match] = result.Summary
	}
}

// remove undoes add.
func (s *state) remove(result competition.Result) {
	if result.Counts() {
		s.counted.Remove(result.AsRuled())
	}
	delete(s.suspended, result.Match)
}

// met returns how much of their limit two players have used. A suspended match keeps
// its place, since a ruling will make it count.
func (s *state) met(a, b action.PublicKey) int {
	met := s.counted.Between(a, b)
	for _, match := range s.suspended {
		if slices.Contains(match.Players, a) && slices.Contains(match.Players, b) {
			met++
		}
	}
	return met
}

// commit stores a change, and only then applies it to memory. The caller holds s.writing.
func (s *state) commit(store *storage.Store, writes []storage.Write, apply func()) error {
	if err := store.Commit(writes...); err != nil {
		return fmt.Errorf("storing a change to %s: %w", s.competition.ID, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	s.table = nil
	return nil
}

// describe returns the competition with its present count of results.
func (s *state) describe() competition.Competition {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.competition
	c.Counted = s.counted.Matches()
	return c
}

// tableLocked returns the standings. The caller holds s.mu.
func (s *state) tableLocked() []standings.Rated {
	if s.table != nil {
		return s.table
	}
	// A former player has a row only while a match of theirs counts, so they are named after the ranking.
	s.table = s.counted.Rank(s.competition.Names())
	for i, row := range s.table {
		s.table[i].Name = s.names[row.Key]
	}
	return s.table
}
