package storage

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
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

func (r Record) hasMatchFile() bool { return r.Final != game.Digest{} }

// withPlaces completes a record that was stored without scores and places, from its proof. If that is damaged, the
// record is still listed, and whoever asks for the proof is told.
func (s *Store) withPlaces(r Record) Record {
	if !r.Anchored || r.Scores != nil {
		return r
	}
	if proof, err := s.Proof(r); err == nil && len(proof.Claim.Matches) > 0 {
		r.Outcome = proof.Claim.Matches[0].Outcome
	}
	return r
}

// LastAction returns the number of the last action that the proof has of its first match.
func (r Record) LastAction() int { return r.FirstAction + r.Actions - 1 }

// Save stores a plan's proof and its matches. Until its last write, which is whole or absent, there is no
// record of it. The levels are those of [aggregator.Result]. Each gets a record too, and shares the plan's match.
func (s *Store) Save(plan *aggregator.Plan, proof *aggregator.Proof, levels ...aggregator.Proved) (Record, error) {
	if err := s.applyMatches(plan); err != nil {
		return Record{}, err
	}
	for _, level := range levels {
		if _, err := s.applyRecord(level.Plan, level.Proof); err != nil {
			return Record{}, err
		}
	}
	record, err := s.applyRecord(plan, proof)
	if err != nil {
		return record, err
	}
	return record, s.sync()
}

// applyRecord files a proof in one write, which is durable after the next sync.
func (s *Store) applyRecord(plan *aggregator.Plan, proof *aggregator.Proof) (Record, error) {
	record := newRecord(plan, proof)
	if !record.hasMatchFile() {
		// The same proof may have been made here from its match, which must not be forgotten.
		earlier, err := s.records(record.ID.String())
		if err != nil && !errors.Is(err, ErrDamaged) {
			return record, err
		}
		if len(earlier) > 0 {
			record.Final = earlier[0].Final
		}
	}
	recordText, err := json.Marshal(record)
	if err != nil {
		return record, err
	}
	proofFile, err := proof.Marshal()
	if err != nil {
		return record, err
	}
	writes := []Write{
		set(makeKey(recordPrefix, record.ID), recordText),
		set(makeKey(proofPrefix, record.ID), proofFile),
	}
	for _, match := range plan.Claim.Matches {
		writes = append(writes, set(makeKey(byMatchPrefix, match.Match, record.ID), nil))
		// The match may have new leaves, so it can be pruned again.
		writes = append(writes, remove(makeKey(prunedPrefix, match.Match)))
	}
	err = s.apply(writes...)
	return record, err
}

func newRecord(plan *aggregator.Plan, proof *aggregator.Proof) Record {
	matches := plan.Claim.Matches
	record := Record{
		ID:      recordID(plan.Level, proof.Statements),
		Level:   plan.Level,
		Summary: matches[0].Summary,
		Matches: len(matches),
		Stored:  time.Now().UTC(),
	}
	// A plan that only carries or merges proofs has no part, and so no match file.
	if len(matches) == 1 && len(plan.Parts) == 1 {
		record.Final = plan.Parts[0].Final
	}
	return record
}

func recordID(level game.Level, statements []aggregator.Statement) keys.Digest {
	hash := sha256.New()
	fmt.Fprintln(hash, level)
	for _, statement := range statements {
		fmt.Fprintln(hash, statement.ID())
	}
	return keys.Digest(hash.Sum(nil))
}

// applyMatches writes a plan's match files. They are durable after the next sync.
func (s *Store) applyMatches(plan *aggregator.Plan) error {
	for i, part := range plan.Parts {
		file, err := part.Match.Marshal()
		if err != nil {
			return err
		}
		key := makeKey(matchPrefix, plan.Claim.Matches[i].Match, part.Final)
		if err := s.apply(set(key, file)); err != nil {
			return err
		}
	}
	return nil
}

// Proof returns a record's proof, without verifying it.
func (s *Store) Proof(r Record) (*aggregator.Proof, error) {
	return load(s, makeKey(proofPrefix, r.ID), aggregator.ReadProof)
}

// Match returns the match that a record's proof was made from. For a proof of one match that was made from other
// proofs, it returns a stored match that ends where the proof does.
func (s *Store) Match(r Record) (*game.Match, error) {
	if r.hasMatchFile() {
		return load(s, makeKey(matchPrefix, r.Match, r.Final), game.ReadMatch)
	}
	_, end, err := s.proofAndEnd(r)
	if err != nil {
		return nil, err
	}
	key := makeKey(matchPrefix, r.Match, end)
	file, err := s.get(key)
	if err != nil {
		return nil, err
	}
	if file == nil || r.Matches > 1 {
		return nil, fmt.Errorf("%w: proof %s was not made from one match file", ErrNotFound, r.ID.Short())
	}
	return load(s, key, game.ReadMatch)
}

// load decodes the file that is stored under a key.
func load[T any](s *Store, key string, read func(io.Reader) (*T, error)) (*T, error) {
	file, err := s.get(key)
	if err != nil {
		return nil, err
	}
	value, err := read(bytes.NewReader(file))
	if err != nil {
		return nil, damagedValue(key, err)
	}
	return value, nil
}
