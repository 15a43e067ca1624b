package player

import (
	"context"
	"fmt"
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player/wire"
)

// Two journals that shared a seed could each be made to reveal the same dice secret, for
// different rolls. So a live match that needs a seed is played from one journal at a time.

var handoverFormat = jsonfile.Format{Name: "turnfold-handover", Version: 1, MaxBytes: MaxEntryBytes}

// A handover is a whole record, with no pages, and the key of the party whose it is.
type handover struct {
	record
	Player action.PublicKey `json:"player"`
}

// HandOver returns a file with which the party can carry on a live match from another journal,
// by [Player.TakeOver]. From then on it can only watch or resign with this one. The file holds
// the seat's secrets.
func (p Player) HandOver(ctx context.Context, table wire.TableID) ([]byte, error) {
	handed, err := withRecord(ctx, p, table, func(r *record) (*record, error) {
		if r == nil || r.Live == (liveRecord{}) {
			return nil, fmt.Errorf("%w: it is no live match of this home's", ErrNoSeat)
		}
		if err := p.requireUpToDate(ctx, &r.Match); err != nil {
			return nil, err
		}
		if r.Live.Away {
			return r, nil
		}
		r.Live.Away = true
		r.Live.Handovers++
		return r, p.writeRecord(ctx, r)
	})
	if err != nil {
		return nil, err
	}
	handed.Header = handoverFormat.Header()
	handed.Live.Paged = 0
	return jsonfile.Marshal(handover{record: *handed, Player: p.Signer.Public()})
}

// TakeOver records the match in a file from [Player.HandOver], and returns where it is played.
// A file that this journal has taken before changes nothing. Never give one file to two journals.
func (p Player) TakeOver(ctx context.Context, file io.Reader) (Relay, error) {
	handed, err := readHandover(file)
	if err != nil {
		return Relay{}, err
	}
	if p.seatIn(&handed.Match) == NoSeat || handed.Player != p.Signer.Public() {
		return Relay{}, fmt.Errorf("%w: it was handed over by another player", ErrNoSeat)
	}
	taken, err := withRecord(ctx, p, handed.Match.Setup.Nonce, func(r *record) (*record, error) {
		isStale := r != nil && r.Live.Handovers >= handed.Live.Handovers
		switch {
		case isStale && r.Live.Away:
			return nil, fmt.Errorf("%w, and this file is not the one that hands it back", ErrHandedOver)
		case isStale:
			return r, nil
		}
		// A record is trusted from now on, and a file may have been damaged on its way.
		if _, err := p.check(&handed.Match, nil); err != nil {
			return nil, err
		}
		handed.Live.Away = false
		return &handed.record, p.writeRecord(ctx, &handed.record)
	})
	if err != nil {
		return Relay{}, err
	}
	return taken.Live.Relay, nil
}

// RelayOfHandover returns where the match in a file from [Player.HandOver] is played, and records nothing.
func RelayOfHandover(file io.Reader) (Relay, error) {
	handed, err := readHandover(file)
	if err != nil {
		return Relay{}, err
	}
	return handed.Live.Relay, nil
}

func readHandover(file io.Reader) (*handover, error) {
	r, err := jsonfile.Read[handover](file, handoverFormat)
	if err != nil {
		return nil, err
	}
	isWhole := r.Live.Paged == 0 && r.Live.Confirmed >= 0 && r.Live.Confirmed <= len(r.Match.Actions)
	if !isWhole || r.Live.Relay.Table != r.Match.Setup.Nonce {
		return nil, jsonfile.Malformed("what it says of the relay does not fit its match")
	}
	return r, nil
}
