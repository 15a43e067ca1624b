package player

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/rules"
)

var (
	// ErrNoNotice reports a timeout of which the seat has had no warning.
	ErrNoNotice = errors.New("no notice has been given at this position")
	// ErrNoticeRunning reports a timeout before its notice's deadline.
	ErrNoticeRunning = errors.New("the notice is still running")
	// ErrAnswered reports a seat that the referee has seen is not late.
	ErrAnswered = errors.New("the seat has answered")
)

// Beside its records, a referee has a folder for each match. That holds the latest
// notice, and every version of the match that the home has been shown.
const (
	refereedFolder = "refereed"
	noticeFile     = "notice.json"
	shownPrefix    = "shown-"
)

// GiveNotice has the referee warn the seat that is awaited, which must be seat unless
// that is nil. The period starts anew each time, and counts only if publish succeeds.
func (d Desk) GiveNotice(file *game.Match, seat *int, publish func(*Notice) error) (*Table, error) {
	return d.contribute(file, "notice", func(t *Table) error {
		late, err := t.lateSeat(seat)
		if err != nil {
			return err
		}
		// A context from before notices had terms may break their rules, and gets the default.
		terms, _ := NoticeTermsOf(file.Setup)
		t.Demand = &Demand{Wait: late, Deadline: time.Now().Add(terms.Period).UTC()}
		notice := &Notice{Header: noticeFormat.Header(), Demand: *t.Demand, Match: *t.Match}
		if err := publish(notice); err != nil {
			return err
		}
		text, err := notice.Marshal()
		if err != nil {
			return err
		}
		return atomicfile.Write(filepath.Join(t.refereeFolder(), noticeFile), text, 0o600)
	})
}

// Timeout has the referee end the match against a seat that has let a notice run out.
// The seat is as for [Desk.GiveNotice].
func (d Desk) Timeout(ctx context.Context, file *game.Match, seat *int) (*Table, error) {
	return d.contribute(file, "timeout "+fingerprint(seat), func(t *Table) error {
		late, err := t.lateSeat(seat)
		if err != nil {
			return err
		}
		notice, err := readKept(filepath.Join(t.refereeFolder(), noticeFile), ReadNotice)
		switch {
		case err != nil:
			return err
		case notice != nil && answers(t.Match, &notice.Match, notice.Seat, t.Position):
			return fmt.Errorf("%w: this file answers the notice to seat %d", ErrAnswered, notice.Seat)
		case notice == nil || !Extends(t.Match, &notice.Match):
			return ErrNoNotice
		case time.Now().Before(notice.Deadline):
			deadline := notice.Deadline.Format(time.RFC3339)
			return fmt.Errorf("%w: seat %d has until %s", ErrNoticeRunning, late.Seat, deadline)
		}
		return t.play(ctx, action.Action{Seat: late.Seat, Kind: action.Timeout})
	})
}

func (d Desk) isRefereeOf(setup game.Setup) bool {
	return d.Me != nil && setup.Referee != nil && *setup.Referee == d.Me.Public()
}

// lateSeat returns the seat that the referee may warn or time out.
func (t *Table) lateSeat(named *int) (Wait, error) {
	if !t.desk.isRefereeOf(t.Match.Setup) {
		return Wait{}, fmt.Errorf("%w: key %s is not its referee", ErrNoSeat, t.desk.Me.Public())
	}
	if err := t.requireStarted(); err != nil {
		return Wait{}, err
	}
	late := t.Awaited()
	if late == nil {
		next := len(t.Match.Actions) + 1
		return Wait{}, &game.Rejection{Action: next, Code: rules.GameOver, Reason: "the match has ended"}
	}
	if named != nil && *named != late.Seat {
		// A seat that is not awaited would have no way to answer.
		return Wait{}, fmt.Errorf("%w: seat %d is awaited, so seat %d is not late", ErrWaiting, late.Seat, *named)
	}
	return *late, t.requireUnanswered(late.Seat)
}

// requireUnanswered fails if any file that the home has been shown clears the seat.
func (t *Table) requireUnanswered(seat int) error {
	files, err := os.ReadDir(t.refereeFolder())
	if err != nil {
		return err
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), shownPrefix) {
			continue
		}
		path := filepath.Join(t.refereeFolder(), file.Name())
		shown, err := readKept(path, game.ReadMatch)
		if err != nil {
			return err
		}
		if shown != nil && answers(shown, t.Match, seat, t.Position) {
			return fmt.Errorf("%w: seat %d is not awaited here, as the referee has seen in %s", ErrAnswered, seat, path)
		}
	}
	return nil
}

// answers reports whether the file shown clears a seat that is awaited at the end of
// the file accusing. Any position of the match will do for p.
func answers(shown, accusing *game.Match, seat int, p *game.Position) bool {
	f := findFork(accusing, shown)
	if f == nil {
		return len(shown.Actions) > len(accusing.Actions) || len(history(shown)) > len(history(accusing))
	}
	// A seat need not answer a branch on which another has taken back a move. But it
	// cannot escape a notice by taking back a move of its own.
	_, signer := f.signers(p)
	return signer != seat || f.index == len(accusing.Actions)
}

// refereeFolder is where the match's referee keeps it, if the referee is of this home.
func (t *Table) refereeFolder() string {
	return filepath.Join(t.desk.Dir, t.Match.Setup.Referee.String(), refereedFolder, t.Position.Match().String())
}

// keepForReferee keeps a valid file that has reached the referee's home. Once the
// referee has seen the match, that is so whoever of that home opens the file.
func (t *Table) keepForReferee() error {
	if t.Match.Setup.Referee == nil || !t.hasStarted() {
		return nil
	}
	folder := t.refereeFolder()
	if t.desk.isRefereeOf(t.Match.Setup) {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
	}
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, err := t.Match.Marshal()
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s%d-%.16s.json", shownPrefix, len(t.Match.Actions), fingerprint(t.Match))
	return atomicfile.Write(filepath.Join(folder, name), text, 0o600)
}
