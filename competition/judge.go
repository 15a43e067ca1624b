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

// Judge decides between the endings of one match by who signed what. It returns nil if a
// person must decide. The order of the branches makes no difference to the winner.
//
// A proof shows that an ending is legal, not that it is the one that happened. A player can
// sign a second action at an earlier position, and a referee can sign a timeout there. A seat
// that signed two branches loses. Failing that, each timeout is weighed against the other branches.
func Judge(branches []Branch) *Finding {
	var found observations
	for i, ours := range branches {
		for j, theirs := range branches {
			if aggregator.SameSeat(ours.winner(), theirs.winner()) {
				continue
			}
			ourRest, theirRest := afterSharedSteps(ours, theirs)
			found.findDoubleSigner(ourRest, theirRest)
			found.weighTimeout(i, j, ourRest, theirRest)
		}
	}
	switch {
	case found.signedTwice[0] != "" && found.signedTwice[1] != "":
		return nil
	case found.signedTwice[0] != "":
		return &Finding{Winner: new(1), Reason: found.signedTwice[0]}
	case found.signedTwice[1] != "":
		return &Finding{Winner: new(0), Reason: found.signedTwice[1]}
	}
	return found.remainingResult(branches)
}

// observations are what pairs of branches have shown.
type observations struct {
	// signedTwice says, for each seat, how it signed two branches. It is "" if it did not.
	signedTwice [seatsInMatch]string
	// overruled are the indexes of branches that give way to another.
	overruled []int
	// whyOverruled is the reason for the last of them.
	whyOverruled string
}

// findDoubleSigner looks at the first step in which our branch differs from theirs.
func (o *observations) findDoubleSigner(ours, theirs []step) {
	first := ours[0]
	if first.isTimeout() || theirs[0].isTimeout() {
		return // The referee signs a timeout, so it shows nothing against a seat.
	}
	blame := func(seat int, format string) {
		o.signedTwice[seat] = fmt.Sprintf(format, seat, first.Nonce)
	}
	switch {
	case first.isSameAttempt(theirs[0]):
		blame(opponent(first.Seat), "seat %d countersigned action %d in two ways")
	case first.Seat == theirs[0].Seat:
		blame(first.Seat, "seat %d signed two different actions as action %d")
	case first.isResignation() && slices.Contains(signers(theirs), first.Seat):
		blame(first.Seat, "seat %d resigned as action %d, and also played on")
	}
}

// weighTimeout decides between two branches, if ours differs from theirs by a timeout.
func (o *observations) weighTimeout(ourIndex, theirIndex int, ours, theirs []step) {
	timeout := ours[0]
	if !timeout.isTimeout() {
		return
	}
	accused := timeout.Seat
	accuser := opponent(accused)
	signed := signers(theirs)
	answer := slices.Index(signed, accused)
	if answer < 0 {
		return
	}
	// A signature covers all that came before it, so an accuser who signed later had seen the answer.
	if slices.Contains(signed[answer:], accuser) {
		const why = "the timeout at action %d falls, since seat %d signed a history that holds seat %d's answer"
		o.overrule(ourIndex, fmt.Sprintf(why, timeout.Nonce, accuser, accused))
		return
	}
	// The accused was awaited if they had to act next, or had to countersign the next roll.
	// They could have signed everything from there on after the timeout.
	wasAwaited := answer == 0 || answer == 1 && theirs[0].rolls
	if wasAwaited && !theirs[len(theirs)-1].isTimeout() {
		const why = "the timeout at action %d stands, since seat %d alone signed what follows in the other file"
		o.overrule(theirIndex, fmt.Sprintf(why, timeout.Nonce, accused))
	}
}

func (o *observations) overrule(branch int, why string) {
	o.overruled = append(o.overruled, branch)
	o.whyOverruled = why
}

// remainingResult returns the result of the branches that were not overruled, if they agree.
func (o *observations) remainingResult(branches []Branch) *Finding {
	if len(o.overruled) == 0 {
		return nil
	}
	var finding *Finding
	for i, branch := range branches {
		if slices.Contains(o.overruled, i) {
			continue
		}
		if finding != nil && !aggregator.SameSeat(finding.Winner, branch.winner()) {
			return nil
		}
		finding = &Finding{Winner: branch.winner(), Reason: o.whyOverruled}
	}
	return finding
}
