package storage

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/game"
)

// Prune drops the leaves of each match whose result has been proved, and returns
// how many. Its folds, its proof files and the match stay, so all that is lost is
// the reuse of those leaves for another level or tournament.
func (s *Store) Prune(ctx context.Context, games game.Games) (dropped int, err error) {
	var writes []Write

	// Only a replay can tell which leaves are a match's, so each is noted as done.
	states := map[string]bool{}
	err = s.scan(matchPrefix, func(key string, file []byte) error {
		id := strings.Split(key, "/")[1]
		if due, err := s.isDue(id); err != nil || !due {
			return err
		}
		m, err := game.ReadMatch(bytes.NewReader(file))
		if err != nil {
			return damaged(key, err)
		}
		// The leaves of a game that this program does not know cannot be found.
		if addStates(states, m, games) != nil {
			return ctx.Err()
		}
		writes = append(writes, set(prunedPrefix+id, []byte("1")))
		return ctx.Err()
	})
	if err != nil || len(writes) == 0 {
		return 0, err
	}
	err = s.scan(leafPrefix, func(key string, _ []byte) error {
		if from := strings.Split(key, "/")[2]; !states[from] {
			return nil
		}
		dropped++
		writes = append(writes, remove(key))
		return nil
	})
	if err == nil {
		err = s.commit(writes...)
	}
	if err != nil || dropped == 0 {
		return 0, err
	}
	return dropped, describeDamage(s.db.Compact(ctx, []byte(leafPrefix), []byte(leafPrefix+"\xff"), false))
}

// isDue reports whether a match has a result, and a proof that is newer than its pruning.
func (s *Store) isDue(id string) (bool, error) {
	if pruned, err := s.get(prunedPrefix + id); err != nil || pruned != nil {
		return false, err
	}
	records, _, err := s.recordsOfMatches(id)
	return slices.ContainsFunc(records, func(r Record) bool { return r.Finished }), err
}

// addStates adds the state before each action.
func addStates(states map[string]bool, m *game.Match, games game.Games) error {
	at, err := m.Setup.Begin(games)
	if err != nil {
		return err
	}
	for _, a := range m.Actions {
		states[at.Digest().String()] = true
		t, err := at.Recall(a)
		if err != nil {
			return err
		}
		at = t.After
	}
	return nil
}
