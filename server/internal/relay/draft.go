package relay

import (
	"time"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/storage"
)

// A draft is a table's next state, of which nobody hears until it is stored.
type draft struct {
	relay *Relay
	state
	added  []wire.Event
	writes []storage.Write
}

// change lets edit add events to the table. All of them are stored and published, or none.
func (t *Table) change(edit func(*draft) error) (last int, err error) {
	t.writing.Lock()
	defer t.writing.Unlock()
	d := draft{relay: t.relay, state: t.current()}
	if err := edit(&d); err != nil {
		return 0, err
	}
	if len(d.added) == 0 {
		return d.Last, nil
	}
	if err := d.commit(); err != nil {
		return 0, err
	}
	t.publish(d.state)
	return d.Last, nil
}

// add numbers an event, and checks that it may come next. The caller checks its signatures, and applies an action.
func (d *draft) add(e wire.Event) error {
	e.Number = d.Last + 1
	row := eventRow{Event: e, Time: time.Now().UTC(), Uptime: millisOf(d.relay.uptime.now())}
	if e.Action != nil && d.position.Outcome().Finished {
		row.Ending = new(d.position.State().History.Element())
	}
	if err := d.addRow(row); err != nil {
		return httpapi.Errorf(httpapi.CodeOutOfOrder, "%v", err)
	}
	if e.Seated != nil {
		if err := d.checkSeats(); err != nil {
			return err
		}
		row.Match = d.id
	}
	d.added = append(d.added, e)
	d.writes = append(d.writes, eventRows.Put(eventKey(d.Offer.Setup.Nonce, e.Number), row))
	return nil
}

// checkSeats checks the setup with its newest player. If that is the last, the match now has an ID.
func (d *draft) checkSeats() (err error) {
	d.position, err = d.relay.firstPosition(d.state)
	if err != nil || d.position == nil {
		return err
	}
	match := d.position.Match()
	d.id = &match
	d.writes = append(d.writes, matchRows.Put(match.String(), d.Match.Setup.Nonce))
	return nil
}

// close adds a table's last event.
func (d *draft) close(closing wire.Closing) error {
	d.failure = ""
	key := tableKey(d.Match.Setup.Nonce)
	d.writes = append(d.writes, openRows.Delete(key), restoredRows.Delete(key))
	return d.add(wire.Event{Closed: &closing})
}

// commit shares its sync of the disk with those of other tables that are waiting.
func (d *draft) commit() error {
	if err := d.relay.Store.Commit(d.writes...); err != nil {
		return err
	}
	d.since = d.relay.uptime.now() // The wait for the disk is not the next seat's to pay.
	d.relay.OnEvents(d.added)
	return nil
}
