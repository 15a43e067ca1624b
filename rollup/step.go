package rollup

import (
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// This file is the statement that a step proves, for the public digests Before, After, First and Last. A season's
// state hashes to Before. One change, of one of three kinds, leads from it to the state that hashes to After.
//
//   - It takes in an eligible match whose states hash to First and Last.
//   - It amends a match that the season has: the operator makes it void, or says what its result is.
//   - It admits a player, on the operator's word.
//
// The prover chooses everything in a witness, so the terms and each item of a tree must hash to the state. A step
// does not show that legal actions lead from First to Last, nor that the season ever reached Before. The season
// circuit shows both.

// A change is what one step does. Each kind reads only its own fields.
type change struct {
	TakesMatch, Amends, Admits arith.Bool
	// BeginsRound adds the state before the step to the chain of earlier states.
	BeginsRound arith.Bool

	// These say where a new match's players and setup are, and the entry with the next higher ID.
	Players [maxSeats]arith.Int `bits:"16"`
	Setup   arith.Int           `bits:"6"`
	Above   arith.Int           `bits:"24"`

	// An amendment says of the entry at Place whether it counts, and if so with which result.
	Place  arith.Int `bits:"24"`
	Counts arith.Bool
	Result arith.Int `bits:"24"`

	// These are a new player's.
	Key     gadget.Point
	Name    arith.Value
	Entrant Entrant `bits:"-"`
}

// order returns what the operator signs in the place of a history.
func (c change) order(s arith.Scope) arith.Value { return hashOf(s, orderTag, c) }

// A witness is what a prover knows of one step. When compiling, it gives only the shapes.
type witness struct {
	game    *rules.Game
	records *records
	season  state
	terms   fixedTerms
	change  change
	match   game.Finished    // if the step takes one in
	order   action.Signature // the operator's, if it does not
}

// stepInputs are the public inputs of a step.
type stepInputs struct{ Before, After, First, Last arith.Value }

// A stepRun is a step in progress.
type stepRun struct {
	seats   int
	records *records
	terms   fixedTerms
	change  change
	match   game.Result
	// below is the next lower ID than that of a new match.
	below arith.Value
	// season is the state so far.
	season state
}

// step is the whole statement. It runs natively to keep a season, and compiles to the circuit.
func (w witness) step(s arith.Scope) (stepInputs, state) {
	r := &stepRun{
		seats:   w.game.Seats,
		records: w.records,
		season:  arith.Open(s, "season", w.season),
		terms:   arith.Open(s, "terms", w.terms),
		change:  arith.Open(s, "change", w.change),
	}
	c := r.change
	before := r.season.digest(s)
	s.RequireEqual(hashOf(s, termsTag, r.terms), r.season.Terms, codeNotInState, "the terms are not this season's")
	s.Require(arith.Count(c.TakesMatch, c.Amends, c.Admits).Is(1), arith.BadAction, "a step makes one change")

	// The signature covers the state, so it serves once, and only in this season.
	byOperator := s.When(c.TakesMatch.Not())
	order := gadget.OpenSignature(byOperator, "operator's signature", w.order)
	order.Require(byOperator, r.terms.Operator, before, c.order(s))

	r.match = w.match.Open(s.When(c.TakesMatch), r.terms.Context, r.terms.Operator)
	r.requireEligible(s.When(c.TakesMatch))
	r.linkMatch(s)
	r.changeTable(s) // step_table.go
	r.count(s, before)

	// The season circuit asks for a span wherever First is not 0.
	var none arith.Value
	return stepInputs{
		Before: before,
		After:  r.season.digest(s),
		First:  arith.If(c.TakesMatch, r.match.First, none),
		Last:   arith.If(c.TakesMatch, r.match.Last, none),
	}, r.season
}

// requireEligible holds a match to the terms. Its context has been checked with its entries, and its players are
// checked with their rows.
func (r *stepRun) requireEligible(s arith.Scope) {
	requireSame(s, r.match.Referee, r.terms.Referee, CodeWrongReferee, "its referee is not the season's")

	// The zeros that fill the tree match nothing, since Start is the output of a hash.
	setup := setupTree.open(s, r.records, r.terms.Setups, r.change.Setup)
	s.RequireEqual(r.match.Start, setup.Item, CodeCustomSetup, "its setup is not one that the season pins")
}

// linkMatch requires that a new match is not in the season, and has the entry above it name it.
//
// Each entry names the next lower ID, so none lies strictly between an entry's ID and the one that it names. A
// place that has no entry holds two zeros, and nothing lies between those.
func (r *stepRun) linkMatch(s arith.Scope) {
	takes := s.When(r.change.TakesMatch)
	above := matchTree.open(s, r.records, r.season.Matches, r.change.Above)
	id := numberOf(r.match.Match)
	isBetween := numberOf(above.Item.Below).less(id).And(id.less(numberOf(above.Item.Match)))
	takes.Require(isBetween, CodeAlreadyIn, "it is already in the season")

	r.below = above.Item.Below
	linked := above.Item
	arith.Set(takes, &linked.Below, r.match.Match)
	r.season.Matches = above.replace(s, linked)
}

// count adds the step to the season's counts, so that no void, ruling or new player is hidden from a verifier.
func (r *stepRun) count(s arith.Scope, before arith.Value) {
	c := r.change
	n := &r.season.Counts
	n.Matches = n.Matches.Add(c.TakesMatch.Int())
	n.Voids = n.Voids.Add(c.Amends.And(c.Counts.Not()).Int())
	n.Rulings = n.Rulings.Add(c.Amends.And(c.Counts).Int())
	n.Players = n.Players.Add(c.Admits.Int())
	n.Admitted = n.Admitted.Add(c.Admits.Int())
	n.Rounds = n.Rounds.Add(c.BeginsRound.Int())
	arith.Set(s.When(c.BeginsRound), &r.season.Earlier, earlierTag.Hash(r.season.Earlier, before))
}

// A number is a field element as an integer, in digits that are short enough to compare, the lowest first.
type number []arith.Int

const digitBits = 60

// numberOf has only one answer for each element, or else a match could pass for a new one as its ID plus the modulus.
func numberOf(v arith.Value) number {
	var n number
	for bits := range slices.Chunk(arith.CanonicalBits(v), digitBits) {
		n = append(n, arith.FromBits(bits))
	}
	return n
}

func (n number) less(m number) arith.Bool {
	isLess := arith.Truth(false)
	for i := range n {
		isLess = arith.If(n[i].Equal(m[i]), isLess, n[i].Less(m[i]))
	}
	return isLess
}
