package competition

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/standings"
)

// A Finding is the result that some branches show.
type Finding struct {
	aggregator.Ranking
	Reason string
}

// Judge decides between the endings of one match by who signed what. It returns nil if a
// person must decide. The order of the branches makes no difference to the result.
//
// A proof shows that an ending is legal, not that it is the one that happened. A player can
// sign a second action at an earlier position, and a referee can sign a timeout there. A seat
// that signed two branches is last, and a solo player who did keeps the lowest of their scores. Failing that,
// each timeout is weighed against the other branches.
func Judge(branches []Branch) *Finding {
	found := observations{branches: branches, signedTwice: map[int]string{}}
	for i, ours := range branches {
		for j, theirs := range branches {
			if ours.ranking().Equal(theirs.ranking()) {
				continue
			}
			ourRest, theirRest := afterSharedSteps(ours, theirs)
			found.findDoubleSigner(ourRest, theirRest)
			found.weighTimeout(i, j, ourRest, theirRest)
		}
	}
	if len(found.signedTwice) > 1 {
		return nil
	}
	for seat, how := range found.signedTwice {
		return found.resultAgainst(seat, how)
	}
	return found.remainingResult()
}

// observations are what pairs of branches have shown.
type observations struct {
	branches []Branch
	// signedTwice says, for each seat that signed two branches, how it did.
	signedTwice map[int]string
	// overruled are the indexes of branches that give way to another.
	overruled []int
	// whyOverruled is the reason for the last of them.
	whyOverruled string
}

// findDoubleSigner looks at the first step in which our branch differs from theirs.
func (o *observations) findDoubleSigner(ours, theirs []step) {
	first := ours[0]
	if first.signers == nil || theirs[0].signers == nil {
		return // A step that no seat signed, such as a timeout, shows nothing against one.
	}
	blame := func(seat int, format string) {
		o.signedTwice[seat] = fmt.Sprintf(format, seat, first.Nonce)
	}
	switch {
	case first.isSameAttempt(theirs[0]):
		blame(first.signers[1], "seat %d countersigned action %d in two ways")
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
	signed := signers(theirs)
	answer := slices.Index(signed, accused)
	if answer < 0 {
		return
	}
	// A signature covers all that came before it, so an accuser who signed later had seen the answer.
	later := signed[answer:]
	accusers := gainers(o.branches[ourIndex], o.branches[theirIndex], accused)
	isUnaware := func(seat int) bool { return !slices.Contains(later, seat) }
	if len(accusers) > 0 && !slices.ContainsFunc(accusers, isUnaware) {
		const why = "the timeout at action %d falls, since %s signed a history that holds seat %d's answer"
		o.overrule(ourIndex, fmt.Sprintf(why, timeout.Nonce, o.nameParties(accusers), accused))
		return
	}
	if slices.ContainsFunc(later, func(seat int) bool { return seat != accused }) {
		return
	}
	// The accused was awaited if they had to act next, or had to countersign the next roll.
	// They could have signed everything from there on after the timeout.
	wasAwaited := answer == 0 || answer == 1 && theirs[0].rolls()
	if wasAwaited && !theirs[len(theirs)-1].isTimeout() {
		const why = "the timeout at action %d stands, since seat %d alone signed what follows in the other file"
		o.overrule(theirIndex, fmt.Sprintf(why, timeout.Nonce, accused))
	}
}

// soloReferee stands for the referee among the signers of a solo match.
const soloReferee = 1

// gainers returns the seats that do better in the branch with a timeout than in the other. In a solo match no seat
// can, and the referee is the only accuser.
func gainers(timedOut, other Branch, accused int) []int {
	if timedOut.isSolo() {
		return []int{soloReferee}
	}
	var seats []int
	for seat := range timedOut.Last.Players() {
		with := standings.PlacementPoints(timedOut.Last.Outcome(), seat)
		without := standings.PlacementPoints(other.Last.Outcome(), seat)
		if seat != accused && with > without {
			seats = append(seats, seat)
		}
	}
	return seats
}

func (o *observations) nameParties(seats []int) string {
	if o.branches[0].isSolo() {
		return "the referee"
	}
	var names []string
	for _, seat := range seats {
		names = append(names, fmt.Sprint("seat ", seat))
	}
	return english.WordSeries(names, "and")
}

func (o *observations) overrule(branch int, why string) {
	o.overruled = append(o.overruled, branch)
	o.whyOverruled = why
}

// remainingResult returns the result of the branches that were not overruled, if they agree.
func (o *observations) remainingResult() *Finding {
	if len(o.overruled) == 0 {
		return nil
	}
	var remaining []aggregator.Ranking
	for i, branch := range o.branches {
		if !slices.Contains(o.overruled, i) {
			remaining = append(remaining, branch.ranking())
		}
	}
	return agreedFinding(remaining, o.whyOverruled)
}

// resultAgainst puts last the one seat that signed two branches. The others keep their order, if the branches agree
// on it. Otherwise the cheat could choose that order, so a person must decide.
func (o *observations) resultAgainst(cheat int, how string) *Finding {
	if o.branches[0].isSolo() {
		return o.lowestScore(cheat, how)
	}
	var rankings []aggregator.Ranking
	for _, branch := range o.branches {
		order := slices.Clone(branch.Last.Outcome().Places)
		order[cheat] = len(order) + 1
		rankings = append(rankings, aggregator.RankingBy(order))
	}
	return agreedFinding(rankings, how)
}

func (o *observations) lowestScore(cheat int, how string) *Finding {
	if cheat == soloReferee {
		return nil
	}
	lowest := slices.MinFunc(o.branches, func(a, b Branch) int {
		return slices.Compare(a.ranking().Scores, b.ranking().Scores)
	})
	return &Finding{Ranking: lowest.ranking(), Reason: how}
}

// agreedFinding returns nil unless there are rankings, and they are all the same.
func agreedFinding(rankings []aggregator.Ranking, reason string) *Finding {
	rankings = slices.CompactFunc(rankings, aggregator.Ranking.Equal)
	if len(rankings) != 1 {
		return nil
	}
	return &Finding{Ranking: rankings[0], Reason: reason}
}
