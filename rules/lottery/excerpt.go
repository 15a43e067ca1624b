package lottery

import (
	"fmt"

	"github.com/turnfold/turnfold/rules"
)

// An Excerpt is what a buyer learns of their own ticket, without the match file.
type Excerpt struct {
	Summary
	Ticket Ticket `json:"ticket"`
	// Warning is given for an undrawn ending, which a drawn one would beat.
	Warning string `json:"warning,omitzero"`
}

var excerpts = rules.Excerpts[board, page, Excerpt]{
	Table:    func(b *board) *rules.Table[page] { return &b.Pages },
	Row:      pageOf,
	View:     viewOfExcerpt,
	Describe: describeExcerpt,
	Owner:    func(b *board, number int) rules.Key { return b.ticket(number).Owner },
}

func viewOfExcerpt(b *board, number int) (Excerpt, error) {
	e := Excerpt{Summary: b.Round.summary()}
	if number > e.Sold {
		return Excerpt{}, fmt.Errorf("the round has %s, and so no ticket %d", count(e.Sold, "ticket"), number)
	}
	e.Ticket = b.viewOfTicket(number, b.ticket(number).Owner.Known())
	if e.Stage == Undrawn {
		e.Warning = undrawnWarning
	}
	return e, nil
}

func describeExcerpt(b *board, number int) string {
	own := fmt.Sprintf("Ticket %d is %s.\n", number, b.Round.describeTicket(b.ticket(number)))
	return own + describeRound(&b.Round)
}
