package player

import (
	"context"
	"errors"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// A Player is one party to any number of matches: a player, a referee or a spectator.
//
// All of its state is in the journal, so it can be copied and used concurrently. No method
// changes the match that it is given, and none returns a view beside an error. To repeat
// the latest call for a match gives the same match again, and signs nothing new.
type Player struct {
	// Signer is the party's key. It is nil for a spectator, who can only [Player.Look].
	Signer action.Signer
	// Journal must be the only one in which this key plays a given match.
	Journal Journal
	// Games are those that the party can play.
	Games game.Games

	// VerifyingKeys check secret actions, and ProvingKeys prove the party's own. Both may
	// be nil if no game has secrets.
	VerifyingKeys game.VerifyingKeys
	ProvingKeys   game.ProvingKeys

	// BeforeConsent, if set, sees a match whose terms the party is about to sign. If it
	// fails, nothing is signed or recorded. It runs under the journal's lock, so it must
	// not call the Player. It must not keep the view.
	BeforeConsent func(*View) error
}

// Offer starts a match in which the party has seat 0. The setup comes from
// [game.NewSetup], and has no players.
func (p Player) Offer(ctx context.Context, setup game.Setup) (*View, error) {
	g, err := p.Games.Find(setup.Game, setup.RulesVersion)
	if err != nil {
		return nil, err
	}
	offer := &game.Match{Agreement: game.Agreement{Setup: setup, Consents: make([]*action.Signature, g.Seats)}}
	if p.isRefereeOf(offer) {
		return nil, errRefereePlays
	}
	return p.Join(ctx, offer)
}

// Join takes the next free seat, unless the party has one, and consents if all are taken.
// The referee of a solo game that rolls joins too, which commits it to its half of the roll.
func (p Player) Join(ctx context.Context, m *game.Match) (*View, error) {
	return p.extend(ctx, m, "join", func(d *draft) error {
		if d.rollingSeat() != d.Seat {
			return d.commitAsReferee()
		}
		if d.Seat == NoSeat {
			if err := d.takeSeat(); err != nil {
				return err
			}
		}
		return d.consent(ctx)
	})
}

// Act first gives any consent, countersignature or reveal that the match needs from the party.
// It then makes the action, if that is not nil. The action's seat is ignored.
//
// A simultaneous move may come before its seat is awaited. It is then only recorded, and a
// later call with no action seals it. A party with no seat may add an unsigned step.
func (p Player) Act(ctx context.Context, m *game.Match, typed *game.Typed) (*View, error) {
	return p.extend(ctx, m, fingerprint(typed), func(d *draft) error { return d.act(ctx, typed) })
}

// Look checks a match against the party's record, and signs nothing. Call it on every
// match that arrives: the journal keeps an ending, and whatever reaches a referee.
func (p Player) Look(ctx context.Context, m *game.Match) (*View, error) {
	if p.Signer == nil {
		return p.view(ctx, m, nil)
	}
	return withRecord(ctx, p, m.Setup.Nonce, func(recorded *record) (*View, error) {
		if !p.isRefereeOf(m) {
			return p.view(ctx, m, recorded)
		}
		// A referee's record ends with its latest timeout. It must still be able to read a
		// version of the match that went on without that timeout.
		v, err := p.view(ctx, m, nil)
		if err != nil {
			return nil, err
		}
		if recorded == nil || Extends(m, &recorded.Match) {
			return v, nil
		}
		if signed := len(recorded.Match.Actions); hasTimeoutAt(&recorded.Match, signed-1) {
			v.OtherTimeout = signed
		}
		return v, nil
	})
}

func (p Player) view(ctx context.Context, m *game.Match, recorded *record) (*View, error) {
	d, err := p.receive(ctx, m, recorded)
	if err != nil {
		return nil, err
	}
	return d.View, nil
}

// extend lets add sign more of a match, and records the result before it returns it.
// The request says what add does, so that a repeated call can be recognised.
func (p Player) extend(ctx context.Context, m *game.Match, request string, add func(*draft) error) (*View, error) {
	input := fingerprint(m)
	return withRecord(ctx, p, m.Setup.Nonce, func(recorded *record) (*View, error) {
		sameRequest := recorded != nil && recorded.Request == request
		if sameRequest && recorded.Input == input {
			return p.recall(&recorded.Match, recorded)
		}
		d, err := p.receive(ctx, m, recorded)
		if err != nil {
			return nil, err
		}
		err = add(d)
		if sameRequest && isOutOfPlace(err) && input == fingerprint(recorded.Match) {
			// The request was repeated on its own result, where it cannot be made again.
			return p.recall(m, recorded)
		}
		if err != nil {
			return nil, err
		}
		if !d.needsRecording() {
			return d.View, nil
		}
		signed := d.record()
		signed.Input = input
		signed.Request = request
		if err := p.writeRecord(ctx, signed); err != nil {
			return nil, err
		}
		return d.View, nil
	})
}

// recall returns the view of a match that adds nothing to the record.
func (p Player) recall(m *game.Match, recorded *record) (*View, error) {
	d, err := p.check(m, recorded)
	if err != nil {
		return nil, err
	}
	return d.View, nil
}

// isOutOfPlace reports whether a request failed because of the position that it was made in.
func isOutOfPlace(err error) bool {
	_, illegal := errors.AsType[*game.Rejection](err)
	return illegal || errors.Is(err, ErrWaiting)
}
