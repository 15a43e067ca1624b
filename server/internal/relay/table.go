package relay

import (
	"slices"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// maxUpdateEvents is the most events in one update.
const maxUpdateEvents = 256

// A Table is one live match. It is safe for concurrent use.
type Table struct {
	relay   *Relay
	id      wire.TableID
	offer   wire.Offer
	offered time.Time

	// writing is held from when a change is judged until it is stored and published.
	writing sync.Mutex
	// mu is never held across a write, so readers do not wait for the disk.
	mu    sync.Mutex
	state state
	// changed is closed, and replaced, when the state is.
	changed chan struct{}
}

func (r *Relay) newTable(s state, offered time.Time) *Table {
	t := &Table{relay: r, id: s.Offer.Setup.Nonce, offer: s.Offer, offered: offered, state: s}
	t.changed = make(chan struct{})
	return t
}

// Competition returns the ID of the table's competition.
func (t *Table) Competition() string { return t.offer.Competition }

// Match returns the match so far, which must not be changed.
func (t *Table) Match() *game.Match {
	s := t.current()
	return &s.Match
}

func (t *Table) current() state {
	s, _ := t.watch()
	return s
}

func (t *Table) watch() (state, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state, t.changed
}

// publish shows everyone a state that is stored. The caller holds t.writing, if anyone else has the table.
func (t *Table) publish(s state) {
	t.mu.Lock()
	t.state = s
	changed := t.changed
	t.changed = make(chan struct{})
	t.mu.Unlock()

	// The directory changes first, so that a player who hears of the closing is free to queue again.
	if s.Closing != nil {
		t.relay.open.remove(t)
	} else if len(s.Match.Actions) > 0 {
		t.relay.open.addMatch(*s.id, t)
	}
	close(changed)
	if s.Closing == nil && len(s.Match.Actions) > 0 && s.failure == "" {
		t.relay.unsettled.add(t)
	}
}

// Update returns some of the events that follow the first few, and a channel that is closed once that is out of date.
func (t *Table) Update(after int) (wire.Update, <-chan struct{}, error) {
	s, changed := t.watch()
	if after > s.Last {
		const message = "the table has %d events, not %d"
		return wire.Update{}, nil, httpapi.Errorf(httpapi.CodeOutOfOrder, message, s.Last, after)
	}
	update := wire.Update{
		Events:  s.events[after:min(s.Last, after+maxUpdateEvents)],
		Last:    s.Last,
		Stage:   s.stage(),
		Match:   s.id,
		Clock:   t.clock(s),
		Failure: s.failure,
	}
	return update, changed, nil
}

// SeatOf returns the seat that is kept for a player, or -1.
func (t *Table) SeatOf(player *action.PublicKey) int {
	return slices.IndexFunc(t.offer.Seats, func(o wire.Occupant) bool { return player != nil && o.Key == *player })
}

// CheckViewer fails unless a player may read the table. A spectator is nil.
func (t *Table) CheckViewer(viewer *action.PublicKey) error {
	if t.SeatOf(viewer) >= 0 {
		return nil
	}
	c, err := t.relay.Board.Competition(t.offer.Competition)
	if err != nil {
		return err
	}
	if c.NoSpectators {
		return httpapi.Errorf(httpapi.CodeNoWatching, "%s allows no spectators, so this needs a player's pass", c.ID)
	}
	// Only a game with secrets has an action key.
	if t.offer.Setup.ActionKey != nil && t.current().isUnderWay() {
		const message = "%s has secrets, so until the match ends this needs a player's pass"
		return httpapi.Errorf(httpapi.CodeNoWatching, message, c.Game)
	}
	return nil
}
