package wire

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// An Event is one thing that happened at a table. Just one of its pointers is set.
type Event struct {
	// Number counts a table's events from 1. A player sends events without it.
	Number int `json:"number,omitzero"`

	// Offer is the first event.
	Offer *Offer `json:"offer,omitzero"`
	// Seated takes the next free seat.
	Seated *game.Player `json:"seated,omitzero"`
	// Consent comes from each seat, in any order, once all are taken.
	Consent *Consent `json:"consent,omitzero"`
	// Pending is a roll that awaits its countersignature.
	Pending *action.Signed `json:"pending,omitzero"`
	// Action is whole: a roll comes again here with its countersignature. It clears any pending roll.
	Action *action.Signed `json:"action,omitzero"`
	// Closed is the last event.
	Closed *Closing `json:"closed,omitzero"`
}

// An Offer is a match that the server proposes to the players whom it has paired.
type Offer struct {
	Competition string `json:"competition"`
	// Setup has no players yet. They take their seats in the order of Seats.
	Setup game.Setup `json:"setup"`
	Seats []Occupant `json:"seats"`
	// ClockSeconds is how long a seat has, each time that it is awaited.
	ClockSeconds int `json:"clock_seconds"`
}

// An Occupant is the player for whom a seat is kept.
type Occupant struct {
	Key  action.PublicKey `json:"key"`
	Name string           `json:"name"`
}

// A Consent is a seat's signature of the match.
type Consent struct {
	Seat      int              `json:"seat"`
	Signature action.Signature `json:"signature"`
	// Entry enters the match in the competition's season proof. A server takes no consent without it.
	Entry *action.Signature `json:"entry,omitzero"`
}

// A Closing says what became of a table.
type Closing struct {
	// Stage is Counted, Uncounted or Cancelled.
	Stage Stage `json:"stage"`
	// Reason says why the match does not count.
	Reason string `json:"reason,omitzero"`
	// Late is the seat whose absence cancelled the match, if any. The others may want to queue again.
	Late *int `json:"late,omitzero"`
}

// A Stage is how far a table has come.
type Stage string

// The stages. The last three are final.
const (
	Seating   Stage = "seating"   // a seat or a consent is missing
	Playing   Stage = "playing"   // the match is under way
	Proving   Stage = "proving"   // it has ended, and the server is proving it
	Counted   Stage = "counted"   // its result is in the competition
	Uncounted Stage = "uncounted" // it has ended, but the competition refused the result
	Cancelled Stage = "cancelled" // it never began, or cannot go on
)

// IsFinal reports whether a table in this stage will have no more events.
func (s Stage) IsFinal() bool { return s == Counted || s == Uncounted || s == Cancelled }

// An Update is the events that follow those that a client has, and how things stand after them.
type Update struct {
	Events []Event `json:"events"`
	// Last is the number of the table's latest event. It is beyond Events if there were too many for one update.
	Last  int   `json:"last"`
	Stage Stage `json:"stage"`
	// Match is the match's ID, once every seat is taken.
	Match *game.Digest `json:"match,omitzero"`
	// Clock is nil while none runs.
	Clock *Clock `json:"clock,omitzero"`
	// Failure says why the proof could not be made. The server tries again.
	Failure string `json:"failure,omitzero"`
}

// A Clock is the time that the awaited seat has left, at the moment that an update is sent.
type Clock struct {
	Seat       int   `json:"seat"`
	MillisLeft int64 `json:"millis_left"`
}

// A Post is what a player sends to a table. The server takes all of its events or none, and skips those that it has.
type Post struct {
	Events []Event `json:"events"`
}

// A Receipt answers a post, once its events would survive a crash.
type Receipt struct {
	// Last is the number of the table's latest event.
	Last int `json:"last"`
}
