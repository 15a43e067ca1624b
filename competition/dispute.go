// Package competition decides between the endings of one match, by who signed what.
//
// A proof shows that an ending is legal, not that it is the one that happened. A
// player can sign a second action at an earlier position, and a referee can sign a
// timeout there. [Replay] turns each match file into a [Branch], and [Judge] compares
// them. The server rules with it, and an audit checks that ruling with it.
package competition

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
)

// A Finding is the result that some branches show.
type Finding struct {
	// Winner is a seat, or nil for a draw.
	Winner *int
	Reason string
}

// Judge returns what the branches of one match show, or nil if a person must decide.
// Their order makes no difference to the winner.
func Judge(branches []Branch) *Finding {
	var e evidence
	for i, a := range branches {
		for j, b := range branches {
			if !aggregator.SameSeat(a.Last.Outcome().Winner, b.Last.Outcome().Winner) {
				restOfA, restOfB := part(a, b)
				e.findDoubleSigner(restOfA, restOfB)
				e.testTimeout(i, j, restOfA, restOfB)
			}
		}
	}
	switch {
	case e.against[0] != "" && e.against[1] != "":
		return nil
	case e.against[0] != "":
		return &Finding{new(1), e.against[0]}
	case e.against[1] != "":
		return &Finding{new(0), e.against[1]}
	}
	return e.survivor(branches)
}

// evidence is what pairs of branches have shown.
type evidence struct {
	// against says, for each seat, how it signed two branches. It is "" if it did not.
	against [2]string
	// fallen are the indexes of branches that give way to another, and why says so of
	// the last of them.
	fallen []int
	why    string
}

// findDoubleSigner looks at the seat that begins ours, where it parts from theirs.
func (e *evidence) findDoubleSigner(ours, theirs []step) {
	first := ours[0]
	switch {
	case first.isTimeout() || theirs[0].isTimeout():
	case first.isSameAttempt(theirs[0]):
		seat := opponent(first.Seat)
		e.against[seat] = fmt.Sprintf("seat %d countersigned action %d in two ways", seat, first.Nonce)
	case first.Seat == theirs[0].Seat:
		e.against[first.Seat] = fmt.Sprintf("seat %d signed two different actions as action %d", first.Seat, first.Nonce)
	case first.isResignation() && hasSigned(first.Seat, theirs):
		e.against[first.Seat] = fmt.Sprintf("seat %d resigned as action %d, and also played on", first.Seat, first.Nonce)
	}
}

// testTimeout weighs a timeout with which our branch parts from theirs.
func (e *evidence) testTimeout(ourIndex, theirIndex int, ours, theirs []step) {
	timeout := ours[0]
	if !timeout.isTimeout() {
		return
	}
	accused := timeout.Seat
	gainer := opponent(timeout.Seat)
	signed := signers(theirs)
	answer := slices.Index(signed, accused)
	// A roll that the accused was to countersign was signed before the timeout.
	wasAwaited := answer == 0 || answer == 1 && theirs[0].rolls
	switch {
	case answer < 0:
	case slices.Contains(signed[answer:], gainer):
		e.fallen = append(e.fallen, ourIndex)
		e.why = fmt.Sprintf("the timeout at action %d falls, since seat %d signed a history that holds seat %d's answer",
			timeout.Nonce, gainer, accused)
	case wasAwaited && !theirs[len(theirs)-1].isTimeout():
		e.fallen = append(e.fallen, theirIndex)
		e.why = fmt.Sprintf("the timeout at action %d stands, since seat %d alone signed what follows in the other file",
			timeout.Nonce, accused)
	}
}

// survivor returns the result of the branches that have not fallen, if they agree.
func (e *evidence) survivor(branches []Branch) (finding *Finding) {
	if len(e.fallen) == 0 {
		return nil
	}
	for i, branch := range branches {
		winner := branch.Last.Outcome().Winner
		switch {
		case slices.Contains(e.fallen, i):
		case finding == nil:
			finding = &Finding{winner, e.why}
		case !aggregator.SameSeat(finding.Winner, winner):
			return nil
		}
	}
	return finding
}
