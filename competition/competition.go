// Package competition holds the rules of a leaderboard: which matches count, and with which result. It has no HTTP
// and no store, so a server, a player's program and an auditor all decide with the same code.
//
// Start with [Terms], from which [New] makes a [Competition]. [Competition.CheckEligible] says whether a match
// belongs in it, and a match that does becomes a [Result]. If a match turns out to have two endings, [Replay] and
// [Judge] compare its files, and [Result.AddFile] or [Result.Uphold] settles it. An [Auditor] checks a server's
// whole table against its proofs.
//
// Whatever these rules turn down is reported as a [*Refusal].
package competition

import (
	"strings"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// A Competition is its terms, and what the server pinned for it.
type Competition struct {
	Terms
	// Context is what its matches must have. The server gives each new competition its
	// own, so that a result of one counts in no other.
	Context      string `json:"context"`
	RulesVersion int    `json:"rules_version"`
	// Keys are those that its proofs are made with. A fold may join them, and so may the lift
	// and the join if the terms ask, but none is ever replaced or removed.
	Keys    []aggregator.KeyName `json:"keys"`
	Created time.Time            `json:"created"`
	// Counted is the number of its results that are neither void nor suspended.
	Counted int `json:"counted"`
	// Former are those who have a result and have left the roster.
	Former []Entrant `json:"former,omitzero"`
	// Moves are the records that have been given to new keys, oldest first.
	Moves []Move `json:"moves,omitzero"`
	// ServerReferees holds if the referee's key is the server's own, so that matches can be played through it.
	ServerReferees bool `json:"server_referees,omitzero"`
}

// New checks some terms, and returns their competition under the game's latest rules.
// The caller still has to give it a context, a time of creation and keys.
func New(games game.Games, terms Terms) (Competition, error) {
	g, err := games.Latest(terms.Game)
	if err != nil {
		return Competition{}, badTerms("%v", err)
	}
	terms, err = terms.completed(g, Competition{})
	if err != nil {
		return Competition{}, err
	}
	terms.Setups, err = terms.pinnedSetups(g)
	if err != nil {
		return Competition{}, err
	}
	terms.Game = g.Name
	return Competition{Terms: terms, RulesVersion: g.Version}, nil
}

// IDOf returns the ID of the competition that a context was given to. A context is
// that ID, and then perhaps a slash and more.
func IDOf(context string) string {
	id, _, _ := strings.Cut(context, "/")
	return id
}
