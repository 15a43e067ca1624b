package standings

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// Successors gives the present key of each player whose record has moved, by each key that they had before.
type Successors map[action.PublicKey]action.PublicKey

// Of returns the key that now has the record of a key. Usually that is the key itself.
func (s Successors) Of(key action.PublicKey) action.PublicKey {
	if successor, hasMoved := s[key]; hasMoved {
		return successor
	}
	return key
}

// Apply returns a match with its players' present keys.
func (s Successors) Apply(match aggregator.Summary) aggregator.Summary {
	players := make([]action.PublicKey, len(match.Players))
	for seat, key := range match.Players {
		players[seat] = s.Of(key)
	}
	match.Players = players
	return match
}
