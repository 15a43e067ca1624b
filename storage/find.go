package storage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
)

var (
	// ErrNotFound reports an ID that nothing in the store has.
	ErrNotFound = errors.New("not in the store")
	// ErrAmbiguous reports a prefix that several proofs have.
	ErrAmbiguous = errors.New("ambiguous ID")
)

// List returns every record, oldest first.
func (s *Store) List() ([]Record, error) {
	records, err := s.records("")
	slices.SortStableFunc(records, func(a, b Record) int { return a.Stored.Compare(b.Stored) })
	return records, err
}

// Find returns the record whose ID, or the ID of one of whose matches, starts with prefix. Of several proofs
// of one match it picks the game proof.
func (s *Store) Find(prefix string) (Record, error) {
	prefix = strings.ToLower(prefix)
	byOwnID, err := s.records(prefix)
	if err != nil {
		return Record{}, err
	}
	byMatch, matchCount, err := s.recordsOfMatches(prefix)
	if err != nil {
		return Record{}, err
	}
	found := slices.Clone(byOwnID)
	for _, r := range byMatch {
		if !strings.HasPrefix(r.ID.String(), prefix) {
			found = append(found, r)
		}
	}

	if prefix == "" || len(found) == 0 {
		return Record{}, fmt.Errorf("%w: no proof or match has an ID that starts with %.70q", ErrNotFound, prefix)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(byOwnID) == 0 && matchCount == 1 {
		if r, ok := gameProofAmong(found); ok {
			return r, nil
		}
	}
	examples := found[0].ID.Short() + " and " + found[1].ID.Short()
	return Record{}, fmt.Errorf("%w: %q fits %d proofs, such as %s", ErrAmbiguous, prefix, len(found), examples)
}

// gameProofAmong returns the first game proof of one match, unless there are proofs of different endings.
// Proofs of one ending differ only in their keys, or in being packed, so any of them will do.
func gameProofAmong(records []Record) (first Record, found bool) {
	for _, r := range records {
		if r.Level != game.LevelGame {
			continue
		}
		if !found {
			first = r
			found = true
		}
		if r.Final != first.Final {
			return Record{}, false
		}
	}
	return first, found
}

// records returns those whose IDs start with prefix, in order of ID.
func (s *Store) records(prefix string) ([]Record, error) {
	var records []Record
	err := s.scan(recordPrefix+prefix, func(key string, value []byte) error {
		var r Record
		if err := json.Unmarshal(value, &r); err != nil {
			return damagedValue(key, err)
		}
		records = append(records, r)
		return nil
	})
	return records, err
}

// recordsOfMatches returns each record of the matches whose IDs start with prefix, once, and counts those matches.
func (s *Store) recordsOfMatches(prefix string) (records []Record, matchCount int, err error) {
	seenMatches := map[string]bool{}
	seenRecords := map[string]bool{}
	err = s.scan(byMatchPrefix+prefix, func(key string, _ []byte) error {
		match, id := splitKey(byMatchPrefix, key)
		seenMatches[match] = true
		if seenRecords[id] {
			return nil
		}
		seenRecords[id] = true
		more, err := s.records(id)
		records = append(records, more...)
		return err
	})
	return records, len(seenMatches), err
}
