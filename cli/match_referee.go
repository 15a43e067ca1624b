package cli

import (
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

func lateSeatFlag() urfave.Flag {
	return numberFlag("seat", "refuse unless `SEAT` is the one that is awaited")
}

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
	path := c.Args().First()
	file, err := readFile(path, readPassed)
	if err != nil {
		return err
	}
	referee, _, err := c.openPlayer(mustExist)
	if err != nil {
		return err
	}
	publish := func(n *player.Notice) error { return out.write(n) }
	view, err := referee.GiveNotice(c.Context.Context, file.match, c.namedSeat(), publish)
	if err != nil {
		return about(path, err)
	}
	if err := c.reportStatus(view, withTerms); err != nil {
		return err
	}
	delivery := fmt.Sprintf("Send it to seat %d", view.Demand.Seat)
	if place := view.NoticeTerms().Place; place != "" {
		delivery = "Publish it at " + printable(place)
	}
	c.notice("Wrote the notice to %s. %s now, yourself, and never through another player.", out, delivery)
	return nil
}

func timeOutMatch(c call) error {
	view, err := c.extendMatch(mustExist, func(referee player.Player, m *game.Match) (*player.View, error) {
		return referee.Timeout(c.Context.Context, m, c.namedSeat())
	})
	if err != nil {
		return err
	}
	return c.reportStatus(view, briefly)
}
