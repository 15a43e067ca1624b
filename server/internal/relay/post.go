package relay

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
)

// errAfterRoll comes before the referee's half of a roll is used. Were a later event refused, the refusal could tell
// how the dice fell, and the roll would be undone with it.
var errAfterRoll = httpapi.Errorf(httpapi.CodeOutOfOrder, "in a solo game, a roll is the last event of its post")

// Post takes all of some events or none, and skips those that the table has. The sender is the holder of a pass, or
// nil. Only a seat needs one, as everything else is signed.
func (t *Table) Post(events []wire.Event, sender *action.PublicKey) (wire.Receipt, error) {
	last, err := t.change(func(d *draft) error {
		for i, e := range events {
			if d.isSolo() && e.Pending != nil && i < len(events)-1 && !d.has(e) {
				return errAfterRoll
			}
			if err := d.take(e, sender); err != nil {
				return err
			}
			if err := d.limitLength(); err != nil {
				return err
			}
		}
		return nil
	})
	return wire.Receipt{Last: last}, err
}

func (d *draft) take(e wire.Event, sender *action.PublicKey) error {
	switch {
	case !e.IsOneThing() || e.Offer != nil || e.Closed != nil:
		return httpapi.Errorf(httpapi.CodeBadFile, `each event has one of "seated", "consent", "pending" and "action"`)
	case d.has(e):
		return nil
	case d.Closing != nil:
		return httpapi.Errorf(httpapi.CodeTableClosed, "the table is closed, and its match is %s", d.Closing.Stage)
	case e.Seated != nil:
		return d.takeSeat(*e.Seated, sender)
	case e.Consent != nil:
		return d.takeConsent(*e.Consent)
	case e.Pending != nil:
		return d.takeRoll(*e.Pending)
	}
	return d.takeAction(*e.Action)
}

// has reports whether an event repeats one that the table has.
func (s state) has(e wire.Event) bool {
	m := s.Match
	switch {
	case e.Seated != nil:
		return slices.Contains(m.Setup.Players, *e.Seated)
	case e.Consent != nil:
		seat := e.Consent.Seat
		hasConsented := seat >= 0 && seat < len(m.Consents) && m.Consents[seat] != nil
		return hasConsented && *m.Consents[seat] == e.Consent.Signature
	case e.Pending != nil:
		return isSameSent(*e.Pending, m.Pending) || isSameSent(*e.Pending, s.actionAt(e.Pending.Nonce))
	}
	known := s.actionAt(e.Action.Nonce)
	return isSameSent(*e.Action, known) && e.Action.Countersignature == known.Countersignature
}

// actionAt returns the action with this number, or nil.
func (s state) actionAt(nonce int) *action.Signed {
	if nonce < 1 || nonce > len(s.Match.Actions) {
		return nil
	}
	return &s.Match.Actions[nonce-1]
}

// isSameSent reports whether two actions are the same in all that their own seat signs.
func isSameSent(a action.Signed, known *action.Signed) bool {
	return known != nil && a.Signature == known.Signature && bytes.Equal(sentText(a), sentText(*known))
}

func sentText(a action.Signed) []byte {
	a.Countersignature = action.Countersignature{}
	a.Proof = nil
	text, _ := json.Marshal(a, json.Deterministic(true)) // What was decoded from JSON encodes again.
	return text
}

func (d *draft) takeSeat(player game.Player, sender *action.PublicKey) error {
	if sender == nil || *sender != player.Key {
		return httpapi.Errorf(httpapi.CodeUnauthorized, "to take a seat needs its player's pass")
	}
	return d.add(wire.Event{Seated: &player})
}

func (d *draft) takeConsent(consent wire.Consent) (err error) {
	if err := d.add(wire.Event{Consent: &consent}); err != nil {
		return err
	}
	if err := d.position.CheckConsent(consent.Seat, &consent.Signature); err != nil {
		return err
	}
	// Without its entry, a seat that lost could keep the match out of the season proof.
	if err := d.position.CheckEntry(consent.Seat, consent.Entry); err != nil {
		return err
	}
	if d.HasBegun() {
		d.position, err = d.relay.firstPosition(d.state)
	}
	return err
}

func (d *draft) takeRoll(roll action.Signed) error {
	if err := d.checkPlace(roll, d.Match.Pending != nil); err != nil {
		return err
	}
	if err := d.position.CheckSent(roll); err != nil {
		return err
	}
	if err := d.add(wire.Event{Pending: &roll}); err != nil {
		return err
	}
	if d.isSolo() {
		return d.countersign(roll)
	}
	return nil
}

func (d *draft) takeAction(a action.Signed) error {
	// Once a roll is sent, its seat cannot swap it for another action. Only a forfeit takes its place.
	isForfeit := a.Kind == action.Resign || a.Kind == action.Timeout
	displacesRoll := d.Match.Pending != nil && !isForfeit && !isSameSent(a, d.Match.Pending)
	if err := d.checkPlace(a, displacesRoll); err != nil {
		return err
	}
	return d.apply(a)
}

// checkPlace fails unless an action is for the table's next place, and that is not taken.
func (d *draft) checkPlace(a action.Signed, isTaken bool) error {
	next := len(d.Match.Actions) + 1
	var refusal *httpapi.Error
	switch {
	case !d.HasBegun():
		refusal = httpapi.Errorf(httpapi.CodeOutOfOrder, "seat %d has yet to consent to the match", d.awaited())
	case a.Nonce < 1 || a.Nonce > next:
		refusal = httpapi.Errorf(httpapi.CodeOutOfOrder, "the next action is %d, not %d", next, a.Nonce)
	case a.Nonce < next || isTaken:
		refusal = httpapi.Errorf(httpapi.CodeForkedHistory, "the match already has another action %d", a.Nonce)
	case d.ending != nil:
		return &game.Rejection{Action: a.Nonce, Code: rules.GameOver, Reason: "the match has ended"}
	default:
		return nil
	}
	refusal.Action = a.Nonce
	return refusal
}

// apply judges the next action, and adds it.
func (d *draft) apply(a action.Signed) error {
	next, err := d.position.Apply(a)
	if err != nil {
		return err
	}
	if d.isUnspentAttempt() {
		// This is synced before the draft is. So no player learns the referee's half of a seed, which may be in
		// this action, without having paid for it.
		if err := d.relay.Board.SpendAttempt(d.Offer.Competition, d.Match.Setup); err != nil {
			return err
		}
	}
	d.position = next.After
	return d.add(wire.Event{Action: &a})
}
