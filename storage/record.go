package storage

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

var (
	// ErrNotFound reports an ID that nothing in the store has.
	ErrNotFound = errors.New("not in the store")
	// ErrAmbiguous reports a prefix that several proofs have.
	ErrAmbiguous = errors.New("ambiguous ID")
)

// A Record describes a stored proof file.
type Record struct {
	// ID follows from the level and the statements, so to prove a thing again under
	// the same keys adds no second record.
	ID    keys.Digest `json:"id"`
	Level game.Level  `json:"level"`
	// Summary is of its first match. Only a tournament has more Matches than one.
	aggregator.Summary
	Matches int `json:"match_count"`
	// Final is the latest state of the match file that it was made from, if it was
	// made from just one.
	Final  game.Digest `json:"final_state,omitzero"`
	Stored time.Time   `json:"stored"`
}

// Save stores a plan's proof and its matches. Until its last write, which is whole
// or absent, there is no record of it.
func (s *Store) Save(plan *aggregator.Plan, proof *aggregator.Proof) (Record, error) {
	id := sha256.New()
	fmt.Fprintln(id, plan.Level)
	for _, statement := range proof.Statements {
		fmt.Fprintln(id, statementKey(statement))
	}
	matches := plan.Claim.Matches
	r := Record{ID: keys.Digest(id.Sum(nil)), Level: plan.Level, Summary: matches[0].Summary, Matches: len(matches), Stored: time.Now().UTC()}
	for i, part := range plan.Parts {
		if len(matches) == 1 {
			r.Final = part.Final
		}
		// The synced write below also syncs these.
		file, err := part.Match.Marshal()
		if err == nil {
			err = s.apply(set(key(matchPrefix, matches[i].Match, part.Final), file))
		}
		if err != nil {
			return r, err
		}
	}

	record, recordErr := json.Marshal(r)
	file, fileErr := proof.Marshal()
	if err := errors.Join(recordErr, fileErr); err != nil {
		return r, err
	}
	writes := []Write{set(key(recordPrefix, r.ID), record), set(key(proofPrefix, r.ID), file)}
	for _, match := range matches {
		writes = append(writes, set(key(byMatchPrefix, match.Match, r.ID), nil), remove(key(prunedPrefix, match.Match)))
	}
	return r, s.commit(writes...)
}

// List returns every record, oldest first.
func (s *Store) List() ([]Record, error) {
	records, err := s.records("")
	slices.SortStableFunc(records, func(a, b Record) int { return a.Stored.Compare(b.Stored) })
	return records, err
}

func (s *Store) records(idPrefix string) (records []Record, err error) {
	err = s.scan(recordPrefix+idPrefix, func(key string, value []byte) error {
		var r Record
		if err := json.Unmarshal(value, &r); err != nil {
			return damaged(key, err)
		}
		records = append(records, r)
		return nil
	})
	return records, err
}

// Find returns the record whose ID, or the ID of one of whose matches, starts with
// prefix. Of several proofs of one match it picks the game proof.
func (s *Store) Find(prefix string) (Record, error) {
	prefix = strings.ToLower(prefix)
	found, err := s.records(prefix)
	if err != nil {
		return Record{}, err
	}
	byOwnID := len(found)
	more, matches, err := s.recordsOfMatches(prefix)
	for _, r := range more {
		if !strings.HasPrefix(r.ID.String(), prefix) {
			found = append(found, r)
		}
	}
	switch {
	case err != nil:
		return Record{}, err
	case prefix == "" || len(found) == 0:
		return Record{}, fmt.Errorf("%w: no proof or match has an ID that starts with %.70q", ErrNotFound, prefix)
	case len(found) == 1:
		return found[0], nil
	}
	isGame := func(r Record) bool { return r.Level == game.LevelGame }
	if i := slices.IndexFunc(found, isGame); i >= 0 && byOwnID == 0 && matches == 1 {
		// Proofs of one ending differ only in their keys, or in being packed.
		if !slices.ContainsFunc(found, func(r Record) bool { return isGame(r) && r.Final != found[i].Final }) {
			return found[i], nil
		}
	}
	return Record{}, fmt.Errorf("%w: %q fits %d proofs, such as %s and %s", ErrAmbiguous, prefix, len(found), found[0].ID.Short(), found[1].ID.Short())
}

// recordsOfMatches returns each record of the matches whose IDs start with prefix,
// once, and counts those matches.
func (s *Store) recordsOfMatches(prefix string) (records []Record, matches int, err error) {
	last := ""
	seen := map[string]bool{}
	err = s.scan(byMatchPrefix+prefix, func(key string, _ []byte) error {
		match, id := path.Split(key)
		if match != last {
			last = match
			matches = matches + 1
		}
		if seen[id] {
			return nil
		}
		more, err := s.records(id)
		records = append(records, more...)
		seen[id] = true
		return err
	})
	return records, matches, err
}

// Proof returns a record's proof, without verifying it.
func (s *Store) Proof(r Record) (*aggregator.Proof, error) {
	return load(s, key(proofPrefix, r.ID), aggregator.ReadProof)
}

// Match returns the match that a record's proof was made from.
func (s *Store) Match(r Record) (*game.Match, error) {
	if r.Final == (game.Digest{}) {
		return nil, fmt.Errorf("%w: proof %s was not made from one match file", ErrNotFound, r.ID.Short())
	}
	return load(s, key(matchPrefix, r.Match, r.Final), game.ReadMatch)
}

func load[T any](s *Store, key string, read func(io.Reader) (*T, error)) (*T, error) {
	file, err := s.get(key)
	if err != nil {
		return nil, err
	}
	value, err := read(bytes.NewReader(file))
	if err != nil {
		return nil, damaged(key, err)
	}
	return value, nil
}
