package wire

import (
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// ErrOutOfPlace reports an event that cannot follow those before it, which an honest server never sends.
var ErrOutOfPlace = errors.New("the event is out of place")

// A Table is what a table's events add up to. The zero value has had none.
//
// A copy is not changed by what is added to the original. Only one of the two may be added to.
type Table struct {
	// Last is the number of the latest event.
	Last  int
	Offer Offer
	// Match is as its file would be. Nothing in it has been checked.
	Match game.Match
	// Closing is nil until the last event.
	Closing *Closing
}

// Add takes the next event. If that fails, the table is unchanged.
func (t *Table) Add(e Event) error {
	if fault := t.faultOf(e); fault != "" {
		return fmt.Errorf("%w: event %d %s", ErrOutOfPlace, e.Number, fault)
	}
	m := &t.Match
	switch {
	case e.Offer != nil:
		t.Offer = *e.Offer
		m.Setup = e.Offer.Setup
		m.Consents = make([]*action.Signature, len(e.Offer.Seats))
	case e.Seated != nil:
		m.Setup.Players = append(slices.Clone(m.Setup.Players), *e.Seated)
	case e.Consent != nil:
		t.addConsent(*e.Consent)
	case e.Pending != nil:
		m.Pending = e.Pending
	case e.Action != nil:
		m.Actions = append(m.Actions, *e.Action)
		m.Pending = nil
	default:
		t.Closing = e.Closed
	}
	t.Last = e.Number
	return nil
}

func (t *Table) addConsent(c Consent) {
	t.Match.Consents = slices.Clone(t.Match.Consents)
	t.Match.Consents[c.Seat] = &c.Signature
	t.Match.SetEntry(c.Seat, c.Entry)
}

// HasBegun reports whether every seat is taken, and has consented.
func (t *Table) HasBegun() bool { return t.Last > 0 && !slices.Contains(t.Match.Consents, nil) }

// faultOf says why an event cannot come next, or returns "".
func (t *Table) faultOf(e Event) string {
	switch {
	case e.Number != t.Last+1:
		return fmt.Sprintf("comes where event %d should", t.Last+1)
	case !e.IsOneThing():
		return "is not of exactly one kind"
	case t.Closing != nil:
		return "follows the closing of the table"
	case (e.Offer != nil) != (t.Last == 0):
		return "must be the offer if, and only if, it is the first"
	case e.Offer != nil:
		return faultOfOffer(*e.Offer)
	case e.Seated != nil:
		return t.faultOfSeating(*e.Seated)
	case e.Consent != nil:
		return t.faultOfConsent(e.Consent.Seat)
	case e.Pending != nil && t.Match.Pending != nil:
		return "is a second roll in one position"
	case e.Pending != nil:
		return t.faultOfAction(*e.Pending)
	case e.Action != nil:
		return t.faultOfAction(*e.Action)
	}
	return ""
}

// IsOneThing reports whether just one of the event's pointers is set.
func (e Event) IsOneThing() bool {
	kinds := []bool{
		e.Offer != nil, e.Seated != nil, e.Consent != nil, e.Pending != nil, e.Action != nil, e.Closed != nil,
	}
	first := slices.Index(kinds, true)
	return first >= 0 && !slices.Contains(kinds[first+1:], true)
}

func faultOfOffer(offer Offer) string {
	if len(offer.Seats) == 0 || len(offer.Setup.Players) > 0 {
		return "must offer seats, and have none taken"
	}
	return ""
}

func (t *Table) faultOfSeating(player game.Player) string {
	seat := len(t.Match.Setup.Players)
	if seat == len(t.Offer.Seats) || t.Offer.Seats[seat].Key != player.Key {
		return "seats a player for whom the next seat is not kept"
	}
	return ""
}

func (t *Table) faultOfConsent(seat int) string {
	switch {
	case len(t.Match.Setup.Players) < len(t.Offer.Seats):
		return "is a consent while a seat is free"
	case seat < 0 || seat >= len(t.Offer.Seats) || t.Match.Consents[seat] != nil:
		return "is a consent that is not awaited"
	}
	return ""
}

func (t *Table) faultOfAction(a action.Signed) string {
	next := len(t.Match.Actions) + 1
	switch {
	case !t.HasBegun():
		return "is an action before every seat has consented"
	case a.Nonce != next:
		return fmt.Sprintf("has action %d where action %d should be", a.Nonce, next)
	}
	return ""
}

// Missing returns the events that would bring the table up to own, which is a player's version of its match.
func (t *Table) Missing(own *game.Match) []Event {
	var events []Event
	for seat := len(t.Match.Setup.Players); seat < len(own.Setup.Players); seat++ {
		events = append(events, Event{Seated: &own.Setup.Players[seat]})
	}
	for seat, consent := range own.Consents {
		if consent != nil && seat < len(t.Match.Consents) && t.Match.Consents[seat] == nil {
			events = append(events, Event{Consent: &Consent{Seat: seat, Signature: *consent, Entry: own.EntryOf(seat)}})
		}
	}
	known := len(t.Match.Actions)
	for i := known; i < len(own.Actions); i++ {
		events = append(events, Event{Action: &own.Actions[i]})
	}
	isAhead := len(own.Actions) > known || (len(own.Actions) == known && t.Match.Pending == nil)
	if own.Pending != nil && isAhead {
		events = append(events, Event{Pending: own.Pending})
	}
	return events
}
