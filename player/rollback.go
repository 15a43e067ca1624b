package player

import (
	"context"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// MarkRestored tells a journal that it comes from a backup. Each match then refuses all
// but a resignation until [Player.Resume]. Every notice is withdrawn, since its answer may
// have come after the backup. Nobody may use the journal until this has succeeded.
func MarkRestored(ctx context.Context, journal Journal) error {
	names, err := journal.List(ctx, ".")
	if err != nil {
		return err
	}
	for _, name := range names {
		switch {
		case isRecordName(name):
			err = markRolledBack(ctx, journal, name)
		case isNoticeName(name):
			err = journal.Delete(ctx, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func markRolledBack(ctx context.Context, journal Journal, record string) error {
	return journal.Write(ctx, markName(record), nil)
}

func (p Player) isRolledBack(ctx context.Context, m *game.Match) (bool, error) {
	return hasEntry(ctx, p.Journal, markName(p.recordName(m.Setup.Nonce)))
}

func (p Player) requireUpToDate(ctx context.Context, m *game.Match) error {
	rolledBack, err := p.isRolledBack(ctx, m)
	if err != nil {
		return err
	}
	if rolledBack {
		return fmt.Errorf("%w, since its record of the match is from a backup or an old copy", ErrRolledBack)
	}
	return nil
}

// hasUnrecordedSignature reports whether the match has a signature of the party's that
// its record lacks. That shows a journal that went back without [MarkRestored].
func (d *draft) hasUnrecordedSignature(recorded *game.Match) bool {
	seat := d.rollingSeat()
	if d.Seat != NoSeat && d.Match.Consents[d.Seat] != nil && recorded.Consents[d.Seat] == nil {
		return true
	}
	for _, t := range d.Recent {
		if isNewlySigned(t.Signed, t.Before, seat, recorded.Pending) {
			return true
		}
	}
	sent := d.Match.Pending
	return sent != nil && isNewlySigned(*sent, d.Position, seat, recorded.Pending)
}

// isNewlySigned reports whether an action at a position has a signature of the seat's,
// beyond that of the roll which was recorded as pending, if any.
func isNewlySigned(a action.Signed, at *game.Position, seat int, pending *action.Signed) bool {
	if isCountersigned(a) && at.Countersigner(a.Seat) == seat {
		return true
	}
	wasPending := pending != nil && sameAsSent(a, *pending)
	return signerOf(a) == seat && !wasPending
}

// Resume brings a record that was rolled back up to date, from the last match that the
// party sent. If the party has hidden a secret since, hidden must be that action again.
// So it must be for a move that is still sealed, unless the game lists that among its choices.
func (p Player) Resume(ctx context.Context, sent *game.Match, hidden *game.Typed) (*View, error) {
	return withRecord(ctx, p, sent.Setup.Nonce, func(recorded *record) (*View, error) {
		d, err := p.receive(ctx, sent, recorded)
		if err != nil {
			return nil, err
		}
		if d.rollingSeat() == NoSeat || recorded == nil {
			return nil, fmt.Errorf("%w: this home has no record of a seat in it", ErrNoSeat)
		}
		// An opponent's match would let the opponent choose where the party carries on from. The file of a
		// live match is the party's own copy, whoever signed last in it.
		isOwn := d.endsWithOwnSignature() || recorded.Live != liveRecord{}
		if !isOwn && !Extends(&recorded.Match, d.Match) {
			return nil, fmt.Errorf("%w, and you did not send this file: its last signature is another's", ErrRolledBack)
		}
		if err := d.recoverSecret(hidden); err != nil {
			return nil, err
		}
		if err := d.recoverSealedMove(hidden); err != nil {
			return nil, err
		}
		d.chosen = nil // It may have been signed since, and the position may be another.
		// The mark goes last, so that a crash between the two steps leaves it in place.
		if err := p.writeRecord(ctx, d.record()); err != nil {
			return nil, err
		}
		if err := p.Journal.Delete(ctx, markName(p.recordName(sent.Setup.Nonce))); err != nil {
			return nil, err
		}
		return d.View, nil
	})
}

// endsWithOwnSignature looks only at what the match adds to the record.
func (d *draft) endsWithOwnSignature() bool {
	switch {
	case d.Match.Pending != nil:
		return d.Match.Pending.Seat == d.Seat
	case len(d.Recent) == 0:
		return len(d.Match.Actions) == 0 && d.Seat != NoSeat && d.Match.Consents[d.Seat] != nil
	}
	last := d.Recent[len(d.Recent)-1]
	if isCountersigned(last.Signed) {
		return last.Before.Countersigner(last.Signed.Seat) == d.rollingSeat()
	}
	return signerOf(last.Signed) == d.rollingSeat()
}

// recoverSecret takes the party's secret from the action that was typed again, if the
// record lacks the action that hid it.
func (d *draft) recoverSecret(typed *game.Typed) error {
	hiding := d.latestUnrecorded(func(kind rules.Kind) bool { return kind.Secret == rules.Hides })
	if hiding == nil {
		return nil
	}
	number := hiding.Signed.Nonce
	if typed == nil {
		return fmt.Errorf("%w, and the secret of action %d with it: type that action again, after the file",
			ErrRolledBack, number)
	}
	a, err := parseForSeat(hiding.Before, *typed, d.Seat)
	if err != nil {
		return err
	}
	d.party.Secret = a.Secret
	// Only the commitment is wanted. The signature never leaves this function.
	again, err := hiding.Before.Sign(a, d.party)
	if err != nil {
		return err
	}
	if again.Commitment != hiding.Signed.Commitment {
		return &game.Rejection{Action: number, Code: rules.WrongSecret, Reason: "that is not the secret that you hid"}
	}
	return nil
}

// recoverSealedMove finds the move behind a seal that the record lacks. The seed gives the
// seal's salt, so each of the party's choices can be tried, as well as the one that was typed.
func (d *draft) recoverSealedMove(typed *game.Typed) error {
	sealing := d.latestUnrecorded(func(kind rules.Kind) bool { return kind.Name == action.Seal })
	if sealing == nil || !d.Position.MustReveal(d.Seat) {
		return nil
	}
	var moves []action.Action
	for _, choice := range sealing.Before.Choices(d.Seat, d.party) {
		moves = append(moves, choice.Action)
	}
	if typed != nil {
		a, err := parseForSeat(sealing.Before, *typed, d.Seat)
		if err != nil {
			return err
		}
		moves = append(moves, a)
	}
	for _, a := range moves {
		again, err := sealing.Before.Preview(a, d.party)
		if err == nil && again.Signed.Commitment == sealing.Signed.Commitment {
			d.sealed = new(game.Spell(d.Game, a))
			return nil
		}
	}
	return fmt.Errorf("%w, and the move that action %d seals with it: type that move again, after the file",
		ErrRolledBack, sealing.Signed.Nonce)
}

// latestUnrecorded returns the party's latest action of a wanted kind, if the record lacks it.
func (d *draft) latestUnrecorded(isWanted func(rules.Kind) bool) *game.Transition {
	for _, t := range slices.Backward(d.Recent) {
		kind, _ := d.Game.Kind(t.Signed.Kind)
		if isWanted(kind) && t.Signed.Seat == d.Seat {
			return t
		}
	}
	return nil
}
