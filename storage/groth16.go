package storage

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

// Groth16 implements [aggregator.Store].
func (s *Store) Groth16(statement aggregator.Statement) (aggregator.Groth16, error) {
	return s.get(statementKey(statement))
}

// PutGroth16 implements [aggregator.Store].
func (s *Store) PutGroth16(statement aggregator.Statement, proof aggregator.Groth16) error {
	return s.commit(set(statementKey(statement), proof))
}

// statementKey files a proof by what it proves, and never by its place in a match,
// so that every level, and every copy of the match, finds it again.
func statementKey(s aggregator.Statement) string {
	if !s.IsFold() {
		return makeKey(leafPrefix, s.Leaf.Key, s.Spans[0].From, s.Spans[0].To)
	}
	spans := sha256.New()
	for _, span := range s.Spans {
		fmt.Fprintf(spans, "%s%s", span.From, span.To)
	}
	return makeKey(foldPrefix, s.Fold.Key, s.Leaf.Key, keys.Digest(spans.Sum(nil)))
}

// leafStart returns the digest of the state at which a stored leaf starts.
func leafStart(key string) string {
	_, span := splitKey(leafPrefix, key)
	from, _, _ := strings.Cut(span, "/")
	return from
}
