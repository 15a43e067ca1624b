package player

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

var errRefereePlays = fmt.Errorf("%w: its referee cannot also play", ErrNoSeat)

func (d *draft) takeSeat() error {
	setup := d.Match.Setup
	if _, err := NoticeTermsOf(setup); err != nil {
		return err
	}
	if len(setup.Players) >= d.Game.Seats {
		return fmt.Errorf("%w: all its seats are taken", ErrNoSeat)
	}
	if d.player.isRefereeOf(d.Match) {
		return errRefereePlays
	}
	d.drawSeed()
	d.Seat = len(setup.Players)
	d.Match.Setup = setup.Join(d.Game, d.party)
	d.Changed = true
	return d.begin()
}

// commitAsReferee does nothing if the setup has the referee's commitment. The record then
// holds the player's commitment too, so the seed can serve for no other.
func (d *draft) commitAsReferee() error {
	if !d.awaitsRefereeCommitment() {
		return nil
	}
	if _, err := NoticeTermsOf(d.Match.Setup); err != nil {
		return err
	}
	d.drawSeed()
	d.Match.Setup = d.Match.Setup.WithReferee(d.Game, d.party)
	d.Changed = true
	if err := d.begin(); err != nil || d.Position == nil {
		return err
	}
	return d.Position.EnterAsReferee(&d.Match.Agreement, d.party)
}

func (d *draft) drawSeed() {
	rand.Read(d.party.Seed[:])
	d.hasSeed = true
}

// consent does nothing while a seat is free, or if the party has consented.
func (d *draft) consent(ctx context.Context) error {
	if d.Position == nil || d.Seat == NoSeat || d.Match.Consents[d.Seat] != nil {
		return nil
	}
	if err := d.requireRecord(ctx); err != nil {
		return err
	}
	if d.player.BeforeConsent != nil {
		if err := d.player.BeforeConsent(d.View); err != nil {
			return err
		}
	}
	consent, err := d.Position.Consent(d.party)
	if err != nil {
		return err
	}
	entry, err := d.Position.Entry(d.party)
	if err != nil {
		return err
	}
	d.Match.Consents[d.Seat] = consent
	d.Match.SetEntry(d.Seat, entry)
	d.Changed = true
	d.Consented = true
	return d.begin()
}

// countersign does nothing unless a roll awaits the party's countersignature.
func (d *draft) countersign(ctx context.Context) error {
	sent := d.Match.Pending
	if sent == nil || d.Position.Countersigner(sent.Seat) != d.rollingSeat() {
		return nil
	}
	if err := d.requireRecord(ctx); err != nil {
		return err
	}
	signed, err := d.Position.Countersign(*sent, d.party)
	if err != nil {
		return err
	}
	next, err := d.Position.Apply(signed)
	if err != nil {
		return err
	}
	d.advance(next)
	return nil
}

// play signs an action, if it is legal, and otherwise leaves the draft as it was. One that
// rolls dice is left pending. A simultaneous move is sealed, or revealed if it has been sealed.
func (d *draft) play(ctx context.Context, a action.Action) error {
	kind, _ := d.Game.Kind(a.Kind) // Check refuses an unknown kind.
	if err := d.requireReadyFor(ctx, kind); err != nil {
		return err
	}
	party := d.party
	if kind.Secret == rules.Hides {
		party.Secret = a.Secret
	}
	if err := d.Position.Check(a, party); err != nil {
		return err
	}
	signed, err := d.Position.Sign(a, party)
	if err != nil {
		return err
	}
	if kind.Rolls {
		d.Match.Pending = &signed
		d.Changed = true
	} else if err := d.complete(ctx, signed, party); err != nil {
		return err
	}
	if kind.Sealed {
		d.sealed = new(game.Spell(d.Game, a))
	}
	d.party = party
	d.chosen = nil
	return nil
}

// complete adds an action that needs no countersignature, with its proof if it needs one.
func (d *draft) complete(ctx context.Context, signed action.Signed, party game.Party) error {
	kind, _ := d.Game.Kind(signed.Kind) // A seal is of its own kind, whatever it seals.
	prover, err := d.proverFor(ctx, kind)
	if err != nil {
		return err
	}
	next, err := d.Position.Prove(ctx, signed, party, prover)
	if err != nil {
		return err
	}
	d.advance(next)
	return nil
}

// requireReadyFor always allows a forfeit, which uses no secret and may follow a pending roll.
func (d *draft) requireReadyFor(ctx context.Context, kind rules.Kind) error {
	if isForfeit(kind.Name) {
		return nil
	}
	if !kind.Unsigned {
		if err := d.requireRecord(ctx); err != nil {
			return err
		}
	}
	if sent := d.Match.Pending; sent != nil {
		countersigner := partyName(d.Game, d.Awaited().Seat)
		return fmt.Errorf("%w: %s must countersign action %d", ErrWaiting, countersigner, sent.Nonce)
	}
	if !kind.Rolls && d.owesRoll() {
		return d.reject(rules.BadAction, "your roll was cut short by a timeout, and has shown your dice secret, "+
			"so make it or another roll first")
	}
	return nil
}

// reject returns the rejection of the next action.
func (d *draft) reject(code rules.Code, reason string) error {
	return &game.Rejection{Action: len(d.Match.Actions) + 1, Code: code, Reason: reason}
}

// requireRecord fails unless the journal has the seat's secrets, and all that it has signed.
func (d *draft) requireRecord(ctx context.Context) error {
	if !d.hasSeed {
		return fmt.Errorf("%w: this home did not join it, so it has none of the seat's secrets", ErrNoSeat)
	}
	if d.live.Away {
		return ErrHandedOver
	}
	return d.player.requireUpToDate(ctx, d.Match)
}

// proverFor returns nil for a kind of action that its player need not prove.
func (d *draft) proverFor(ctx context.Context, kind rules.Kind) (game.ActionProver, error) {
	if kind.Secret == rules.Public {
		return nil, nil
	}
	if d.player.ProvingKeys == nil {
		return nil, fmt.Errorf("%w: a secret action cannot be proved without them", game.ErrMissingKeys)
	}
	return d.player.ProvingKeys.ActionProver(ctx, d.Game)
}

// advance adds an action that the party has just completed.
func (d *draft) advance(next *game.Transition) {
	next.Witness.Advice = nil // Only a prover needs it, and it is most of the memory.
	d.Match.Actions = append(d.Match.Actions, next.Signed)
	d.Match.Pending = nil
	d.Position = next.After
	d.Recent = append(d.Recent, next)
	d.Changed = true
}
