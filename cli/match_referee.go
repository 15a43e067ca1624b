package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

// namedSeat returns --seat, or nil if it is absent.
func (c call) namedSeat() *int {
	if !c.IsSet("seat") {
		return nil
	}
	return new(c.Int("seat"))
}

func giveNotice(c call) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	file, err := readFile(c.Args().First(), readPassed)
	if err != nil {
		return err
	}
	give := func(d player.Desk, m *game.Match) (*player.Table, error) {
		return d.GiveNotice(m, c.namedSeat(), func(n *player.Notice) error { return out.write(n) })
	}
	table, err := c.atDesk(false, file.match, give)
	if err != nil {
		return err
	}
	if err := c.reportTable(table, "", true); err != nil {
		return err
	}
	terms, _ := player.NoticeTermsOf(file.match.Setup)
	step := fmt.Sprintf("Send it to seat %d", table.Demand.Seat)
	if terms.Place != "" {
		step = "Publish it at " + printable(terms.Place)
	}
	c.notice("Wrote the notice to %s. %s now, yourself, and never through another player.", out, step)
	return nil
}

func timeOutMatch(c call) error {
	return c.extendMatch(false, func(d player.Desk, file *game.Match) (*player.Table, error) {
		return d.Timeout(c.Context.Context, file, c.namedSeat())
	})
}

func describeNoticeTerms(setup game.Setup) string {
	// Beside an error these are the default terms, which the referee then applies too.
	terms, _ := player.NoticeTermsOf(setup)
	place := "sends to the player who is awaited"
	if terms.Place != "" {
		place = "publishes at " + printable(terms.Place)
	}
	return fmt.Sprintf("%s after a notice, which the referee %s", shortDuration(terms.Period), place)
}

// shortDuration gives 72h in place of 72h0m0s.
func shortDuration(d time.Duration) string {
	text := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}
