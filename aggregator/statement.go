package aggregator

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Statement is what one step proves. Which of its fields are set depends on its [Statement.Role].
type Statement struct {
	// A leaf or a fold proves that leaves under the key Leaf lead through each of Spans. Fold is zero if the
	// proof is itself the leaf, of a single span.
	Leaf  KeyName `json:"leaf,omitzero"`
	Fold  KeyName `json:"fold,omitzero"`
	Spans []Span  `json:"spans,omitzero"`
	// Join takes the place of those three in a merged proof.
	Join *Join `json:"join,omitzero"`
	// Lift is set if the proof is the lift of the fold or join that the other fields describe. A lift is only
	// a step on the way to a join, and is never in a proof file.
	Lift KeyName `json:"lift,omitzero"`
}

// A Run is some spans, whose leaves have one key.
type Run struct {
	Leaf  KeyName
	Spans []Span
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

func elementsOf(spans []Span) []fold.Span {
	elements := make([]fold.Span, len(spans))
	for i, span := range spans {
		elements[i] = span.elements()
	}
	return elements
}

// Role returns the role of the circuit that proves the statement.
func (s Statement) Role() keys.Role {
	switch {
	case s.Lift != KeyName{}:
		return keys.RoleLift
	case s.Join != nil:
		return keys.RoleJoin
	case s.Fold != KeyName{}:
		return keys.RoleFold
	}
	return keys.RoleLeaf
}

// lifted returns the statement that a lift passes on.
func (s Statement) lifted() Statement {
	s.Lift = KeyName{}
	return s
}

// Runs returns all that the statement says of states, in order.
func (s Statement) Runs() []Run {
	if s.Join == nil {
		return []Run{{Leaf: s.Leaf, Spans: s.Spans}}
	}
	var runs []Run
	for _, node := range s.Join.Tree {
		if node.Parts == 0 {
			runs = append(runs, Run{Leaf: node.Leaf, Spans: node.Spans})
		}
	}
	return runs
}

// Key names the key under which the statement's own proof is made.
func (s Statement) Key() KeyName {
	all := s.Keys()
	return all[len(all)-1]
}

// Keys names every key that the statement relies on, from those of its leaves up to its own.
func (s Statement) Keys() []KeyName {
	switch s.Role() {
	case keys.RoleLift:
		below := slices.DeleteFunc(s.lifted().Keys(), func(key KeyName) bool { return key == s.Lift })
		return append(below, s.Lift)
	case keys.RoleJoin:
		return slices.Concat(s.leafKeys(), s.Join.Folds, []KeyName{s.Join.Lift, s.Join.Key})
	case keys.RoleFold:
		return []KeyName{s.Leaf, s.Fold}
	default:
		return []KeyName{s.Leaf}
	}
}

// leafKeys names the key of each run, once.
func (s Statement) leafKeys() []KeyName {
	var names []KeyName
	isListed := map[KeyName]bool{}
	for _, run := range s.Runs() {
		if !isListed[run.Leaf] {
			isListed[run.Leaf] = true
			names = append(names, run.Leaf)
		}
	}
	return names
}

// ID is the name under which a store files the statement's proof, and so must never change.
// It follows from what is proved and not from a place in a match, so that every level, and
// every copy of the match, finds the proof again. A leaf's statement must have its span.
//
//	leaf/KEY/FROM/TO
//	fold/KEY/LEAF KEY/HASH OF THE SPANS
//	join/KEY/LIFT KEY/HASH OF THE FOLDS' KEYS AND THE TREE
//	lift/KEY/ID OF THE FOLD OR JOIN
func (s Statement) ID() string {
	switch s.Role() {
	case keys.RoleLift:
		return fmt.Sprintf("lift/%s/%s", s.Lift.Key, s.lifted().ID())
	case keys.RoleJoin:
		return fmt.Sprintf("join/%s/%s/%s", s.Join.Key.Key, s.Join.Lift.Key, s.Join.hash())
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
