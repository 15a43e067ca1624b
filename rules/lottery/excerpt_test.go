package lottery

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
)

// shownBy takes a ticket's excerpt, passes it through its file, and checks it.
func shownBy(t *testing.T, p *game.Position, number int) (Excerpt, game.Item) {
	t.Helper()
	made, err := p.Excerpt(number)
	check(t, err)
	file, err := made.Marshal()
	check(t, err)
	if len(file) > 2500 {
		t.Errorf("the excerpt has %d bytes", len(file))
	}
	read, err := game.ReadExcerpt(bytes.NewReader(file))
	check(t, err)
	item, err := read.Check(p.Game(), p.State())
	check(t, err)
	var shown Excerpt
	check(t, json.Unmarshal(item.View, &shown))
	return shown, item
}

func TestExcerptsShowWhatTheWholeBoardDoes(t *testing.T) {
	t.Parallel()
	h, _ := simulate(t, 3, Actions(18)-1)
	whole := viewAt(t, h.Position)
	for _, ticket := range whole.Tickets {
		shown, item := shownBy(t, h.Position, ticket.Number)
		if want := (Excerpt{Summary: whole.Summary, Ticket: ticket}); !reflect.DeepEqual(shown, want) {
			t.Errorf("got %+v, want %+v", shown, want)
		}
		if item.Owner != ticket.Owner || strings.Contains(item.Text, "undrawn") {
			t.Errorf("ticket %d is %s's: %s", ticket.Number, item.Owner, item.Text)
		}
	}
	for _, number := range []int{-4, 0, 19, maxTickets + 1} {
		if _, err := h.Position.Excerpt(number); !errors.Is(err, game.ErrNoItem) {
			t.Errorf("ticket %d: got %v", number, err)
		}
	}

	// The last page has a place for ticket 19, which was never sold.
	unsold, err := h.Position.Excerpt(18)
	check(t, err)
	unsold.Item = 19
	if _, err := unsold.Check(Game, h.Position.State()); !errors.Is(err, game.ErrNoItem) {
		t.Errorf("got %v", err)
	}
}

func TestAnUndrawnExcerptSaysSo(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	r.play(anyPurchase("ada"), forfeits[0])
	shown, item := shownBy(t, r.Position, 1)
	if *shown.Ticket.Payout != price || shown.Warning == "" || !strings.Contains(item.Text, "A drawn ending") {
		t.Errorf("got %+v, and the text %s", shown, item.Text)
	}
}
