package relay

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/player/wire"
)

const (
	tickTime = 100 * time.Millisecond
	// savingTime is how often the uptime is stored. A kill gives the awaited seats back that much, at most.
	savingTime = time.Second
	// transitTime lets an action arrive that was sent as its clock ran out.
	transitTime = 500 * time.Millisecond
	// reconnectingTime is the least that is left on a clock after a restart.
	reconnectingTime = 5 * time.Second
	// expiringAtOnce is enough tables to share each sync of the disk.
	expiringAtOnce = 16
)

// A table whose offer has no clock still gives up in the end, or it would stay open for ever.
const (
	seatingTime = time.Minute
	idleTime    = 24 * time.Hour
)

// allowance returns how long the awaited seat has in all.
func (s state) allowance() time.Duration {
	switch {
	case s.Offer.ClockSeconds > 0:
		return time.Duration(s.Offer.ClockSeconds) * time.Second
	case !s.HasBegun():
		return seatingTime
	}
	return idleTime
}

// timeLeft is negative once the awaited seat is late.
func (t *Table) timeLeft(s state) time.Duration {
	return s.since + s.allowance() - t.relay.uptime.now()
}

func (t *Table) isOverdue(s state) bool { return s.isUnderWay() && t.timeLeft(s) < -transitTime }

// clock returns what players are shown, or nil.
func (t *Table) clock(s state) *wire.Clock {
	if !s.isUnderWay() || (s.Offer.ClockSeconds == 0 && s.HasBegun()) {
		return nil
	}
	return &wire.Clock{Seat: s.awaited(), MillisLeft: max(0, t.timeLeft(s)).Milliseconds()}
}

// allowReconnecting is for a table that has just been resumed, and that nobody else has yet.
func (t *Table) allowReconnecting() {
	least := min(reconnectingTime, t.state.allowance())
	t.state.since += max(0, least-t.timeLeft(t.state))
}

// keepClocks runs the uptime while actions can be stored, and ends the wait for each seat that is late.
func (r *Relay) keepClocks(ctx context.Context) {
	ticks := time.NewTicker(tickTime)
	defer ticks.Stop()
	var saved time.Time
	for ctx.Err() == nil {
		isWritable := r.Store.Writable() == nil
		r.uptime.tick(time.Now(), isWritable)
		if isWritable {
			r.expireAll()
		}
		if isWritable && time.Since(saved) >= savingTime {
			r.saveUptime()
			saved = time.Now()
		}
		select {
		case <-ticks.C:
		case <-ctx.Done():
		}
	}
	r.uptime.tick(time.Now(), false)
	r.saveUptime()
}

// saveUptime writes nothing while no table is open. If it fails, players only gain time at the next start.
func (r *Relay) saveUptime() {
	if r.open.size() > 0 {
		_ = r.Store.Commit(uptimeRows.Put(uptimeKey, millisOf(r.uptime.now())))
	}
}

func (r *Relay) expireAll() {
	var expiring errgroup.Group
	expiring.SetLimit(expiringAtOnce)
	for _, t := range r.open.all() {
		if t.isOverdue(t.current()) {
			expiring.Go(t.expire)
		}
	}
	if err := expiring.Wait(); err != nil {
		r.Log.Error("a late seat could not be timed out", "error", err)
	}
}

func (t *Table) expire() error {
	_, err := t.change(func(d *draft) error {
		// The seat may have answered while this waited for the table.
		if !t.isOverdue(d.state) {
			return nil
		}
		return d.punishLateSeat()
	})
	return err
}

// PassTime runs every clock on at once, so that a test need not wait for one.
func (r *Relay) PassTime(d time.Duration) { r.uptime.raiseTo(r.uptime.now() + d) }
