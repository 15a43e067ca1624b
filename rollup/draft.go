package rollup

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A draft is a season with the steps of a round that is not yet proved. It writes nothing to the store.
type draft struct {
	season  *Season
	head    head
	records *records
	steps   []step
	// newMatches has the IDs of those that it has taken in, in order, since the store cannot find them yet.
	newMatches []string
}

func (s *Season) newDraft() *draft {
	return &draft{season: s, head: s.currentHead(), records: recordsIn(s.store)}
}

// witness returns that of a change to the draft, which still lacks a match or the operator's signature.
func (d *draft) witness(c change) witness {
	w := blankWitness(d.season.game)
	w.records = d.records.trial()
	w.season = d.head.State
	w.terms = d.season.terms
	w.change = c
	w.change.BeginsRound = arith.Truth(len(d.steps) == 0)
	return w
}

// run runs a step natively. It goes on past a violation, so even a step that is refused has a whole witness.
func (w witness) run() (made step, after state, violation *arith.Violation) {
	trace := arith.Run(func(s arith.Scope) { made.inputs, after = w.step(s) })
	made.advice = trace.Advice
	return made, after, trace.Violation
}

// apply adds a step to the draft, or else fails and changes nothing.
func (d *draft) apply(w witness) error {
	made, after, violation := w.run()
	switch {
	case d.records.err != nil:
		return d.records.err
	case w.records.err != nil:
		return w.records.err
	case violation != nil && violation.Code == arith.BadAction:
		return refuse(CodeSeasonFull, "it would take one of the season's counts past its limit")
	case violation != nil && violation.Code == codeNotInState:
		return fmt.Errorf("%w: %s", ErrDamaged, violation.Reason)
	case violation != nil:
		return refuse(string(violation.Code), "%s", violation.Reason)
	}
	if len(d.steps) == 0 {
		d.head.Earlier = d.head.Earlier.with(made.inputs.Before.Element())
	}
	d.records.keep(w.records)
	d.head.State = after
	d.steps = append(d.steps, made)
	return nil
}

// take adds the step that takes in a match, whose claim has been verified.
func (d *draft) take(claim aggregator.MatchClaim) error {
	if err := d.head.Terms.checkNames(d.season.game, claim); err != nil {
		return err
	}
	w, err := d.matchWitness(claim)
	if err != nil {
		return err
	}
	if err := d.apply(w); err != nil {
		return err
	}
	id := claim.Match.String()
	put(d.records, placePrefix+id, d.head.State.Counts.Matches.Known())
	i, _ := slices.BinarySearch(d.newMatches, id)
	d.newMatches = slices.Insert(d.newMatches, i, id)
	return nil
}

// checkNames refuses what a step could only report as a bad signature. It is for the message, and enforces nothing.
func (t Terms) checkNames(g *rules.Game, claim aggregator.MatchClaim) error {
	setup := claim.Setup
	if setup.Game != t.Game || setup.RulesVersion != t.RulesVersion {
		return refuse(CodeWrongGame, "it is of %s version %d, and the season is for %s version %d",
			setup.Game, setup.RulesVersion, t.Game, t.RulesVersion)
	}
	if setup.Context != t.Context {
		return refuse(CodeWrongContext, "its context is %.100q, not %q", setup.Context, t.Context)
	}
	for seat := range setup.Players {
		if claim.EntryOf(seat) == nil {
			return refuse(CodeNoEntry, "seat %d signed no entry, as a release without season proofs does not", seat)
		}
	}
	if g.RefereeRolls() && claim.EntryOf(g.Seats) == nil {
		return refuse(CodeNoEntry, "its referee signed no entry")
	}
	return nil
}

// matchWitness returns the best witness that there is for a match of the season's game. The step judges it.
func (d *draft) matchWitness(claim aggregator.MatchClaim) (witness, error) {
	g := d.season.game
	start, err := claim.Setup.Begin(game.Games{g})
	if err != nil {
		return witness{}, err
	}
	c := change{TakesMatch: arith.Truth(true), Above: arith.Const(d.placeAbove(claim.Match))}
	for seat, key := range claim.Players {
		c.Players[seat] = arith.Const(max(0, numberOfPlayer(d.records, key)))
	}
	c.Setup = arith.Const(max(0, slices.Index(d.season.starts, start.Start().Value())))
	w := d.witness(c)
	w.match = start.Finished(claim.Agreement, claim.To)
	return w, nil
}

// placeAbove returns the place of the entry with the least ID above this one. IDs sort as their hex does.
func (d *draft) placeAbove(match game.Digest) int {
	id := match.String()
	var above []string
	for stored := range scan[int](d.records, placePrefix, id) {
		above = append(above, stored)
		break
	}
	i, isNew := slices.BinarySearch(d.newMatches, id)
	if isNew {
		i++
	}
	if i < len(d.newMatches) {
		above = append(above, d.newMatches[i])
	}
	if len(above) == 0 {
		return 0 // The top entry is above every match.
	}
	return get(d.records, placePrefix+slices.Min(above), 0)
}

// admit adds the step that puts a player on the roster.
func (d *draft) admit(e Entrant) error {
	admitted, err := d.head.Terms.rowOf(e)
	if err != nil {
		return refuse(CodeBadPlayer, "%v", err)
	}
	if numberOfPlayer(d.records, e.Key) != absent {
		return refuse(CodeAlreadyIn, "%s is already on the roster", e.Key)
	}
	number := d.head.State.Counts.Players.Known()
	c := change{Admits: arith.Truth(true), Key: admitted.Key, Name: admitted.Name, Entrant: e}
	if err := d.order(c); err != nil {
		return err
	}
	put(d.records, numberPrefix+e.Key.String(), number)
	return nil
}

// amend adds the step that makes a match void, or rules on it.
func (d *draft) amend(a Amendment) error {
	place := placeOfMatch(d.records, a.Match)
	if place == absent {
		return refuse(CodeBadRuling, "it is not in the season")
	}
	stored := matchTree.item(d.records, place)
	result, err := d.resultOf(a, stored)
	if err != nil {
		return err
	}
	if stored.Counts.Known() != a.Void && result == stored.Result.Known() {
		return refuse(CodeAlreadyIn, "it already stands like that")
	}
	return d.order(change{
		Amends: arith.Truth(true),
		Place:  arith.Const(place),
		Counts: arith.Truth(!a.Void),
		Result: arith.Const(result),
	})
}

// resultOf returns the result that an amendment gives an entry.
func (d *draft) resultOf(a Amendment, e entry) (int, error) {
	isSolo := d.season.game.Seats == 1
	hasWinner := a.Winner != nil
	switch {
	case a.Void || (!hasWinner && !a.Draw && a.Score == nil):
		return e.Result.Known(), nil
	case isSolo != (a.Score != nil) || hasWinner && a.Draw || isSolo && (hasWinner || a.Draw):
		return 0, refuse(CodeBadRuling, "a ruling gives a solo match a score, and any other a winner or a draw")
	case isSolo && (*a.Score < 0 || *a.Score > maxScore):
		return 0, refuse(CodeBadRuling, "a score is from 0 to %d", maxScore)
	case isSolo:
		return *a.Score, nil
	case a.Draw:
		return draw, nil
	}
	winner := numberOfPlayer(d.records, *a.Winner)
	seat := slices.IndexFunc(e.Players[:], func(number arith.Int) bool { return number.Known() == winner })
	if seat < 0 {
		return 0, refuse(CodeBadRuling, "%s did not play in it", a.Winner)
	}
	return seat, nil
}

const maxScore = 1<<24 - 1

// order adds a step that the operator signs.
func (d *draft) order(c change) error {
	w, err := d.witness(c).signedBy(d.head.Operator)
	if err != nil {
		return err
	}
	return d.apply(w)
}

func (w witness) signedBy(operator action.Signer) (witness, error) {
	var message action.Message
	arith.Run(func(s arith.Scope) {
		message = action.Message{State: w.season.digest(s).Element(), History: w.change.order(s).Element()}
	})
	var err error
	w.order, err = operator.Sign(message)
	return w, err
}
