package storage

import (
	"cmp"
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
// of one match it picks the widest.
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
		widest, err := s.widestOf(found)
		if err != nil {
			return Record{}, err
		}
		if widest != nil {
			return *widest, nil
		}
	}
	examples := found[0].ID.Short() + " and " + found[1].ID.Short()
	return Record{}, fmt.Errorf("%w: %q fits %d proofs, such as %s", ErrAmbiguous, prefix, len(found), examples)
}

// widestOf returns the one to pick of several proofs of a match, or nil if none stands out. That is its game proof,
// or else its only tournament, or else the proof that has all the actions of the others.
func (s *Store) widestOf(records []Record) (*Record, error) {
	var tournaments, others []Record
	for _, r := range records {
		if r.Matches > 1 {
			tournaments = append(tournaments, r)
		} else {
			others = append(others, r)
		}
	}
	if len(tournaments) > 0 && !slices.ContainsFunc(others, isGame) {
		if len(tournaments) > 1 {
			return nil, nil
		}
		return &tournaments[0], nil
	}

	if slices.ContainsFunc(others, isGame) {
		others = slices.DeleteFunc(others, func(r Record) bool { return !isGame(r) })
		others = withoutOutranked(others)
	}
	widest := slices.MaxFunc(others, func(a, b Record) int {
		return cmp.Or(compareWidth(a, b), comparePreference(a, b))
	})
	for _, r := range others {
		if r.ID == widest.ID || widest.holds(r) {
			continue
		}
		isSame, err := s.haveSameActions(widest, r)
		if err != nil || !isSame {
			return nil, err
		}
	}
	return &widest, nil
}

func isGame(r Record) bool { return r.Level == game.LevelGame }

// withoutOutranked drops the endings of an unranked game that give way to one with higher scores.
func withoutOutranked(games []Record) []Record {
	return slices.DeleteFunc(slices.Clone(games), func(r Record) bool {
		return slices.ContainsFunc(games, func(other Record) bool { return other.Outranks(r.Summary) })
	})
}

// comparePreference orders proofs of the same actions, which differ only in their keys or in how they were made.
// The best has a match file to export, and is the latest.
func comparePreference(a, b Record) int {
	switch {
	case a.hasMatchFile() == b.hasMatchFile():
		return a.Stored.Compare(b.Stored)
	case a.hasMatchFile():
		return 1
	}
	return -1
}

// haveSameActions is false of two proofs of one match that have different endings.
func (s *Store) haveSameActions(a, b Record) (bool, error) {
	if a.FirstAction != b.FirstAction || a.Actions != b.Actions {
		return false, nil
	}
	_, endOfA, err := s.proofAndEnd(a)
	if err != nil {
		return false, err
	}
	_, endOfB, err := s.proofAndEnd(b)
	return endOfA == endOfB, err
}

// records returns those whose IDs start with prefix, in order of ID.
func (s *Store) records(prefix string) ([]Record, error) {
	var records []Record
	err := s.scan(recordPrefix+prefix, func(key string, value []byte) error {
		var r Record
		if err := json.Unmarshal(value, &r); err != nil {
			return damagedValue(key, err)
		}
		records = append(records, s.withPlaces(r))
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
