package player

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// This file checks each of a relay's events, by the rules and against the party's own match.

func relayFault(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRelay, fmt.Sprintf(format, args...))
}

// take adds one event to the table, and to the party's own match.
func (l *Live) take(ctx context.Context, event wire.Event) error {
	if err := l.table.Add(event); err != nil {
		return relayFault("%v", err)
	}
	var err error
	switch {
	case event.Action != nil:
		err = l.takeAction(ctx, *event.Action)
	case event.Pending != nil:
		err = l.takePending(ctx, *event.Pending)
	case event.Closed != nil:
		err = l.checkClosing(*event.Closed)
	default:
		err = l.takeAgreement(ctx)
	}
	// The rejection is not wrapped, or it would seem to be of the party's own action.
	if rejection, isIllegal := errors.AsType[*game.Rejection](err); isIllegal {
		return relayFault("in its event %d, %v", event.Number, rejection)
	}
	return err
}

// requireNoRewind is for a relay that says that it has no event past the last.
func (l *Live) requireNoRewind(last int) error {
	actions := len(l.table.Match.Actions)
	switch {
	case l.table.Last == 0:
		return relayFault("it has no offer at this table")
	case last < l.table.Last:
		return relayFault("it has gone back from event %d to event %d", l.table.Last, last)
	case actions < l.confirmedBefore:
		return relayFault("it has gone back from action %d to action %d", l.confirmedBefore, actions)
	}
	return nil
}

func (l *Live) checkClosing(closing wire.Closing) error {
	hasEnded := l.table.HasBegun() && l.confirmed.Outcome().Finished
	if closing.Stage != wire.Cancelled && !hasEnded {
		return relayFault("it gives a result for a match that has not ended")
	}
	return nil
}

// takeAgreement follows an offer, a seating or a consent.
func (l *Live) takeAgreement(ctx context.Context) error {
	shown := l.table.Match
	if shown.Setup.Nonce != l.relay.Table {
		return relayFault("it offers the match of another table")
	}
	g, err := l.player.Games.Find(shown.Setup.Game, shown.Setup.RulesVersion)
	if err != nil {
		return err
	}
	if len(shown.Consents) != g.Seats {
		return relayFault("it offers %d seats of a game that has %d", len(shown.Consents), g.Seats)
	}
	l.game = g

	recorded := l.own.Match.Consents
	if err := l.mergeAgreement(); err != nil {
		return err
	}
	seat := l.player.seatIn(&shown)
	hasConsented := seat != NoSeat && shown.Consents[seat] != nil
	return l.noteUnrecorded(ctx, hasConsented && l.isRecorded && recorded[seat] == nil)
}

// mergeAgreement adds the table's players and consents to the party's own, and checks them all.
func (l *Live) mergeAgreement() error {
	shown := l.table.Match.Agreement
	merged := shown
	merged.Consents = slices.Clone(shown.Consents)
	if l.isRecorded {
		own := l.own.Match.Agreement
		if extendsSetup(own.Setup, shown.Setup) {
			merged.Setup = own.Setup
		}
		if !extendsSetup(merged.Setup, own.Setup) || len(own.Consents) != len(shown.Consents) {
			return relayFault("its setup is not the one that you took part in")
		}
		addConsents(&merged, own)
	}
	first := l.player.newDraft(&game.Match{Agreement: merged})
	first.Game = l.game
	if err := first.begin(); err != nil {
		return err
	}
	l.own.Match.Agreement = merged
	l.confirmed = first.Position
	return nil
}

func (l *Live) takePending(ctx context.Context, sent action.Signed) error {
	own := &l.own.Match
	index := len(l.table.Match.Actions)
	if index < len(own.Actions) && sameAsSent(own.Actions[index], sent) {
		return nil
	}
	if err := l.confirmed.CheckSent(sent); err != nil {
		return err
	}
	switch {
	case index < len(own.Actions) && isForfeit(own.Actions[index].Kind):
		return nil
	case index < len(own.Actions) || (own.Pending != nil && !sameAction(*own.Pending, sent)):
		return replaced(sent)
	}
	isUnrecorded := l.isNewlySigned(sent)
	own.Pending = &sent
	return l.noteUnrecorded(ctx, isUnrecorded)
}

func (l *Live) takeAction(ctx context.Context, a action.Signed) error {
	own := &l.own.Match
	index := len(l.table.Match.Actions) - 1
	var t *game.Transition
	var err error
	if index < len(own.Actions) && sameAction(own.Actions[index], a) {
		t, err = l.confirm(own.Actions[index])
	} else {
		t, err = l.addAction(ctx, a, index)
	}
	if err != nil {
		return err
	}
	l.confirmed = t.After
	l.own.Live.Confirmed = max(l.own.Live.Confirmed, index+1)
	return nil
}

// confirm takes an action that the party's own match has already.
func (l *Live) confirm(a action.Signed) (*game.Transition, error) {
	if t := l.unconfirmedAt(0, l.confirmed, a); t != nil {
		l.unconfirmed = l.unconfirmed[1:]
		return t, nil
	}
	l.unconfirmed = nil
	return l.recall(l.confirmed, a)
}

// addAction takes an action that the party's own match lacks.
func (l *Live) addAction(ctx context.Context, a action.Signed, index int) (*game.Transition, error) {
	t, err := l.confirmed.Apply(a)
	if err != nil {
		return nil, err
	}
	own := &l.own.Match
	if index < len(own.Actions) {
		if err := l.withdraw(index, a); err != nil {
			return nil, err
		}
	}
	if own.Pending != nil && !settles(a, *own.Pending) {
		return nil, replaced(a)
	}
	if roll := interruptedRoll(l.game, own.Pending, a, l.player.seatIn(own)); roll != nil {
		l.own.Chosen = roll
	}
	isUnrecorded := l.isNewlySigned(a)
	own.Actions = append(own.Actions, a)
	own.Pending = nil
	l.report(t)
	return t, l.noteUnrecorded(ctx, isUnrecorded)
}

// withdraw drops the party's actions from an index on, if they may have lost a race with
// the action that the relay has there. No action that the relay has confirmed can have.
func (l *Live) withdraw(index int, winner action.Signed) error {
	own := &l.own.Match
	loser := own.Actions[index]
	seat := l.player.seatIn(own)
	switch {
	case index < l.own.Live.Confirmed:
		return replaced(winner)
	case isForfeit(winner.Kind):
		// A resignation or a timeout can come at any moment.
	case loser.Kind == action.Resign && loser.Seat == seat:
		// So can the party's own resignation, which it will sign again.
		l.own.Chosen = &game.Typed{Kind: action.Resign}
	case signerOf(winner) == seat && !needsSeed(l.game):
		// The party has moved from another device.
	default:
		return replaced(winner)
	}
	l.own.Live.Unacknowledged = ""
	own.Pending = nil
	if isCountersigned(winner) && winner.Seat == seat {
		// The party resigned while its roll was pending, so the record no longer had that roll.
		own.Pending = new(asSent(winner))
	}
	// Clipping makes the next action go in a copy, which leaves earlier views as they were.
	own.Actions = slices.Clip(own.Actions[:index])
	l.unconfirmed = nil
	return nil
}

func replaced(a action.Signed) error {
	return relayFault("its action %d is not the one in the history that you have recorded", a.Nonce)
}

// isNewlySigned reports whether the table's next action has a signature of the party's that its own match lacks.
func (l *Live) isNewlySigned(a action.Signed) bool {
	seat := l.player.seatIn(&l.own.Match)
	return seat != NoSeat && isNewlySigned(a, l.confirmed, seat, l.own.Match.Pending)
}

// noteUnrecorded stops the party from signing, if the relay has shown a signature that the journal
// should have had. With no seed at stake, that is only the party playing from another device.
func (l *Live) noteUnrecorded(ctx context.Context, isUnrecorded bool) error {
	if !isUnrecorded || !l.isRecorded || l.own.Live.Away || !needsSeed(l.game) {
		return nil
	}
	return markRolledBack(ctx, l.player.Journal, l.player.recordName(l.relay.Table))
}
