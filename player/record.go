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
	// Chosen is an action that the party will sign as soon as it may.
	Chosen *game.Typed `json:"chosen,omitzero"`
	// Sealed is the simultaneous move that the party sealed last. Its seal cannot be opened without it.
	Sealed *game.Typed `json:"sealed,omitzero"`
	// Live is zero for a match that is played by file.
	Live liveRecord `json:"live,omitzero"`
}

// A liveRecord is what a party keeps of a match because it is played through a relay.
type liveRecord struct {
	Relay Relay `json:"relay"`
	// Confirmed is how many of the match's actions the relay has published. Any others are the party's own.
	Confirmed int `json:"confirmed"`
	// Paged is how many of those are stored in pages, and so left out of the record's own entry.
	Paged int `json:"paged"`
	// Unacknowledged is the fingerprint of what [Live.ActOnce] made last, until the player has heard of it.
	Unacknowledged string `json:"unacknowledged,omitzero"`
	// Handovers counts the match's moves between journals. Away holds if the latest was from this one.
	Handovers int  `json:"handovers,omitzero"`
	Away      bool `json:"away,omitzero"`
}

func decodeRecord(r io.Reader) (*record, error) { return jsonfile.Read[record](r, recordFormat) }

// readRecord returns nil if there is none. It reads no page whose actions are among the
// known ones, which it may append to.
func (p Player) readRecord(ctx context.Context, name string, known []action.Signed) (*record, error) {
	r, err := readEntry(ctx, p.Journal, name, decodeRecord)
	if err != nil || r == nil || r.Live.Paged == 0 {
		return r, err
	}
	paged, err := p.readPages(ctx, name, known, r.Live.Paged)
	if err != nil {
		return nil, err
	}
	r.Match.Actions = append(paged, r.Match.Actions...)
	return r, nil
}

// writeRecord needs the lock that [Player.locked] takes. It sets how much of r is in pages.
func (p Player) writeRecord(ctx context.Context, r *record) error {
	name := p.recordName(r.Match.Setup.Nonce)
	if err := p.writePages(ctx, name, r); err != nil {
		return err
	}
	stored := *r
	stored.Header = recordFormat.Header()
	stored.Match.Actions = r.Match.Actions[r.Live.Paged:]
	text, err := jsonfile.Marshal(stored)
	if err != nil {
		return err
	}
	return p.Journal.Write(ctx, name, text)
}

// locked calls use while nobody else can change the party's record of a match.
func (p Player) locked(ctx context.Context, nonce game.Nonce, use func() error) (err error) {
	if p.Signer == nil {
		return errSpectator
	}
	unlock, err := p.Journal.Lock(ctx, p.recordName(nonce))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	return use()
}

// withRecord calls use with the party's record of a match, or nil if it has none, while
// nobody else can change that record. It never returns a result beside an error, because
// the result may hold a signature that was not recorded.
func withRecord[T any](ctx context.Context, p Player, nonce game.Nonce, use func(*record) (*T, error)) (*T, error) {
	var result *T
	err := p.locked(ctx, nonce, func() error {
		recorded, err := p.readRecord(ctx, p.recordName(nonce), nil)
		if err != nil {
			return err
		}
		result, err = use(recorded)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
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
		recorded, err := p.readRecord(ctx, name, nil)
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
