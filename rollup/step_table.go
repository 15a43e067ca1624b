package rollup

import (
	"github.com/turnfold/turnfold/internal/arith"
)

// This file is how a step changes the table. Every step replaces one entry. It takes what the old entry counted
// for out of the totals, and puts in what the new one does. So the totals are always those of the entries, and a
// row cannot change without a match.

func (r *stepRun) changeTable(s arith.Scope) {
	c := r.change
	last := r.season.Counts.Matches

	// A new match takes the first place that has no entry, and the zeros there count for nothing. An amendment must be
	// of a match, or it would make a result out of those zeros.
	hasMatch := c.Place.Is(0).Not().And(c.Place.AtMost(last))
	s.When(c.Amends).Require(hasMatch, CodeBadRuling, "the match is not in the season")
	at := matchTree.open(s, r.records, r.season.Matches, arith.If(c.TakesMatch, last.Add(arith.Const(1)), c.Place))

	old := at.Item
	next := old
	arith.Set(s.When(c.TakesMatch), &next, r.newEntry())
	r.amend(s.When(c.Amends), &next)
	if r.seats == 1 {
		r.changeScore(s, old, &next)
	} else {
		r.changeTotals(s, old, next)
		r.changePair(s, old, next)
	}
	r.season.Matches = at.replace(s, next)
}

// newEntry returns the entry of the match that the step takes in. Its result follows from its last state alone.
func (r *stepRun) newEntry() entry {
	e := entry{Match: r.match.Match, Below: r.below, Counts: arith.Truth(true)}
	copy(e.Players[:r.seats], r.change.Players[:])
	if r.seats == 1 {
		e.Result = r.match.Scores[0]
		return e
	}
	merits := r.match.Merits
	e.Result = arith.If(merits[0].Equal(merits[1]), arith.Const(draw), merits[0].Less(merits[1]).Int())
	return e
}

// amend lets the operator change whether a match counts and with which result, but never its ID or its players.
func (r *stepRun) amend(s arith.Scope, e *entry) {
	c := r.change
	arith.Set(s, &e.Counts, c.Counts)
	rules := s.When(c.Counts)
	arith.Set(rules, &e.Result, c.Result)
	arith.Set(rules, &e.Ruled, arith.Truth(true))
	if r.seats > 1 {
		rules.Require(c.Result.AtMost(arith.Const(draw)), CodeBadRuling, "its result is neither a seat nor a draw")
	}
}

// openRow opens the row of an entry's seat, and returns it with the change of Played. A step that admits a player
// changes no entry, so its first seat opens the first free row in place of a player's, and fills that.
func (r *stepRun) openRow(s arith.Scope, seat int, old, next entry) (place[row, arith.Value], row) {
	c := r.change
	free := r.season.Counts.Players
	admits := c.Admits.And(arith.Truth(seat == 0))
	number := arith.If(admits, free, next.Players[seat])
	at := playerTree.open(s, r.records, r.season.Players, number)

	// A free row has the key (0, 0), under which a signature proves nothing. Every other row's key is in the season's
	// file, whose verifier checks that it has prime order.
	const reason = "one of its players is not on the roster"
	takes := s.When(c.TakesMatch)
	takes.Require(number.Less(free), CodeNotOnRoster, reason)
	requireSame(takes, at.Item.Key, r.match.Players[seat], CodeNotOnRoster, reason)

	admitted := newRow(c.Key, c.Name)
	admitted.Entrant = c.Entrant
	changed := arith.If(admits, admitted, at.Item)
	changed.Played = changed.Played.Sub(old.Counts.Int()).Add(next.Counts.Int())
	return at, changed
}

// changeTotals changes both players' rows, in a game for two.
func (r *stepRun) changeTotals(s arith.Scope, old, next entry) {
	for seat := range maxSeats {
		at, changed := r.openRow(s, seat, old, next)
		changed.Total = changed.Total.replace(old.tallyOf(seat), next.tallyOf(seat))
		r.season.Players = at.replace(s, changed)
	}
}

// changePair changes the tally that two players have against each other, and holds it to the limit.
func (r *stepRun) changePair(s arith.Scope, old, next entry) {
	first := next.Players[0]
	second := next.Players[1]
	s.When(r.change.TakesMatch).Require(first.Equal(second).Not(), CodeNotOnRoster, "one player has both seats")

	// A pair has one place, whoever has which seat, and no other pair shares it.
	bits := s.Bits(twicePairNumber(first.Max(second), first.Min(second)).Value(), 1+pairBits, "a pair's number")[1:]
	at := pairTree.open(s, r.records, r.season.Pairs, arith.FromBits(bits[pairGroupBits:]))
	group := at.Item
	pair := arith.Pick(group[:], arith.FromBits(bits[:pairGroupBits]))

	secondIsHigher := first.Less(second)
	ofHigher := func(e entry) tally { return arith.If(secondIsHigher, e.tallyOf(1), e.tallyOf(0)) }
	changed := pair.Get().replace(ofHigher(old), ofHigher(next))
	r.requireWithinLimit(s, changed.played(), CodePairLimit, "these two have had as many matches as count")
	pair.Set(s, changed)
	r.season.Pairs = at.replace(s, group)
}

// pairBits is the width of a pair's number.
const pairBits = 31

// twicePairNumber numbers the pairs of players from 0 with no gaps: (1, 0), (2, 0), (2, 1), (3, 0) and so on.
func twicePairNumber(high, low arith.Int) arith.Int {
	return high.Mul(high.Sub(arith.Const(1))).Add(low).Add(low)
}

// changeScore changes the player's row in a solo game, and gives a new entry its attempt. A void attempt stays spent.
func (r *stepRun) changeScore(s arith.Scope, old entry, next *entry) {
	c := r.change
	at, changed := r.openRow(s, 0, old, *next)
	arith.Set(s.When(c.TakesMatch), &next.Attempt, changed.Attempts)
	changed.Attempts = changed.Attempts.Add(c.TakesMatch.Int())
	r.requireWithinLimit(s, changed.Attempts, CodeAttemptLimit, "its player has had as many attempts as count")

	scores := scoreTree.of(known(s, at.index)).open(s, r.records, changed.Best, next.Attempt)
	score := scores.Item
	arith.Set(s.When(c.Admits.Not()), &score.Score, arith.If(next.Counts, next.Result, arith.Const(0)))
	changed.Best = scores.replace(s, score)
	r.season.Players = at.replace(s, changed)
}

// requireWithinLimit holds for an amendment too, so a void match cannot come back once another has taken its place.
func (r *stepRun) requireWithinLimit(s arith.Scope, count arith.Int, code arith.Code, reason string) {
	hasLimit := r.terms.Limit.Is(0).Not()
	s.When(hasLimit).Require(count.AtMost(r.terms.Limit), code, reason)
}
