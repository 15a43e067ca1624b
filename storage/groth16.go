package storage

import (
	"strings"

	"github.com/turnfold/turnfold/aggregator"
)

// Groth16 implements [aggregator.Store].
func (s *Store) Groth16(statement aggregator.Statement) (aggregator.Groth16, error) {
	return s.get(statement.ID())
}

// PutGroth16 implements [aggregator.Store].
func (s *Store) PutGroth16(statement aggregator.Statement, proof aggregator.Groth16) error {
	return s.commit(set(statement.ID(), proof))
}

// leafPrefix starts the ID of each statement whose role is that of a leaf. The store knows of no other role, and
// looks into a leaf's ID only to prune it. See [aggregator.Statement.ID].
const leafPrefix = "leaf/"

// leafStart returns the digest of the state at which a leaf starts, from its ID: leaf/KEY/FROM/TO.
func leafStart(id string) string {
	_, span := splitKey(leafPrefix, id)
	from, _, _ := strings.Cut(span, "/")
	return from
}
