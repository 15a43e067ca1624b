package player

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// MaxEntryBytes is the size of the largest entry that is read from a [Journal].
const MaxEntryBytes = 2 * game.MaxMatchBytes

var recordFormat = jsonfile.Format{Name: "turnfold-journal", Version: 1, MaxBytes: MaxEntryBytes}

var errSpectator = fmt.Errorf("%w: a spectator has no key", ErrNoSeat)

// A record is all that one party keeps of one match.
type record struct {
	jsonfile.Header
	Seed   action.Seed    `json:"seed"`
	Secret jsontext.Value `json:"secret,omitzero"`
	// Match is the latest that the party released, with any ending that it has seen since.
	Match game.Match `json:"match"`
	// Input is the fingerprint of the match that the party was given when it last signed,
	// and Request is what it was asked to do. Together they identify a repeated call.
	Input   string `json:"input"`
	Request string `json:"request"`
}

func decodeRecord(r io.Reader) (*record, error) { return jsonfile.Read[record](r, recordFormat) }

// writeRecord needs the lock that [Player.withRecord] takes.
func (p Player) writeRecord(ctx context.Context, r record) error {
	r.Header = recordFormat.Header()
	text, err := jsonfile.Marshal(r)
	if err != nil {
		return err
	}
	return p.Journal.Write(ctx, recordName(p.Signer.Public(), &r.Match), text)
}

// withRecord calls use with the party's record of a match, or nil if it has none, while
// nobody else can change that record. It never returns a view beside an error, because
// the view may hold a signature that was not recorded.
func (p Player) withRecord(ctx context.Context, m *game.Match, use func(*record) (*View, error)) (v *View, err error) {
	if p.Signer == nil {
		return nil, errSpectator
	}
	name := recordName(p.Signer.Public(), m)
	unlock, err := p.Journal.Lock(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() {
		err = errors.Join(err, unlock())
		if err != nil {
			v = nil
		}
	}()

	recorded, err := readEntry(ctx, p.Journal, name, decodeRecord)
	if err != nil {
		return nil, err
	}
	return use(recorded)
}

// A RecordedMatch is a match as the journal has it.
type RecordedMatch struct {
	Match *game.Match
	// RolledBack holds if the party may have signed more, and must call [Player.Resume].
	RolledBack bool
}

// Matches returns the latest copy of each match that the party has signed in, for when
// the copy that it sent is lost.
func (p Player) Matches(ctx context.Context) ([]RecordedMatch, error) {
	if p.Signer == nil {
		return nil, errSpectator
	}
	names, err := p.Journal.List(ctx, p.Signer.Public().String())
	if err != nil {
		return nil, err
	}
	var matches []RecordedMatch
	for _, name := range names {
		if !isRecordName(name) {
			continue
		}
		recorded, err := readEntry(ctx, p.Journal, name, decodeRecord)
		if err != nil {
			return nil, err
		}
		if recorded == nil {
			continue // It was deleted after it was listed.
		}
		rolledBack, err := p.isRolledBack(ctx, &recorded.Match)
		if err != nil {
			return nil, err
		}
		matches = append(matches, RecordedMatch{Match: &recorded.Match, RolledBack: rolledBack})
	}
	return matches, nil
}
