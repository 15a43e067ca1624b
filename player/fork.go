package player

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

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
		if conflict(a[i], b[i]) {
			return &fork{index: i, ours: a[i], theirs: b[i]}
		}
	}
	return nil
}

// conflict reports whether two actions at one position lead to different histories. A
// pending roll does not conflict with the same roll once it is countersigned.
func conflict(a, b action.Signed) bool {
	if isCountersigned(a) && isCountersigned(b) {
		return !sameAction(a, b)
	}
	return !sameAsSent(a, b)
}

// noSigner stands in place of a seat for the referee's timeout, and for an unsigned step.
const noSigner = -2

func signerOf(a action.Signed) int {
	if a.Kind == action.Timeout || a.Signature == (action.Signature{}) {
		return noSigner
	}
	return a.Seat
}

// signers returns who made each branch differ, at the position where they part.
func (f *fork) signers(at *game.Position) (ours, theirs int) {
	if sameAsSent(f.ours, f.theirs) {
		countersigner := at.Countersigner(f.ours.Seat)
		return countersigner, countersigner
	}
	return signerOf(f.ours), signerOf(f.theirs)
}

// positionsOf returns the position before each action of a match that has been checked, and then its last.
func positionsOf(g *rules.Game, m *game.Match) ([]*game.Position, error) {
	position, err := m.Setup.Begin(game.Games{g})
	if err != nil {
		return nil, err
	}
	positions := []*game.Position{position}
	for _, a := range m.Actions {
		t, err := position.Recall(a)
		if err != nil {
			return nil, err
		}
		position = t.After
		positions = append(positions, position)
	}
	return positions, nil
}

// explainFork names the seat that took back a move, if the match that was refused proves
// that one did. Otherwise it returns the refusal as it is.
func (p Player) explainFork(recorded, refused *game.Match, refusal error) error {
	f := findFork(recorded, refused)
	if f == nil || !sameJSON(recorded.Setup, refused.Setup) {
		return refusal
	}
	// Anyone can alter a match, so only one whose signatures hold may accuse a seat.
	checked, err := p.check(refused, nil)
	if err != nil {
		return refusal
	}
	positions, err := positionsOf(checked.Game, refused)
	if err != nil {
		return refusal
	}
	ours, theirs := f.signers(positions[f.index])
	if ours != theirs || ours == noSigner {
		return refusal
	}
	return forked("%s has signed two versions of action %d, which this file and yours prove, so keep both",
		partyName(checked.Game, ours), f.index+1)
}
