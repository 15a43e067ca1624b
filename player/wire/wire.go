// Package wire defines what a player and a server say to each other in live play. It has no HTTP, so a browser's
// engine and the Go client share it.
//
// A player signs a [Request] to sign up, and another to enter the queue. The [Ticket] that answers it in time names
// a table, which is one live match from its offer to its result. A table is a numbered list of [Event]s. Give each
// to [Table.Add] to get the match file, check that with package player, and send what [Table.Missing] returns.
//
// Nothing here checks a signature or a rule of a game. A client trusts only what it has replayed.
package wire

import "github.com/turnfold/turnfold/game"

// A TableID is the nonce of a live match's setup. The match has no ID until every seat is taken.
type TableID = game.Nonce

// A Pass shows the server which player is calling. It lets its holder follow that player's tables in one
// competition, and take the player's seat at them. It cannot sign.
type Pass string

// A Ticket is a player's place in a queue.
type Ticket struct {
	ID   string `json:"id"`
	Pass Pass   `json:"pass"`
	// Table is set once the player is paired.
	Table *TableID `json:"table,omitzero"`
	// Waiting is how many are in the same queue, with this player.
	Waiting int `json:"waiting"`
}

// An Admission answers a sign-up or a sign-in.
type Admission struct {
	// Name is the one that the competition has for the key, which a second sign-up does not change.
	Name string `json:"name"`
	Pass Pass   `json:"pass"`
}

// A TableList is a competition's matches that have no result yet, newest first.
type TableList struct {
	Tables []Listing `json:"tables"`
	// Waiting is how many players are in the public queue.
	Waiting int `json:"waiting"`
}

// A Listing is a table in short.
type Listing struct {
	Table   TableID    `json:"table"`
	Stage   Stage      `json:"stage"`
	Players []Occupant `json:"players"`
	Actions int        `json:"actions"`
	// Watchable holds if anyone may follow the table, with no pass.
	Watchable bool `json:"watchable"`
}
