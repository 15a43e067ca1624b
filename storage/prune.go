package storage

import (
	"bytes"
	"context"
	"slices"

	"github.com/turnfold/turnfold/game"
)

// Prune drops the leaves of each match whose result has been proved, and returns how many. The proofs in every
// other role stay, as do the proof files and the match. All that is lost is the reuse of those leaves for
// another level or tournament. A lift is as small as a leaf and far slower to make, so it is worth keeping.
func (s *Store) Prune(ctx context.Context, games game.Games) (dropped int, err error) {
	matches, states, err := s.matchesToPrune(ctx, games)
	if err != nil || len(matches) == 0 {
		return 0, err
	}
	leaves, err := s.leavesStartingAt(states)
	if err != nil {
		return 0, err
	}
	var writes []Write
	for _, match := range matches {
		// This mark saves the next pruning from replaying the match.
		writes = append(writes, set(prunedPrefix+match, []byte("1")))
	}
	for _, leaf := range leaves {
		writes = append(writes, remove(leaf))
	}
	if err := s.commit(writes...); err != nil {
		return 0, err
	}
	if len(leaves) == 0 {
		return 0, nil
	}
	// Only a compaction gives the disk its space back.
	const inParallel = false
	err = s.db.Compact(ctx, []byte(leafPrefix), pastPrefix(leafPrefix), inParallel)
	return len(leaves), describeDamage(err)
}

// A stateSet holds the digests of states, as they are spelt in keys.
type stateSet map[string]bool

// matchesToPrune returns the IDs of the matches that need pruning, and the states at which their leaves start.
// A leaf's key does not name its match, so only a replay can tell which leaves are a match's.
func (s *Store) matchesToPrune(ctx context.Context, games game.Games) (ids []string, states stateSet, err error) {
	states = stateSet{}
	err = s.scan(matchPrefix, func(key string, file []byte) error {
		id, _ := splitKey(matchPrefix, key)
		needed, err := s.needsPruning(id)
		if err != nil || !needed {
			return err
		}
		match, err := game.ReadMatch(bytes.NewReader(file))
		if err != nil {
			return damagedValue(key, err)
		}
		// A match of a game that this program does not know is left for one that does.
		if replayErr := states.addMatch(match, games); replayErr == nil {
			ids = append(ids, id)
		}
		return ctx.Err()
	})
	return ids, states, err
}

// needsPruning reports whether a match has a proved result, and a proof that is newer than its last pruning.
func (s *Store) needsPruning(id string) (bool, error) {
	mark, err := s.get(prunedPrefix + id)
	if err != nil || mark != nil {
		return false, err
	}
	records, _, err := s.recordsOfMatches(id)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(records, func(r Record) bool { return r.Finished }), nil
}

// addMatch adds the state before each of a match's actions.
func (states stateSet) addMatch(match *game.Match, games game.Games) error {
	position, err := match.Setup.Begin(games)
	if err != nil {
		return err
	}
	for _, a := range match.Actions {
		states[position.Digest().String()] = true
		transition, err := position.Recall(a)
		if err != nil {
			return err
		}
		position = transition.After
	}
	return nil
}

// leavesStartingAt returns the keys of the stored leaves that start at any of some states.
func (s *Store) leavesStartingAt(states stateSet) ([]string, error) {
	var leaves []string
	err := s.scan(leafPrefix, func(key string, _ []byte) error {
		if states[leafStart(key)] {
			leaves = append(leaves, key)
		}
		return nil
	})
	return leaves, err
}
