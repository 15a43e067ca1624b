package relay

import (
	"fmt"
	"time"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/storage"
)

// The names of these tables, their keys and their rows are part of the store's format. So is a [wire.Event],
// since clients are promised that an event never changes. A test pins their bytes.
const (
	eventRows    storage.Table[eventRow]     = "live-event"    // by table and number
	openRows     storage.Table[wire.TableID] = "live-open"     // by table, until it closes
	matchRows    storage.Table[wire.TableID] = "live-match"    // by match, once every seat is taken
	restoredRows storage.Table[bool]         = "live-restored" // by table, if it was open in a backup, until it closes
	uptimeRows   storage.Table[millis]       = "live-uptime"   // under uptimeKey
)

const uptimeKey = "total"

type millis int64

func (m millis) duration() time.Duration { return time.Duration(m) * time.Millisecond }

func millisOf(d time.Duration) millis { return millis(d.Milliseconds()) }

type eventRow struct {
	Event wire.Event `json:"event"`
	// Time is the date, and Uptime what clocks are kept by.
	Time   time.Time `json:"time"`
	Uptime millis    `json:"uptime"`
	// Match is set in the row that takes the last seat.
	Match *game.Digest `json:"match,omitzero"`
	// Ending is the hash of the whole history, in the row of the action that ends the match.
	Ending *game.Digest `json:"ending,omitzero"`
}

func tableKey(id wire.TableID) string { return fmt.Sprintf("%x", id[:]) }

// eventKey has leading zeros, so that events sort in their order.
func eventKey(id wire.TableID, number int) string {
	return fmt.Sprintf("%s/%08d", tableKey(id), number)
}

// load reads a table's events, and replays none of them.
func (r *Relay) load(id wire.TableID) (*Table, error) {
	var s state
	var offered time.Time
	for entry, err := range eventRows.Scan(r.Store, tableKey(id)+"/", "") {
		if err != nil {
			return nil, err
		}
		if s.Last == 0 {
			offered = entry.Row.Time
		}
		if err := s.addRow(entry.Row); err != nil {
			return nil, damaged(id, err)
		}
	}
	if s.Last == 0 {
		return nil, httpapi.Errorf(httpapi.CodeNotFound, "there is no table %s", tableKey(id))
	}
	return r.newTable(s, offered), nil
}

// damaged does not wrap its cause, which would pass for a fault of the request.
func damaged(id wire.TableID, cause error) error {
	return fmt.Errorf("the store is damaged in table %s: %s", tableKey(id), cause.Error())
}

// resume takes up a table where the last run left it.
func (r *Relay) resume(id wire.TableID) error {
	t, err := r.load(id)
	if err != nil {
		return err
	}
	s := t.current()
	s.position, err = r.firstPosition(s)
	if err != nil {
		return err
	}
	for _, a := range s.Match.Actions {
		next, err := s.position.Recall(a)
		if err != nil {
			return damaged(id, err)
		}
		s.position = next.After
	}
	restored, err := restoredRows.Get(r.Store, tableKey(id))
	if err != nil {
		return err
	}
	s.isRestored = restored != nil
	// After a kill, the saved uptime may be older than this table's last event.
	r.uptime.raiseTo(s.since)
	r.open.add(t)
	t.publish(s)
	_, err = t.change((*draft).cancelIfRestoredEarly)
	if err != nil {
		r.open.remove(t)
	}
	return err
}

// firstPosition checks as much of a table's agreement as there is. It returns nil while a seat is free.
func (r *Relay) firstPosition(s state) (*game.Position, error) {
	setup := s.Match.Setup
	switch {
	case s.HasBegun():
		return s.Match.Begin(r.Games, r.Keys.Verifier())
	case len(setup.Players) == len(s.Offer.Seats):
		return setup.Begin(r.Games)
	}
	return nil, setup.CheckOffer(r.Games)
}
