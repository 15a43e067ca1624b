package player

import (
	"context"
	"fmt"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// GiveNotice has the referee warn the seat that is awaited, which must be seat unless
// that is nil. The period starts anew each time, and counts only if publish succeeds.
// Publish runs under the journal's lock, so it must not call the Player.
func (p Player) GiveNotice(ctx context.Context, m *game.Match, seat *int, publish func(*Notice) error) (*View, error) {
	return p.extend(ctx, m, "notice", func(d *draft) error {
		late, err := d.lateSeat(ctx, seat)
		if err != nil {
			return err
		}
		deadline := time.Now().Add(d.NoticeTerms().Period).UTC()
		d.Demand = &Demand{Wait: late, Deadline: deadline}
		notice := &Notice{Header: noticeFormat.Header(), Demand: *d.Demand, Match: *d.Match}
		if err := publish(notice); err != nil {
			return err
		}
		text, err := notice.Marshal()
		if err != nil {
			return err
		}
		return p.Journal.Write(ctx, noticeName(d.View), text)
	})
}

// Timeout has the referee time out a seat that has let a notice run out. The seat is as for
// [Player.GiveNotice]. If the others play on, any later timeout must be in the same history.
func (p Player) Timeout(ctx context.Context, m *game.Match, seat *int) (*View, error) {
	return p.extend(ctx, m, "timeout "+fingerprint(seat), func(d *draft) error {
		late, err := d.lateSeat(ctx, seat)
		if err != nil {
			return err
		}
		if err := d.requireExpiredNotice(ctx, late.Seat); err != nil {
			return err
		}
		return d.play(ctx, action.Action{Seat: late.Seat, Kind: action.Timeout})
	})
}

func (p Player) isRefereeOf(m *game.Match) bool {
	referee := m.Setup.Referee
	return p.Signer != nil && referee != nil && *referee == p.Signer.Public()
}

// lateSeat returns the seat that the referee may warn or time out.
func (d *draft) lateSeat(ctx context.Context, named *int) (Wait, error) {
	if !d.player.isRefereeOf(d.Match) {
		return Wait{}, fmt.Errorf("%w: key %s is not its referee", ErrNoSeat, d.party.Public())
	}
	if err := d.requireStarted(); err != nil {
		return Wait{}, err
	}
	late := d.Awaited()
	if late == nil {
		return Wait{}, d.reject(rules.GameOver, "the match has ended")
	}
	if late.Referee {
		return Wait{}, fmt.Errorf("%w: it is the referee who has yet to %s", ErrWaiting, late.For)
	}
	if named != nil && *named != late.Seat {
		// A seat that is not awaited would have no way to answer.
		return Wait{}, fmt.Errorf("%w: seat %d is awaited, so seat %d is not late", ErrWaiting, late.Seat, *named)
	}
	if err := d.requireUnanswered(ctx, late.Seat); err != nil {
		return Wait{}, err
	}
	return *late, nil
}

// requireUnanswered fails if any version of the match that reached the referee clears the seat.
func (d *draft) requireUnanswered(ctx context.Context, seat int) error {
	journal := d.player.Journal
	names, err := journal.List(ctx, refereeFolder(d.View))
	if err != nil {
		return err
	}
	for _, name := range names {
		if !isShownName(name) {
			continue
		}
		shown, err := readEntry(ctx, journal, name, game.ReadMatch)
		if err != nil {
			return err
		}
		if shown == nil {
			continue // It was deleted after it was listed.
		}
		isAnswered, err := answers(d.Game, shown, d.Match, seat)
		if err != nil {
			return err
		}
		if isAnswered {
			return fmt.Errorf("%w: seat %d is not awaited here, as the referee has seen in %s",
				ErrAnswered, seat, journal.Describe(name))
		}
	}
	return nil
}

// requireExpiredNotice fails unless the latest notice was given at this position, and has run out.
func (d *draft) requireExpiredNotice(ctx context.Context, seat int) error {
	notice, err := readEntry(ctx, d.player.Journal, noticeName(d.View), ReadNotice)
	if err != nil {
		return err
	}
	// A notice serves for one timeout.
	if notice == nil || hasTimeoutAt(d.Match, len(notice.Match.Actions)) {
		return ErrNoNotice
	}
	isAnswered, err := answers(d.Game, d.Match, &notice.Match, notice.Seat)
	switch {
	case err != nil:
		return err
	case isAnswered:
		return fmt.Errorf("%w: this file answers the notice to seat %d", ErrAnswered, notice.Seat)
	case !Extends(d.Match, &notice.Match):
		return ErrNoNotice
	case time.Now().Before(notice.Deadline):
		return fmt.Errorf("%w: seat %d has until %s", ErrNoticeRunning, seat, notice.Deadline.Format(time.RFC3339))
	}
	return nil
}

// answers reports whether reply clears the accused seat, which is awaited at the end of
// accusing. Both matches have been checked.
func answers(g *rules.Game, reply, accusing *game.Match, accused int) (bool, error) {
	f := findFork(accusing, reply)
	if f == nil {
		// The reply must add a countersignature or an action, which may still be pending.
		return len(reply.Actions) > len(accusing.Actions) || len(history(reply)) > len(history(accusing)), nil
	}
	if f.index == len(accusing.Actions) {
		// The reply has something else in place of the pending roll, such as a resignation.
		return true, nil
	}
	ours, err := positionsOf(g, accusing)
	if err != nil {
		return false, err
	}
	_, signer := f.signers(ours[f.index])
	if f.ours.Kind != action.Timeout && !ours[len(ours)-1].IsOut(signer) {
		// A seat need not answer a branch on which another has taken back a move. But it
		// cannot escape a notice by taking back a move of its own.
		return signer != accused, nil
	}

	// A seat that is out has nothing to lose by signing a second branch, and could so shield the
	// others for good. Its branch clears only a seat that went on along it, and along no other.
	theirs, err := positionsOf(g, reply)
	if err != nil {
		return false, err
	}
	return hasSignedAfter(reply, theirs, f.index, accused) && !hasSignedAfter(accusing, ours, f.index, accused), nil
}

// hasSignedAfter reports whether a seat has a signature past an index, in a match with these positions.
func hasSignedAfter(m *game.Match, positions []*game.Position, index, seat int) bool {
	for i, a := range history(m) {
		if i > index && isNewlySigned(a, positions[i], seat, nil) {
			return true
		}
	}
	return false
}

// keepForReferee keeps a valid match that has reached the referee's journal. Once the
// referee has seen any version of it, that is so whoever looks at it with that journal.
func (d *draft) keepForReferee(ctx context.Context) error {
	if d.Match.Setup.Referee == nil || !d.hasStarted() {
		return nil
	}
	journal := d.player.Journal
	if !d.player.isRefereeOf(d.Match) {
		seen, err := journal.List(ctx, refereeFolder(d.View))
		if err != nil {
			return err
		}
		if len(seen) == 0 {
			return nil
		}
	}
	text, err := d.Match.Marshal()
	if err != nil {
		return err
	}
	return journal.Write(ctx, shownName(d.View), text)
}
