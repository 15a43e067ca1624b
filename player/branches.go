package player

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// Extends reports whether later holds all that has been signed in earlier. It checks
// no signature.
func Extends(later, earlier *game.Match) bool {
	if _, err := merge(earlier, later); err != nil {
		return false
	}
	for seat, consent := range earlier.Consents {
		if consent != nil && later.Consents[seat] == nil {
			return false
		}
	}
	return true
}

// history returns a match's actions, with any that awaits its countersignature.
func history(m *game.Match) []action.Signed {
	if m.Pending == nil {
		return m.Actions
	}
	return append(slices.Clip(m.Actions), *m.Pending)
}

func isCountersigned(a action.Signed) bool { return a.Countersignature != action.Countersignature{} }

// isSameSent compares two actions as their seats sent them, before any countersignature.
func isSameSent(a, b action.Signed) bool {
	a.Countersignature = action.Countersignature{}
	b.Countersignature = action.Countersignature{}
	return bytes.Equal(decision(a), decision(b))
}

// A fork is the first place at which two histories of one match hold different actions.
type fork struct {
	index        int
	ours, theirs action.Signed
}

// findFork returns nil if one history starts with the other.
func findFork(ours, theirs *game.Match) *fork {
	a := history(ours)
	b := history(theirs)
	for i := range min(len(a), len(b)) {
		bothRolled := isCountersigned(a[i]) && isCountersigned(b[i])
		if !isSameSent(a[i], b[i]) || bothRolled && !bytes.Equal(decision(a[i]), decision(b[i])) {
			return &fork{index: i, ours: a[i], theirs: b[i]}
		}
	}
	return nil
}

// theReferee stands in place of a seat for the signer of a timeout.
const theReferee = -1

// signers returns who made each branch differ. Any position of the match will do for p.
func (f *fork) signers(p *game.Position) (ours, theirs int) {
	if isSameSent(f.ours, f.theirs) {
		countersigner := p.Countersigner(f.ours.Seat)
		return countersigner, countersigner
	}
	return signerOf(f.ours), signerOf(f.theirs)
}

func signerOf(a action.Signed) int {
	if a.Kind == action.Timeout {
		return theReferee
	}
	return a.Seat
}

// explainFork names the seat that took back a move, if a file that the record refuses
// proves that one did. Otherwise it returns the refusal as it is.
func (d Desk) explainFork(recorded, file *game.Match, refusal error) error {
	f := findFork(recorded, file)
	if f == nil || fingerprint(recorded.Setup) != fingerprint(file.Setup) {
		return refusal
	}
	// Anyone can alter a file, so only one whose signatures hold may accuse a seat.
	t, err := d.open(file, nil)
	if err != nil {
		return refusal
	}
	ours, theirs := f.signers(t.Position)
	if ours != theirs || ours == theReferee {
		return refusal
	}
	return fmt.Errorf("%w: seat %d has signed two versions of action %d, which this file and yours prove, so keep both",
		ErrForked, ours, f.index+1)
}
