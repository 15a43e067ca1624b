package player

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/rules"
)

// ErrRolledBack reports a record that may lack some of what its party has signed. To
// sign from it could reveal a dice secret twice, or give the match a second branch.
var ErrRolledBack = errors.New("this home may have forgotten what you signed")

// markOf names the empty file that stands beside such a record until [Desk.Resume].
func markOf(record string) string { return strings.TrimSuffix(record, ".json") + ".rolled-back" }

// MarkRestored tells the records in dir, which is a [Desk]'s, that they come from a
// backup. It also withdraws every notice, since its answer may have come after the backup.
func MarkRestored(dir string) error {
	records, err := fs.Glob(os.DirFS(dir), "*/*.json")
	if err != nil {
		return err
	}
	for _, record := range records {
		if err := atomicfile.Write(markOf(filepath.Join(dir, record)), nil, 0o600); err != nil {
			return err
		}
	}
	notices, err := fs.Glob(os.DirFS(dir), "*/"+refereedFolder+"/*/"+noticeFile)
	if err != nil {
		return err
	}
	for _, notice := range notices {
		if err := os.Remove(filepath.Join(dir, notice)); err != nil {
			return err
		}
	}
	return nil
}

// IsRolledBack reports whether the party's record of a match awaits [Desk.Resume].
func (d Desk) IsRolledBack(m *game.Match) (bool, error) {
	_, err := os.Stat(markOf(d.path(m.Setup.Nonce)))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// markIfForgotten catches a home that was rolled back by other means than a restore,
// as soon as it is shown a signature of its own that its record lacks.
func (t *Table) markIfForgotten(recorded *game.Match) error {
	forgotten := t.Match.Consents[t.Seat] != nil && recorded.Consents[t.Seat] == nil
	for _, a := range history(t.Match)[len(recorded.Actions):] {
		wasSent := recorded.Pending != nil && isSameSent(a, *recorded.Pending)
		if signerOf(a) == t.Seat && !wasSent || t.hasCountersigned(a) {
			forgotten = true
		}
	}
	if !forgotten {
		return nil
	}
	return atomicfile.Write(markOf(t.desk.path(t.Match.Setup.Nonce)), nil, 0o600)
}

func (t *Table) hasCountersigned(a action.Signed) bool {
	return isCountersigned(a) && t.Position.Countersigner(a.Seat) == t.Seat
}

// Resume brings a record that was rolled back up to date, from the last file that the
// party sent. If the party has hidden a secret since, hidden must be that action again.
func (d Desk) Resume(sent *game.Match, hidden *game.Typed) (t *Table, err error) {
	err = d.withRecord(sent, func(recorded *entry) error {
		t, err = d.receive(sent, recorded)
		if err != nil {
			return err
		}
		if t.Seat < 0 || recorded == nil {
			return fmt.Errorf("%w: this home has no record of a seat in it", ErrNoSeat)
		}
		// An opponent's file would let the opponent choose where the party carries on from.
		if !Extends(&recorded.Match, t.Match) && !t.endsWithOwnSignature() {
			return fmt.Errorf("%w, and you did not send this file: its last signature is another's", ErrRolledBack)
		}
		if err := t.recoverSecret(hidden); err != nil {
			return err
		}
		path := d.path(sent.Setup.Nonce)
		resumed := &entry{Seed: t.party.Seed, Secret: t.party.Secret, Match: *t.Match}
		if err := resumed.write(path); err != nil {
			return err
		}
		return os.RemoveAll(markOf(path))
	})
	return t, err
}

func (t *Table) endsWithOwnSignature() bool {
	actions := history(t.Match)
	if len(actions) == 0 {
		return t.Match.Consents[t.Seat] != nil
	}
	last := actions[len(actions)-1]
	if isCountersigned(last) {
		return t.hasCountersigned(last)
	}
	return signerOf(last) == t.Seat
}

// recoverSecret takes back the secret of the party's latest hiding action, if the
// record lacks that action.
func (t *Table) recoverSecret(typed *game.Typed) error {
	var hiding *game.Transition
	for _, news := range t.News {
		kind, _ := t.Game.Kind(news.Signed.Kind)
		if kind.Secret == rules.Hides && news.Signed.Seat == t.Seat {
			hiding = news
		}
	}
	if hiding == nil {
		return nil
	}
	number := hiding.Signed.Nonce
	if typed == nil {
		return fmt.Errorf("%w, and the secret of action %d with it: type that action again, after the file",
			ErrRolledBack, number)
	}
	mine := *typed
	mine.Seat = t.Seat
	a, err := hiding.Before.Parse(mine)
	if err != nil {
		return err
	}
	t.party.Secret = a.Secret
	// Only the commitment is wanted. The signature never leaves this function.
	again, err := hiding.Before.Sign(a, t.party)
	if err != nil {
		return err
	}
	if again.Commitment != hiding.Signed.Commitment {
		return &game.Rejection{Action: number, Code: rules.WrongSecret, Reason: "that is not the secret that you hid"}
	}
	return nil
}
