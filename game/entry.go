package game

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A consent covers the context, but a circuit cannot see that: the match ID hashes the setup's text with
// SHA-256. So in a match with a context each player also signs an entry, which names the context in a way that a
// circuit can read. Only a season proof needs entries, and a match without them is as valid as any other.

// entryTag differs from the tag of every history, so an entry is never valid as a consent or as an action.
const entryTag arith.Tag = "entry"

// ContextDigest returns a context as a circuit reads it.
func ContextDigest(context string) Digest { return arith.ElementOf(sha256.Sum256([]byte(context))) }

// entryHistory takes the place of the history in the message of an entry.
func entryHistory(context, match arith.Value) arith.Value { return entryTag.Hash(context, match) }

// Entry returns a player's signature that the match that starts at p is for the event that its context names.
// Give it wherever you give a consent. It is nil for a match with no context.
func (p *Position) Entry(signer action.Signer) (*action.Signature, error) {
	if p.setup.Context == "" {
		return nil, nil
	}
	signature, err := signer.Sign(p.entry())
	return &signature, err
}

// EnterAsReferee adds the referee's entry to the agreement of the match that starts at p, if the referee rolls.
// Without it, a solo player could enter a friendly run afterwards, with nobody's help.
func (p *Position) EnterAsReferee(a *Agreement, referee action.Signer) error {
	if !p.game.RefereeRolls() {
		return nil
	}
	entry, err := p.Entry(referee)
	a.SetEntry(p.game.Seats, entry)
	return err
}

// entrants returns the keys of those who sign an entry in a match of g.
func (p parties) entrants(g *rules.Game) []gadget.Point {
	if g.RefereeRolls() {
		return append(slices.Clone(p.Players), p.Referee)
	}
	return p.Players
}

// CheckEntry fails unless a seat has signed this entry, in the match that starts at p.
func (p *Position) CheckEntry(seat int, entry *action.Signature) error {
	if entry == nil || p.setup.Context == "" || !p.parties.entrants(p.game)[seat].Verify(p.entry(), *entry) {
		return &Rejection{Code: rules.BadSignature, Reason: fmt.Sprintf("seat %d has not signed its entry", seat)}
	}
	return nil
}

// CheckEntries checks each of an agreement's entries that is there, in the match that starts at p.
func (p *Position) CheckEntries(entries []*action.Signature) error {
	if entries != nil && len(entries) != p.game.Seats && len(entries) != len(p.parties.entrants(p.game)) {
		return badSetup("%d players gave %d entries", len(p.setup.Players), len(entries))
	}
	for seat, entry := range entries {
		if entry == nil {
			continue
		}
		if err := p.CheckEntry(seat, entry); err != nil {
			return err
		}
	}
	return nil
}

func (p *Position) entry() action.Message {
	context := ContextDigest(p.setup.Context)
	return p.message(entryHistory(context.Value(), p.state.Match))
}
