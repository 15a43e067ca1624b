package game

import (
	"errors"
	"fmt"
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

var (
	// ErrBadReceipt is for a receipt that no seat of the match has signed.
	ErrBadReceipt = errors.New("the receipt is not valid")
	// ErrReceiptNotKept is for a valid receipt whose action a match has passed over.
	ErrReceiptNotKept = errors.New("the match does not hold what the receipt promises")
)

var receiptFormat = jsonfile.Format{Name: "turnfold-receipt", Version: 1, MaxBytes: 256 << 10}

// A Receipt is a seat's signature that it has put an open action in a match, and where. If the
// seat then goes on without that action, the receipt shows that it signed two histories.
type Receipt struct {
	// Before is the state that the signature covers.
	Before State         `json:"before"`
	Action action.Signed `json:"action"`
}

// Receipt returns the receipt of an open action.
func (t *Transition) Receipt() *Receipt { return &Receipt{Before: t.Before.State(), Action: t.Signed} }

// CheckReceipt fails unless a receipt has the signatures of its author and of its seat, for the
// match that p is any position of. It does not show that the action is legal, nor that the seat
// was the one awaited: only the actions before it can.
func (p *Position) CheckReceipt(r *Receipt) error {
	digest, err := p.digestOf(r.Before)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadReceipt, err)
	}
	a := r.Action
	if a.Author == nil || a.Nonce != r.Before.Actions.Known()+1 {
		return fmt.Errorf("%w: it is not of an open action that follows its state", ErrBadReceipt)
	}

	// A history does not depend on the board, so p's can stand in for the one that is not here.
	before := *p
	before.state = r.Before
	before.digest = digest
	if err := before.checkSignedOpen(a); err != nil {
		return fmt.Errorf("%w: %s", ErrBadReceipt, reasonOf(err))
	}
	return nil
}

// checkSignedOpen checks an open action's signatures, and not whether it is legal.
func (p *Position) checkSignedOpen(a action.Signed) error {
	if err := errors.Join(p.CheckAuthor(a.Action), p.checkUnusedFields(a)); err != nil {
		return err
	}
	m, violation, err := p.moveOf(a)
	switch {
	case err != nil:
		return err
	case violation != nil:
		return p.rejectViolation(violation)
	case !p.parties.Players[a.Seat].Verify(p.message(m.sent), a.Signature):
		return fmt.Errorf("seat %d has not signed it", a.Seat)
	}
	return nil
}

func reasonOf(err error) string {
	if rejection, ok := errors.AsType[*Rejection](err); ok {
		return rejection.Reason
	}
	return err.Error()
}

// IsKeptIn reports whether a match holds the receipt's action in its place, given all of the
// match's transitions. That is false if the match has yet to come so far, and [ErrReceiptNotKept]
// if it has gone another way. The receipt must have passed [Position.CheckReceipt].
func (r *Receipt) IsKeptIn(played []*Transition) (bool, error) {
	nonce := r.Action.Nonce
	if err := r.checkNotCutOff(played); err != nil || len(played) < nonce {
		return false, err
	}

	// A state holds a hash of its whole history, so only the promised one gives this digest.
	actual := played[nonce-1]
	promised, err := actual.Before.Apply(r.Action)
	if err != nil || promised.After.digest != actual.After.digest {
		return false, fmt.Errorf("%w: up to action %d, it is not the history that seat %d signed",
			ErrReceiptNotKept, nonce, r.Action.Seat)
	}
	return true, nil
}

// checkNotCutOff fails if a match has ended with no place for the receipt's action. Another party
// can end it at an earlier position with no help from the seat, which is then not to blame.
func (r *Receipt) checkNotCutOff(played []*Transition) error {
	if len(played) == 0 || len(played) > r.Action.Nonce {
		return nil
	}
	last := played[len(played)-1]
	isByAnother := last.Signed.Kind == action.Timeout || last.Signed.Seat != r.Action.Seat
	switch {
	case !last.After.Outcome().Finished:
		return nil
	case isByAnother:
		return fmt.Errorf("%w: it ends at action %d, which seat %d did not sign, so ask that seat for a later ending",
			ErrReceiptNotKept, len(played), r.Action.Seat)
	case len(played) < r.Action.Nonce:
		return fmt.Errorf("%w: it ends before action %d", ErrReceiptNotKept, r.Action.Nonce)
	}
	return nil
}

type receiptFile struct {
	jsonfile.Header
	Receipt
}

// ReadReceipt decodes a receipt's file. Only [Position.CheckReceipt] checks what it says.
func ReadReceipt(r io.Reader) (*Receipt, error) {
	file, err := jsonfile.Read[receiptFile](r, receiptFormat)
	if err != nil {
		return nil, err
	}
	return &file.Receipt, nil
}

// Marshal returns the receipt's file.
func (r *Receipt) Marshal() ([]byte, error) {
	return jsonfile.Marshal(receiptFile{Header: receiptFormat.Header(), Receipt: *r})
}
