package lottery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "Anyone can buy tickets of six digits, each from 1 to 9. An operator and a witness then roll the " +
	"draw together, and the bank is shared out by how many digits each ticket has right. Nobody wins the match, " +
	"and no money moves. Tickets are bought from the command line."

// shownTickets is how many tickets the text and the picture have room for.
const shownTickets = 6

const undrawnWarning = "This ending is undrawn, so each ticket is refunded in full. " +
	"A drawn ending of the same round would beat it."

func describe(b *board) string {
	var text strings.Builder
	text.WriteString(describeRound(&b.Round))
	heading, numbers := b.highlights()
	if len(numbers) > 0 {
		fmt.Fprintf(&text, "%s:\n", heading)
	}
	for _, number := range numbers {
		t := b.ticket(number)
		fmt.Fprintf(&text, "  %4d  %.8s  %s\n", number, t.Owner.Known(), b.Round.describeTicket(t))
	}
	return text.String()
}

func describeRound(r *round) string {
	s := r.summary()
	text := r.headline() + ".\n"
	switch {
	case s.Stage == Undrawn:
		text += undrawnWarning + "\n"
	case s.Stage == Tallying:
		text += fmt.Sprintf("The tally has reached %d of them.\n", s.Tallied)
	case s.Stage == Settled && s.Total == 0:
		text += fmt.Sprintf("No ticket scored, so each is refunded in full. Buyers have claimed %d.\n", s.Paid)
	case s.Stage == Settled:
		text += fmt.Sprintf("The scores total %d, and the commission is %d. Buyers have claimed %d.\n",
			s.Total, *s.Commission, s.Paid)
	}
	return text
}

func (r *round) headline() string {
	sales := fmt.Sprintf("%s sold, for a bank of %d", count(r.Sold.Known(), "ticket"), r.Bank.Known())
	switch r.stage() {
	case Sales:
		return "Sales are open: " + sales
	case Undrawn:
		return "There was no draw: " + sales
	}
	return "The draw is " + spell(r.Draw) + ": " + sales
}

// describeTicket says as much of a ticket as is known at the round's stage.
func (r *round) describeTicket(t ticket) string {
	text := fmt.Sprintf("%s, quantity %d", spell(t.Digits), t.Quantity.Known())
	if r.IsDrawn.Known() {
		text += fmt.Sprintf(", %d right", r.rightIn(t).Known())
	}
	if r.hasPayouts() {
		text += fmt.Sprintf(", pays %d", r.payoutOf(t).Known())
	}
	if t.Claimed.Known() {
		text += ", claimed"
	}
	return text
}

// highlights returns the numbers of the latest tickets, or after a draw of the best.
func (b *board) highlights() (heading string, numbers []int) {
	sold := b.Round.Sold.Known()
	if !b.Round.IsDrawn.Known() {
		for number := sold; number > max(0, sold-shownTickets); number-- {
			numbers = append(numbers, number)
		}
		return "The latest tickets", numbers
	}
	scoreOf := map[int]int{}
	for number := 1; number <= sold; number++ {
		numbers = append(numbers, number)
		scoreOf[number] = b.Round.scoreOf(b.ticket(number)).Known()
	}
	slices.SortStableFunc(numbers, func(m, n int) int { return cmp.Compare(scoreOf[n], scoreOf[m]) })
	return "The best tickets", numbers[:min(sold, shownTickets)]
}

func narrate(e rules.Event, before, after *board) string {
	r := &after.Round
	switch e.Kind {
	case "buy":
		number := r.Sold.Known()
		return fmt.Sprintf("sells ticket %d to %.8s: %s", number, e.Author.Key, r.describeTicket(after.ticket(number)))
	case "draw":
		return "closes sales, and draws " + spell(r.Draw)
	case "tally":
		scored := r.Total.Sub(before.Round.Total).Known()
		return fmt.Sprintf("has the tickets up to %d tallied, which adds %d to the total", r.Tallied.Known(), scored)
	case "claim":
		return fmt.Sprintf("pays %d to %.8s for ticket %d", e.Reports["payout"], e.Author.Key, e.Params["ticket"])
	}
	return "closes the round"
}

func spell(digits [places]rules.Int) string {
	return strings.Trim(fmt.Sprint(knownDigits(digits)), "[]")
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
