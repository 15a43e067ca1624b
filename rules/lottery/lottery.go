// Package lottery is one round of a lottery, after ZkNoid's.
//
// An operator puts purchases in order, and rolls the draw with a witness. Anyone can buy,
// tally and claim, with no seat. Amounts are points. Hand [Game] to the engine. This file is
// the rule book; docs/lottery.md has the same rules in prose, and how to run a round.
package lottery

import "github.com/turnfold/turnfold/rules"

// Game is the Lottery.
var Game = rules.Define(definition())

func definition() rules.Definition[Options, board, View] {
	return rules.Definition[Options, board, View]{
		Outline: rules.Outline{
			Name: "lottery", Version: 1, Seats: 2, Unranked: true, PackSize: 30, About: about,
			Params: []rules.Param{
				{Name: "digits", Bits: 8, Length: places}, {Name: "quantity", Bits: 16}, {Name: "ticket", Bits: 16},
			},
			Kinds: []rules.Kind{
				{Name: "buy", Params: []string{"digits", "quantity"}, Open: true},
				{Name: "draw", Rolls: true, Rare: true},
				{Name: "tally", Unsigned: true},
				{Name: "claim", Params: []string{"ticket"}, Open: true},
				{Name: "close"},
			},
		},
		Setup: func(*Options, *rules.Start[board]) error { return nil },
		Step:  step, Forfeit: forfeit, View: view, Describe: describe, Narrate: narrate, Draw: picture,
		Excerpts: excerpts, Choices: choices, Bots: bots, Pins: pins,
	}
}

// Options are empty, as every round has the same rules.
type Options struct{}

// The rules that an action of the Lottery can break. One that comes before its time is
// [rules.WrongPhase].
const (
	BadDigit       rules.Code = "bad_digit"
	BadQuantity    rules.Code = "bad_quantity"
	Repeated       rules.Code = "repeated"
	SoldOut        rules.Code = "sold_out"
	SalesClosed    rules.Code = "sales_closed"
	NoSuchTicket   rules.Code = "no_such_ticket"
	NotYourTicket  rules.Code = "not_your_ticket"
	AlreadyClaimed rules.Code = "already_claimed"
)

// The seats. No turn ever ends, so the operator is always the one awaited.
const (
	operator = iota
	witness
)

const (
	places            = 6
	greatestDigit     = 9
	maxQuantity       = 100
	price             = 10
	commissionPercent = 3
	maxTickets        = 4096
	pageSize          = 4
	drawPoints        = 10_000
)

// scores are what one of a ticket's quantity scores, by how many of its digits are right.
var scores = rules.Consts(0, 90, 324, 2_187, 26_244, 590_490, 31_886_460)

type board struct {
	Pages     rules.Table[page] `rows:"1024" arity:"4"`
	Purchases rules.Once        `rows:"4096"`
	Round     round
}

// A page holds tickets in the order of their sale, and one action tallies it. A place that
// has no ticket yet has a quantity of 0, and so scores nothing.
type page [pageSize]ticket

type ticket struct {
	Owner    rules.Key
	Digits   [places]rules.Int `bits:"4"`
	Quantity rules.Int         `bits:"7"`
	Claimed  rules.Bool
}

type round struct {
	Sold, Tallied rules.Int         `bits:"13"` // tickets
	Bank, Paid    rules.Int         `bits:"22"`
	Total         rules.Int         `bits:"44"` // of the scores that have been tallied
	Draw          [places]rules.Int `bits:"4"`
	IsDrawn       rules.Bool
	EndedUndrawn  rules.Bool
}

func step(s rules.Step, b *board) {
	r := &b.Round
	buys := s.When(s.Is("buy"))
	tallies := s.When(s.Is("tally"))
	claims := s.When(s.Is("claim"))

	// A round is sales, the draw, the tally and then claims, in that order.
	s.When(s.Is("buy", "draw")).Require(r.IsDrawn.Not(), SalesClosed, "sales closed at the draw")
	s.When(s.Is("tally", "claim", "close")).Require(r.IsDrawn, rules.WrongPhase, "there has been no draw")
	isTallied := r.isTallied()
	tallies.Require(isTallied.Not(), rules.WrongPhase, "every ticket has been tallied")
	s.When(s.Is("claim", "close")).Require(isTallied, rules.WrongPhase, "some tickets have not been tallied")

	// A purchase is of the next ticket, a tally starts at the first that is left, and a claim
	// names its own. Tickets are numbered from 1, like the actions that buy them.
	buys.Require(r.Sold.Less(rules.Const(maxTickets)), SoldOut, "the round is sold out")
	claims.Require(isFromOneTo(s.Param("ticket"), r.Sold), NoSuchTicket, "there is no such ticket")
	index := r.Tallied
	rules.Set(buys, &index, r.Sold)
	rules.Set(claims, &index, s.Param("ticket").Sub(rules.Const(1)))

	pageIndex, place := index.DivMod(rules.Const(pageSize))
	b.Pages.Update(s.When(s.Is("buy", "tally", "claim")), pageIndex, func(p *page) {
		tally(tallies, r, p)
		cursor := rules.Pick(p[:], place)
		t := cursor.Get()
		claim(claims, r, &t)
		buy(buys, b, &t)
		cursor.Set(s, t)
	})

	draw(s.When(s.Is("draw")), r)
	s.When(s.Is("close")).EndBecause("the operator closed the round, with every ticket tallied")

	// A seat can go back and resign at an earlier position. Of two endings the one with the higher
	// scores stands, so each purchase and claim adds a point, and the draw more than all of them.
	points := rules.If(s.Is("draw"), rules.Const(drawPoints), s.Is("buy", "claim").Int())
	score := s.Score(rules.Const(operator)).Add(points)
	s.SetScore(rules.Const(operator), score)
	s.SetScore(rules.Const(witness), score)
}

func buy(s rules.Step, b *board, blank *ticket) {
	bought := ticket{Owner: s.Author(), Digits: [places]rules.Int(s.List("digits")), Quantity: s.Param("quantity")}
	for _, digit := range bought.Digits {
		s.Require(isFromOneTo(digit, rules.Const(greatestDigit)), BadDigit, "each digit must be from 1 to 9")
	}
	isAllowed := isFromOneTo(bought.Quantity, rules.Const(maxQuantity))
	s.Require(isAllowed, BadQuantity, "the quantity must be from 1 to 100")
	b.Purchases.Use(s, Repeated, "this purchase has been made already")

	r := &b.Round
	rules.Set(s, blank, bought)
	rules.Set(s, &r.Sold, r.Sold.Add(rules.Const(1)))
	rules.Set(s, &r.Bank, r.Bank.Add(bought.cost()))
}

func draw(s rules.Step, r *round) {
	for i := range r.Draw {
		rules.Set(s, &r.Draw[i], s.Random(rules.Const(greatestDigit)).Add(rules.Const(1)))
	}
	rules.Set(s, &r.IsDrawn, rules.Truth(true))
}

// tally has no parameter, so it can neither skip a page nor count one twice.
func tally(s rules.Step, r *round, p *page) {
	total := r.Total
	for _, t := range p {
		total = total.Add(r.scoreOf(t))
	}
	rules.Set(s, &r.Total, total)
	rules.Set(s, &r.Tallied, r.Tallied.Add(rules.Const(pageSize)).Min(r.Sold))
}

func claim(s rules.Step, r *round, t *ticket) {
	s.Require(t.Owner.Equal(s.Author()), NotYourTicket, "the ticket is another buyer's")
	s.Require(t.Claimed.Not(), AlreadyClaimed, "the ticket's payout has been claimed")
	payout := r.payoutOf(*t)
	s.Report("payout", payout)
	rules.Set(s, &t.Claimed, rules.Truth(true))
	rules.Set(s, &r.Paid, r.Paid.Add(payout))
}

// forfeit judges a resignation or a timeout, which is how a round ends undrawn.
func forfeit(s rules.Step, b *board) {
	r := &b.Round
	s.When(r.IsDrawn).Require(r.isTallied(), rules.WrongPhase, "nothing ends a drawn round before its tally")
	rules.Set(s, &r.EndedUndrawn, r.IsDrawn.Not())
}

func (r *round) isTallied() rules.Bool { return r.IsDrawn.And(r.Tallied.Equal(r.Sold)) }

// payoutOf holds once the round is tallied or has ended. An undrawn round has a total of 0.
func (r *round) payoutOf(t ticket) rules.Int {
	share := r.Bank.Sub(r.commission()).Mul(r.scoreOf(t)).Div(r.Total)
	return rules.If(r.Total.Is(0), t.cost(), share)
}

func (r *round) commission() rules.Int {
	return r.Bank.Mul(rules.Const(commissionPercent)).Div(rules.Const(100))
}

func (r *round) scoreOf(t ticket) rules.Int {
	return rules.Pick(scores, r.rightIn(t)).Get().Mul(t.Quantity)
}

// rightIn counts the digits of a ticket that are the draw's, in the same places.
func (r *round) rightIn(t ticket) rules.Int {
	var right rules.Int
	for i, digit := range t.Digits {
		right = right.Add(digit.Equal(r.Draw[i]).Int())
	}
	return right
}

func (t ticket) cost() rules.Int { return t.Quantity.Mul(rules.Const(price)) }

func isFromOneTo(n, greatest rules.Int) rules.Bool { return n.Is(0).Not().And(n.AtMost(greatest)) }
