package player

import (
	"context"
	"errors"
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// receive checks a match that has arrived, and writes to the journal whatever must not
// be forgotten of it. The record is nil if the party has none.
func (p Player) receive(ctx context.Context, m *game.Match, recorded *record) (*draft, error) {
	d, err := p.check(m, recorded)
	if errors.Is(err, ErrForked) {
		return nil, p.explainFork(&recorded.Match, m, err)
	}
	if err != nil {
		return nil, err
	}
	if err := d.keepForReferee(ctx); err != nil {
		return nil, err
	}
	if recorded == nil || d.rollingSeat() == NoSeat {
		return d, nil
	}
	if !d.live.Away && d.hasUnrecordedSignature(&recorded.Match) {
		if err := markRolledBack(ctx, p.Journal, p.recordName(m.Setup.Nonce)); err != nil {
			return nil, err
		}
	}
	// Once an ending is recorded, the seat that signed it cannot take it back, and the party
	// has the match that a dispute needs.
	if d.hasNewEnding() {
		ended := d.record()
		ended.Input = recorded.Input
		ended.Request = recorded.Request
		if err := p.writeRecord(ctx, ended); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// hasNewEnding leaves out a timeout, since the party may hold that the match goes on.
func (d *draft) hasNewEnding() bool {
	if len(d.Recent) == 0 {
		return false
	}
	outcome := d.Position.Outcome()
	return outcome.Finished && *outcome.EndedBy != game.ByTimeout
}

// check verifies all of a match that is not in the record, which may be nil. It does
// not use the journal.
func (p Player) check(m *game.Match, recorded *record) (*draft, error) {
	d := p.newDraft(extendableCopy(m))
	verified := 0
	if recorded != nil {
		if err := requireExtension(m, &recorded.Match); err != nil {
			return nil, err
		}
		d.Match = merge(m, &recorded.Match)
		d.continueFrom(recorded)
		verified = len(recorded.Match.Actions)
	}

	var err error
	d.Game, err = p.Games.Find(m.Setup.Game, m.Setup.RulesVersion)
	if err != nil {
		return nil, err
	}
	if err := d.begin(); err != nil {
		return nil, err
	}
	if err := d.replay(verified); err != nil {
		return nil, err
	}
	if recorded != nil && len(d.Recent) > 0 {
		if roll := interruptedRoll(d.Game, recorded.Match.Pending, d.Recent[0].Signed, d.Seat); roll != nil {
			d.chosen = roll
		}
	}
	return d, nil
}

func (p Player) seatIn(m *game.Match) int {
	if p.Signer == nil {
		return NoSeat
	}
	for seat, seated := range m.Setup.Players {
		if seated.Key == p.Signer.Public() {
			return seat
		}
	}
	return NoSeat
}

// begin checks as much of the agreement as there is yet, and finds the first position.
func (d *draft) begin() (err error) {
	m := d.Match
	games := d.player.Games
	own := d.player.VerifyingKeys

	awaitsConsent := len(m.Consents) == d.Game.Seats && slices.Contains(m.Consents, nil)
	if !awaitsConsent || len(m.Actions) > 0 || m.Pending != nil {
		// This accepts only a whole agreement.
		d.Position, err = m.Begin(games, own)
		return err
	}

	if len(m.Setup.Players) < d.Game.Seats || d.awaitsRefereeCommitment() {
		err = m.Setup.CheckOffer(games)
	} else {
		d.Position, err = m.Setup.Begin(games)
	}
	if err != nil {
		return err
	}
	if err := d.checkGivenConsents(); err != nil {
		return err
	}
	// Nobody should join a match whose secret actions they have no key to check.
	_, err = m.Setup.Verifier(d.Game, own)
	return err
}

func (d *draft) checkGivenConsents() error {
	if d.Position == nil && d.Match.Entries != nil {
		return &game.Rejection{Code: rules.BadSetup, Reason: "it has an entry while a seat is free"}
	}
	for seat, consent := range d.Match.Consents {
		if consent == nil {
			continue
		}
		if d.Position == nil {
			return &game.Rejection{Code: rules.BadSetup, Reason: "it has a consent while a seat is free"}
		}
		if err := d.Position.CheckConsent(seat, consent); err != nil {
			return err
		}
	}
	if d.Position == nil {
		return nil
	}
	return d.Position.CheckEntries(d.Match.Entries)
}

// replay goes from the first position to the latest. The signatures and proofs of the
// first few actions were verified before they were recorded, and are not verified again.
func (d *draft) replay(verified int) error {
	for _, a := range d.Match.Actions[:verified] {
		next, err := d.Position.Recall(a)
		if err != nil {
			return err
		}
		d.Position = next.After
	}
	for _, a := range d.Match.Actions[verified:] {
		next, err := d.Position.Apply(a)
		if err != nil {
			return err
		}
		next.Witness.Advice = nil // Only a prover needs it, and it is most of the memory.
		d.Position = next.After
		d.Recent = append(d.Recent, next)
	}
	if d.Match.Pending == nil {
		return nil
	}
	return d.Position.CheckSent(*d.Match.Pending)
}
