package player

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
)

// A Relay says where a live match is played. This package only keeps it, for [Player.RelayOf].
type Relay struct {
	// Server is the server's URL.
	Server      string       `json:"server"`
	Competition string       `json:"competition"`
	Table       wire.TableID `json:"table"`
	Pass        wire.Pass    `json:"pass"`
}

// A Live is one party's side of a match that is played through a relay. It does no I/O but
// the journal's. Give it each of the relay's updates, and after every call post its
// [Live.Outbox] to the relay.
//
// It trusts the relay with nothing. It replays every event, and records each one, so it
// also catches a relay that takes one back after a restart. What a call costs does not
// depend on the length of the match.
//
// A call that fails changes nothing. A Live serves one caller at a time, but any number of
// them may follow one match over one journal, as two tabs of a browser do.
type Live struct {
	player Player
	relay  Relay
	accept func(wire.Offer) error
	// confirmedBefore is how many actions the relay had confirmed before this Live asked it for any.
	confirmedBefore int

	// table is what the relay has published, and confirmed is the position that that leads to.
	table     wire.Table
	game      *rules.Game
	confirmed *game.Position

	// own is the table's match with all that the party has signed since. Unless isRecorded
	// holds, it is only in memory, and has no seed.
	own        record
	isRecorded bool
	// unconfirmed are the actions that own has beyond the table, once they have been replayed.
	unconfirmed []*game.Transition

	// unreported are the actions that no view has had yet.
	unreported []*game.Transition
	view       *View
	blocked    error
}

// Follow starts to follow a table, from its first event. The party takes a seat and consents
// only if accept returns nil for the offer. A party for whom no seat is kept only watches.
func (p Player) Follow(ctx context.Context, relay Relay, accept func(wire.Offer) error) (*Live, error) {
	l := &Live{player: p, relay: relay, accept: accept}
	if err := l.change(ctx, func(*Live) error { return nil }); err != nil {
		return nil, err
	}
	l.confirmedBefore = l.own.Live.Confirmed
	return l, nil
}

// RelayOf returns where the party plays a match, or nil unless it has recorded it as a live one.
func (p Player) RelayOf(ctx context.Context, table wire.TableID) (*Relay, error) {
	if p.Signer == nil {
		return nil, nil
	}
	recorded, err := readEntry(ctx, p.Journal, p.recordName(table), decodeRecord)
	if err != nil || recorded == nil || recorded.Live == (liveRecord{}) {
		return nil, err
	}
	return &recorded.Live.Relay, nil
}

// After returns the number of the last event that was received.
func (l *Live) After() int { return l.table.Last }

// Table returns what the relay has published.
func (l *Live) Table() wire.Table { return l.table }

// View returns the match with all that the party has signed, confirmed or not. It is nil until
// every event of the relay's has been received, and holds until the next call. Its Recent are the
// actions that no earlier view had.
func (l *Live) View() *View { return l.view }

// Outbox returns what the party has signed and the relay has yet to publish. It is all in the journal,
// and safe to post any number of times. If the relay refuses it because another action took its
// place, the next update settles that.
func (l *Live) Outbox() []wire.Event {
	if l.view == nil || l.table.Closing != nil || l.own.Live.Away {
		return nil
	}
	return l.table.Missing(l.view.Match)
}

// Blocked says why the party has not given something that it owes, or returns nil. The error
// matches [ErrNoSeat], [ErrRolledBack] or [ErrHandedOver].
func (l *Live) Blocked() error { return l.blocked }

// Receive takes the events that follow [Live.After], and fails with [ErrRelay] if an honest
// relay could not have sent them. Once it has them all, the party gives whatever needs no
// decision: it takes its seat, consents, countersigns, seals a move that it chose early, and reveals.
func (l *Live) Receive(ctx context.Context, update wire.Update) error {
	return l.change(ctx, func(next *Live) error {
		for _, event := range update.Events {
			if err := next.take(ctx, event); err != nil {
				return err
			}
		}
		next.view = nil
		hasNews := len(update.Events) > 0
		if next.table.Last < update.Last {
			return next.saveIf(ctx, hasNews)
		}
		if err := next.requireNoRewind(update.Last); err != nil {
			return err
		}
		d, err := next.draft()
		if err != nil {
			return err
		}
		if err := next.giveWhatIsOwed(ctx, d); err != nil {
			return err
		}
		hasChanged := hasNews || d.needsRecording() || !next.isRecorded
		next.keep(d)
		return next.saveIf(ctx, hasChanged)
	})
}

// Act makes an action, as [Player.Act] does. It need not wait for the relay to confirm the one before.
func (l *Live) Act(ctx context.Context, typed game.Typed) error { return l.act(ctx, typed, "") }

// ActOnce is [Live.Act] for a caller that may be killed and run again, as a command may. Until
// [Live.Acknowledge], to repeat it signs nothing, even where the action would be legal again.
func (l *Live) ActOnce(ctx context.Context, typed game.Typed) error {
	return l.act(ctx, typed, fingerprint(typed))
}

// IsRepeat reports whether [Live.ActOnce] has made this action, and so would sign nothing.
func (l *Live) IsRepeat(typed game.Typed) bool {
	return l.own.Live.Unacknowledged == fingerprint(typed)
}

// Acknowledge records that the player has been shown the match, so the same action again is a new one.
func (l *Live) Acknowledge(ctx context.Context) error {
	shown := l.own.Live.Unacknowledged
	if shown == "" {
		return nil
	}
	return l.change(ctx, func(next *Live) error {
		if next.own.Live.Unacknowledged != shown {
			return nil // Another process has acted since.
		}
		next.own.Live.Unacknowledged = ""
		return next.saveIf(ctx, true)
	})
}

// act records the request together with the signature. A request of "" is never a repeat.
func (l *Live) act(ctx context.Context, typed game.Typed, request string) error {
	switch {
	case l.player.Signer == nil:
		return errSpectator
	case l.view == nil:
		return fmt.Errorf("%w: the relay has yet to send the whole match", ErrWaiting)
	}
	return l.change(ctx, func(next *Live) error {
		if request != "" && request == next.own.Live.Unacknowledged {
			return nil
		}
		d, err := next.draft()
		if err != nil {
			return err
		}
		// Only Receive consents, since it alone asks whether the offer is acceptable.
		if err := d.requireStarted(); err != nil {
			return err
		}
		if next.table.Closing != nil && d.Awaited() != nil {
			return d.reject(rules.GameOver, "the match was cancelled")
		}
		if err := d.act(ctx, &typed); err != nil {
			return err
		}
		d.live.Unacknowledged = request
		next.keep(d)
		return next.saveIf(ctx, d.needsRecording())
	})
}

// change calls use on a copy that has the journal's latest record, while nobody else can
// change that. The copy takes l's place only if all goes well.
func (l *Live) change(ctx context.Context, use func(next *Live) error) error {
	next := *l
	var err error
	if l.player.Signer == nil {
		err = use(&next)
	} else {
		err = l.player.locked(ctx, l.relay.Table, func() error {
			if err := next.reload(ctx); err != nil {
				return err
			}
			return use(&next)
		})
	}
	if err != nil {
		return err
	}
	*l = next
	return nil
}

// reload reads the record, to which another tab or process may have added.
func (l *Live) reload(ctx context.Context) error {
	known := l.own.Match.Actions[:l.own.Live.Paged]
	recorded, err := l.player.readRecord(ctx, l.player.recordName(l.relay.Table), known)
	if err != nil {
		return err
	}
	if recorded == nil && !l.isRecorded {
		return nil
	}
	if recorded == nil || l.isBehindTable(recorded) {
		return fmt.Errorf("%w, since its record of the match was replaced during play", ErrRolledBack)
	}
	l.own = *recorded
	l.isRecorded = true
	return nil
}

func (l *Live) isBehindTable(r *record) bool {
	lacksConsent := l.table.HasBegun() && slices.Contains(r.Match.Consents, nil)
	return lacksConsent || len(r.Match.Actions) < len(l.table.Match.Actions)
}

func (l *Live) saveIf(ctx context.Context, hasChanged bool) error {
	if !hasChanged || !l.isRecorded {
		return nil
	}
	l.own.Live.Relay = l.relay
	return l.player.writeRecord(ctx, &l.own)
}

// draft returns the party's own match, at its latest position.
func (l *Live) draft() (*draft, error) {
	if !l.table.HasBegun() {
		// Another tab may have taken the seat or consented.
		if err := l.mergeAgreement(); err != nil {
			return nil, err
		}
	}
	position, err := l.replayUnconfirmed()
	if err != nil {
		return nil, err
	}
	// The actions are not copied, which would take ever longer. A draft only appends to them.
	m := l.own.Match
	m.Consents = slices.Clone(m.Consents)
	d := l.player.newDraft(&m)
	d.Game = l.game
	d.Position = position
	d.Clock = time.Duration(l.table.Offer.ClockSeconds) * time.Second
	d.live = l.own.Live
	// Where a seat needs no seed, its key is all that it takes to carry on a match that was begun elsewhere.
	if l.isRecorded || (d.Seat != NoSeat && !needsSeed(l.game)) {
		d.continueFrom(&l.own)
	}
	return d, nil
}

func needsSeed(g *rules.Game) bool { return g.HasRolls() || g.HasSecrets() || g.HasSealedMoves() }

// replayUnconfirmed returns the position after the party's own match. It runs the rules only
// on actions that it has not met before.
func (l *Live) replayUnconfirmed() (*game.Position, error) {
	position := l.confirmed
	var replayed []*game.Transition
	for i, a := range l.own.Match.Actions[len(l.table.Match.Actions):] {
		t := l.unconfirmedAt(i, position, a)
		if t == nil {
			var err error
			t, err = l.recall(position, a)
			if err != nil {
				return nil, err
			}
		}
		replayed = append(replayed, t)
		position = t.After
	}
	l.unconfirmed = replayed
	return position, nil
}

// unconfirmedAt returns the unconfirmed action at an index if that is a, made at this position.
func (l *Live) unconfirmedAt(index int, position *game.Position, a action.Signed) *game.Transition {
	if index >= len(l.unconfirmed) {
		return nil
	}
	t := l.unconfirmed[index]
	if t.Before.Digest() != position.Digest() || !sameAction(t.Signed, a) {
		return nil
	}
	return t
}

// recall replays an action from the record, which was verified before it was written.
func (l *Live) recall(position *game.Position, a action.Signed) (*game.Transition, error) {
	t, err := position.Recall(a)
	if err != nil {
		return nil, err
	}
	l.report(t)
	return t, nil
}

func (l *Live) report(t *game.Transition) {
	t.Witness.Advice = nil // Only a prover needs it, and it is most of the memory.
	l.unreported = append(l.unreported, t)
}

// giveWhatIsOwed goes on without what the party cannot safely sign here, so that it can still watch.
func (l *Live) giveWhatIsOwed(ctx context.Context, d *draft) error {
	l.blocked = nil
	seat := slices.IndexFunc(l.table.Offer.Seats, func(o wire.Occupant) bool {
		return l.player.Signer != nil && o.Key == l.player.Signer.Public()
	})
	if seat < 0 || l.table.Closing != nil {
		return nil
	}
	if d.Match.Consents[seat] == nil || !l.isRecorded {
		if err := l.accept(l.table.Offer); err != nil {
			return err
		}
	}
	if seat > len(d.Match.Setup.Players) {
		return nil // Seats are taken in order.
	}
	if d.Seat == NoSeat {
		if err := d.takeSeat(); err != nil {
			return err
		}
	}
	err := d.act(ctx, nil)
	if errors.Is(err, ErrNoSeat) || errors.Is(err, ErrRolledBack) || errors.Is(err, ErrHandedOver) {
		l.blocked = err
		return nil
	}
	return err
}

// keep makes a draft the party's own match, and its view the latest.
func (l *Live) keep(d *draft) {
	l.own = *d.record()
	l.isRecorded = d.hasSeed
	l.unconfirmed = append(l.unconfirmed, d.Recent...)
	for _, t := range d.Recent {
		l.report(t)
	}
	d.Recent = l.unreported
	d.Match.Actions = slices.Clip(d.Match.Actions)
	l.unreported = nil
	l.view = d.View
}
