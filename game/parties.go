package game

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

const matchTag arith.Tag = "match"

// parties is the part of a setup that the circuit reads, and the hash of the rest.
// Whoever checks a setup checks its keys, and the match ID holds a prover to them.
type parties struct {
	Nonce, Terms arith.Value
	Players      []gadget.Point
	Referee      gadget.Point // (0, 0) if there is none
}

func (s Setup) parties() (parties, error) {
	keys := s.playerKeys()
	if s.Referee != nil {
		keys = append(keys, *s.Referee)
	}
	points := make([]gadget.Point, len(s.Players)+1)
	for i, key := range keys {
		var err error
		points[i], err = gadget.PointOf(key)
		if err != nil {
			return parties{}, badSetup("key %s is %v", key, err)
		}
		if slices.Contains(keys[:i], key) {
			return parties{}, badSetup("key %s is used twice", key)
		}
	}
	// RFC 8785, but for integers past 2^53, which it would round.
	text, err := json.Marshal(s)
	if err == nil {
		err = (*jsontext.Value)(&text).Canonicalize(jsontext.CanonicalizeRawInts(false))
	}
	if err != nil {
		return parties{}, badSetup("%v", err)
	}
	terms := arith.ElementOf(sha256.Sum256(text))
	return parties{s.Nonce.element().Value(), terms.Value(), points[:len(s.Players)], points[len(s.Players)]}, nil
}

func (p parties) id() arith.Value {
	inputs := []arith.Value{p.Nonce, p.Terms}
	for _, key := range append(slices.Clone(p.Players), p.Referee) {
		inputs = append(inputs, key.X, key.Y)
	}
	return matchTag.Hash(inputs...)
}

func (p parties) requireReferee(s arith.Scope) {
	absent := p.Referee.X.Equal(arith.Value{}) // no key has x = 0
	s.Require(absent.Not(), rules.BadSignature, "only a referee can call a timeout, and this match has none")
}
