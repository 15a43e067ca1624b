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

// parties is the part of a setup that the circuit reads, and the hash of the whole.
//
// The circuit never checks that a key is a point of prime order. Whoever checks a setup
// does that natively, and computes the match ID from those keys. The circuit requires
// that its own keys hash to that ID, so they are the same ones.
type parties struct {
	Nonce   arith.Value
	Terms   arith.Value // the hash of the whole setup
	Players []gadget.Point
	Referee gadget.Point // (0, 0) if there is none
}

// parties checks the setup's keys, and returns it as the circuit reads it.
func (s Setup) parties() (parties, error) {
	keys := s.playerKeys()
	if s.Referee != nil {
		keys = append(keys, *s.Referee)
	}
	referee := len(s.Players)
	points := make([]gadget.Point, referee+1)
	for i, key := range keys {
		point, err := gadget.PointOf(key)
		if err != nil {
			return parties{}, badSetup("key %s is %v", key, err)
		}
		if slices.Contains(keys[:i], key) {
			return parties{}, badSetup("key %s is used twice", key)
		}
		points[i] = point
	}
	text, err := s.canonicalJSON()
	if err != nil {
		return parties{}, badSetup("%v", err)
	}
	return parties{
		Nonce:   s.Nonce.value(),
		Terms:   arith.ElementOf(sha256.Sum256(text)).Value(),
		Players: points[:referee],
		Referee: points[referee],
	}, nil
}

// canonicalJSON follows RFC 8785, but for integers past 2^53, which that would round.
func (s Setup) canonicalJSON() (jsontext.Value, error) {
	text, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	canonical := jsontext.Value(text)
	err = canonical.Canonicalize(jsontext.CanonicalizeRawInts(false))
	return canonical, err
}

func (p parties) matchID() arith.Value {
	inputs := []arith.Value{p.Nonce, p.Terms}
	for _, key := range append(slices.Clone(p.Players), p.Referee) {
		inputs = append(inputs, key.X, key.Y)
	}
	return matchTag.Hash(inputs...)
}

// requireReferee requires, wherever s is enabled, that the match has a referee. A
// signature check under the stand-in (0, 0) would prove nothing. No real key has x = 0.
func (p parties) requireReferee(s arith.Scope) {
	absent := p.Referee.X.Equal(arith.Value{})
	s.Require(absent.Not(), rules.BadSignature, "only a referee can call a timeout, and this match has none")
}
