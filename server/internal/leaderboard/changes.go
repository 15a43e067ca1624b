package leaderboard

import (
	"slices"

	"github.com/turnfold/turnfold/game"
)

// ChangedResults returns the matches of a competition whose results are new or have changed since the last call.
// The first call returns them all, and nothing is noted before it. A board can have only one caller.
func (b *Board) ChangedResults(id string) ([]game.Digest, error) {
	s, err := b.state(id)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	changed := s.changed
	s.changed = []game.Digest{}
	s.mu.Unlock()
	if changed != nil {
		return changed, nil
	}
	for entry, err := range feedRows.Scan(b.store, feedPrefix(id, nil), "") {
		if err != nil {
			s.mu.Lock()
			s.changed = nil // The next call is the first again.
			s.mu.Unlock()
			return nil, err
		}
		changed = append(changed, entry.Row)
	}
	slices.Reverse(changed) // The feed has the newest first.
	return changed, nil
}

// noteChange is called with s.mu held, or before the state is shared.
func (s *state) noteChange(match game.Digest) {
	if s.changed != nil {
		s.changed = append(s.changed, match)
	}
}
