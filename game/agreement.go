package game

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// An Agreement is a setup with each seat's signature of consent.
type Agreement struct {
	Setup Setup `json:"setup"`
	// Consents are by seat, and nil where one is still awaited.
	Consents []*action.Signature `json:"consents"`
	// Entries are by seat too. A match with no context has none, and one that lacks any cannot be in a season proof.
	// A referee who rolls has one more, after the player's.
	Entries []*action.Signature `json:"entries,omitzero"`
}

// EntryOf returns a seat's entry, or nil.
func (a Agreement) EntryOf(seat int) *action.Signature {
	if seat >= len(a.Entries) {
		return nil
	}
	return a.Entries[seat]
}

// SetEntry records a seat's entry, unless that is nil. It changes no copy of the agreement.
func (a *Agreement) SetEntry(seat int, entry *action.Signature) {
	if entry == nil {
		return
	}
	entries := make([]*action.Signature, max(len(a.Consents), len(a.Entries), seat+1))
	copy(entries, a.Entries)
	entries[seat] = entry
	a.Entries = entries
}

// Begin checks the setup and every consent and entry, and returns the first position.
// The keys are as for [Setup.Verifier].
func (a Agreement) Begin(games Games, own VerifyingKeys) (*Position, error) {
	p, err := a.Setup.Begin(games)
	if err != nil {
		return nil, err
	}
	if len(a.Consents) != len(a.Setup.Players) {
		return nil, badSetup("%d players gave %d consents", len(a.Setup.Players), len(a.Consents))
	}
	for seat, consent := range a.Consents {
		if err := p.CheckConsent(seat, consent); err != nil {
			return nil, err
		}
	}
	if err := p.CheckEntries(a.Entries); err != nil {
		return nil, err
	}
	p.verifier, err = a.Setup.Verifier(p.game, own)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Consent returns a player's consent to the match that starts at p.
func (p *Position) Consent(signer action.Signer) (*action.Signature, error) {
	signature, err := signer.Sign(p.consent())
	return &signature, err
}

// CheckConsent fails unless a seat has consented to the match that starts at p.
func (p *Position) CheckConsent(seat int, consent *action.Signature) error {
	if consent == nil || !p.parties.Players[seat].Verify(p.consent(), *consent) {
		return &Rejection{Code: rules.BadSignature, Reason: fmt.Sprintf("seat %d has not consented to it", seat)}
	}
	return nil
}

// consent is the message of the first state and the empty history, which is the match ID.
func (p *Position) consent() action.Message { return p.message(p.state.Match) }
