package lottery

import (
	"github.com/turnfold/turnfold/rules"
)

// A Stage is how far a round has come.
type Stage string

// The stages. A round goes from sales either to Undrawn, or by way of the tally to Settled.
const (
	Sales    Stage = "sales"
	Tallying Stage = "tallying"
	Settled  Stage = "settled"
	Undrawn  Stage = "undrawn"
)

// A View is a round as programs see it.
type View struct {
	Summary
	Tickets []Ticket `json:"tickets"`
}

// A Summary is all of a round but its tickets.
type Summary struct {
	Stage Stage `json:"stage"`
	// Draw is nil until there is one.
	Draw    *[places]int `json:"draw"`
	Bank    int          `json:"bank"`
	Sold    int          `json:"sold"`
	Tallied int          `json:"tallied"`
	// Total is of the scores that have been tallied.
	Total int `json:"total"`
	// Commission is nil until the payouts are known, and 0 if they are refunds.
	Commission *int `json:"commission"`
	// Paid is the sum of the payouts that have been claimed.
	Paid int `json:"paid"`
}

// A Ticket is one purchase.
type Ticket struct {
	// Number is from 1, and is also that of the action that bought it.
	Number   int             `json:"number"`
	Owner    rules.PublicKey `json:"owner"`
	Digits   [places]int     `json:"digits"`
	Quantity int             `json:"quantity"`
	// Payout is nil until the round has been tallied, or has ended undrawn.
	Payout  *int `json:"payout"`
	Claimed bool `json:"claimed"`
}

func view(b *board) View {
	v := View{Summary: b.Round.summary()}
	owners := map[rules.Key]rules.PublicKey{} // since a key is slow to decode
	for number := 1; number <= v.Sold; number++ {
		t := b.ticket(number)
		if _, isKnown := owners[t.Owner]; !isKnown {
			owners[t.Owner] = t.Owner.Known()
		}
		v.Tickets = append(v.Tickets, b.viewOfTicket(number, owners[t.Owner]))
	}
	return v
}

func (r *round) summary() Summary {
	s := Summary{
		Stage:   r.stage(),
		Bank:    r.Bank.Known(),
		Sold:    r.Sold.Known(),
		Tallied: r.Tallied.Known(),
		Total:   r.Total.Known(),
		Paid:    r.Paid.Known(),
	}
	if r.IsDrawn.Known() {
		s.Draw = new(knownDigits(r.Draw))
	}
	switch {
	case r.hasPayouts() && s.Total == 0:
		s.Commission = new(0)
	case r.hasPayouts():
		s.Commission = new(r.commission().Known())
	}
	return s
}

func (b *board) viewOfTicket(number int, owner rules.PublicKey) Ticket {
	t := b.ticket(number)
	v := Ticket{
		Number:   number,
		Owner:    owner,
		Digits:   knownDigits(t.Digits),
		Quantity: t.Quantity.Known(),
		Claimed:  t.Claimed.Known(),
	}
	if b.Round.hasPayouts() {
		v.Payout = new(b.Round.payoutOf(t).Known())
	}
	return v
}

func (r *round) stage() Stage {
	switch {
	case r.EndedUndrawn.Known():
		return Undrawn
	case r.isTallied().Known():
		return Settled
	case r.IsDrawn.Known():
		return Tallying
	}
	return Sales
}

func (r *round) hasPayouts() bool { return r.stage() == Settled || r.stage() == Undrawn }

// ticket returns the ticket with a number, from 1.
func (b *board) ticket(number int) ticket { return b.Pages.Row(pageOf(number))[(number-1)%pageSize] }

// pageOf is negative for a number below 1.
func pageOf(number int) int { return (number+pageSize-1)/pageSize - 1 }

func knownDigits(digits [places]rules.Int) [places]int {
	var known [places]int
	for i, digit := range digits {
		known[i] = digit.Known()
	}
	return known
}
