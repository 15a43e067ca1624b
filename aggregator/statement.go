package aggregator

import (
	"crypto/sha256"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Statement is what one step proves: that leaves under one key lead through each of some spans.
type Statement struct {
	Leaf KeyName `json:"leaf"`
	// Fold is zero if the proof is itself the leaf, of a single span.
	Fold  KeyName `json:"fold,omitzero"`
	Spans []Span  `json:"spans"`
}

// A KeyName says which verifying key a proof was made for. A verifier looks the
// circuit up among its own keys, and uses the digest only to explain a mismatch.
type KeyName struct {
	Circuit string      `json:"circuit"`
	Key     keys.Digest `json:"key"`
}

// A Span is the digests of a state and of a later one.
type Span struct {
	From game.Digest `json:"from"`
	To   game.Digest `json:"to"`
}

func (s Span) elements() fold.Span { return fold.Span{From: fr.Element(s.From), To: fr.Element(s.To)} }

// Role returns the role of the circuit that proves the statement.
func (s Statement) Role() keys.Role {
	if s.Fold != (KeyName{}) {
		return keys.RoleFold
	}
	return keys.RoleLeaf
}

// Key names the key under which the statement's own proof is made.
func (s Statement) Key() KeyName {
	all := s.Keys()
	return all[len(all)-1]
}

// Keys names every key that the statement relies on, from that of its leaves up to its own.
func (s Statement) Keys() []KeyName {
	switch s.Role() {
	case keys.RoleFold:
		return []KeyName{s.Leaf, s.Fold}
	default:
		return []KeyName{s.Leaf}
	}
}

// ID is the name under which a store files the statement's proof, and so must never change.
// It follows from what is proved and not from a place in a match, so that every level, and
// every copy of the match, finds the proof again. A leaf's statement must have its span.
//
//	leaf/KEY/FROM/TO
//	fold/KEY/LEAF KEY/HASH OF THE SPANS
func (s Statement) ID() string {
	switch s.Role() {
	case keys.RoleFold:
		return fmt.Sprintf("fold/%s/%s/%s", s.Fold.Key, s.Leaf.Key, hashSpans(s.Spans))
	default:
		return fmt.Sprintf("leaf/%s/%s/%s", s.Leaf.Key, s.Spans[0].From, s.Spans[0].To)
	}
}

func hashSpans(spans []Span) keys.Digest {
	hash := sha256.New()
	for _, span := range spans {
		fmt.Fprintf(hash, "%s%s", span.From, span.To)
	}
	return keys.Digest(hash.Sum(nil))
}
