package lottery

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/rules"
)

func TestEachStageIsToldAndDrawn(t *testing.T) {
	t.Parallel()
	const tickets = shownTickets + 1
	h, played := simulate(t, 2, Actions(tickets))
	v := viewAt(t, h.Position)
	best := slices.MaxFunc(v.Tickets, func(a, b Ticket) int { return *a.Payout - *b.Payout })
	for _, c := range []struct {
		action                    int
		narration, text, labelled string
	}{
		{1, "sells ticket 1 to", "Sales are open: 1 ticket sold", "No. 1"},
		{tickets + 1, "closes sales", "The tally has reached 0", "The best tickets"},
		{tickets + 2, "tickets up to 4 tallied", "The tally has reached 4", "The best tickets"},
		{tickets + 4, "for ticket", fmt.Sprint("The scores total ", v.Total), fmt.Sprint("pays ", *best.Payout)},
	} {
		step := played[c.action-1]
		isWanted := func(label rules.Label) bool { return label.Text == c.labelled }
		if !strings.Contains(step.Narrate(), c.narration) || !strings.Contains(step.After.Describe(), c.text) {
			t.Errorf("action %d %s, and leaves:\n%s", c.action, step.Narrate(), step.After.Describe())
		}
		if labels := step.After.Draw().Labels; !slices.ContainsFunc(labels, isWanted) {
			t.Errorf("after action %d, the labels are %v", c.action, labels)
		}
	}

	for _, p := range []*rules.Picture{played[0].Before.Draw(), h.Position.Draw()} {
		for _, ball := range p.Marks {
			if ball.X+ball.Radius > p.Width || ball.Y+ball.Radius > p.Height {
				t.Errorf("%+v is off the picture", ball)
			}
		}
	}
}
