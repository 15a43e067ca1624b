package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

func (p *program) matchFind() *urfave.Command {
	return p.command(command{
		name:    "find",
		summary: "wait in a competition's queue, and start a live match once you are paired",
		example: "match find --to https://league.example --competition spring --as red -o match.json",
		flags: withAs(
			serverFlag(),
			competitionFlag(),
			outputFlag("keep the match in `FILE`"),
			botFlag(),
			&urfave.BoolFlag{Name: "invite", Usage: "print a private link, and wait only for those who follow it"},
			&urfave.StringFlag{Name: "invitation", Usage: "accept the invitation `CODE`, or give its link to --to"},
		),
		proves: true,
		run:    remote(findMatch),
	})
}

func competitionFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "competition", Usage: "play in the competition `ID`"}
}

func botFlag() urfave.Flag {
	return &urfave.BoolFlag{Name: "bot", Usage: "let the game's bot play for you, to the end"}
}

// A competitor is a player who has the terms and the keys of a server's competition.
type competitor struct {
	call
	me     player.Player
	api    *client.Client
	target competition.Competition
}

// compete fetches all that a match will need, so that no clock runs meanwhile.
func (c call) compete(api *client.Client, id string) (*competitor, error) {
	if id == "" {
		return nil, usage("%s needs --competition ID", c.Command.Name)
	}
	me, set, err := c.openPlayer(mustExist)
	if err != nil {
		return nil, err
	}
	target, err := api.Competition(c.Context.Context, id)
	if err != nil {
		return nil, err
	}
	if _, err := c.useCompetitionKeys(&me, api, target, set); err != nil {
		return nil, err
	}
	api.OnAway = c.noticeAway
	return &competitor{call: c, me: me, api: api, target: target}, nil
}

// sitAt takes the player's seat at a table, and returns once its match has begun or is cancelled.
func (c *competitor) sitAt(relay player.Relay, out output) (*liveMatch, error) {
	accept := func(offered wire.Offer) error { return offer.Check(c.target, c.games, offered) }
	conn, err := connect(c.Context.Context, c.me, c.api, relay, accept)
	if err != nil {
		return nil, err
	}
	var seats []string
	isSeated := false
	for seat, occupant := range conn.Table().Offer.Seats {
		seats = append(seats, fmt.Sprintf("seat %d is %q", seat, occupant.Name))
		isSeated = isSeated || occupant.Key == c.me.Signer.Public()
	}
	if !isSeated {
		return nil, fmt.Errorf("%w: no seat at that table is kept for you", player.ErrNoSeat)
	}
	c.notice("At this table %s.", strings.Join(seats, ", "))

	// The file is written only from here on, so a table that is cancelled leaves none behind.
	err = conn.followUntil(c.Context.Context, func(*player.View) (bool, error) {
		table := conn.Table()
		return table.HasBegun() || conn.Blocked() != nil, nil
	})
	return &liveMatch{connection: conn, call: c.call, out: out}, err
}

// start writes the file of a match that has begun, and with --bot plays it.
func (m *liveMatch) start() error {
	var err error
	if m.call.Bool("bot") {
		err = m.playAsBot()
	} else {
		err = m.followUntil(isSettled)
	}
	if err != nil {
		return err
	}
	return m.report(briefly)
}

func findMatch(c call, api *client.Client) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	linkedID, linkedInvitation := parseLink(c.String("to"))
	invitation := cmp.Or(c.String("invitation"), linkedInvitation)
	if _, code := parseLink(invitation); code != "" {
		invitation = code
	}
	if c.Bool("invite") && invitation != "" {
		return usage("--invite makes a new invitation, so it does not go with one that you were given")
	}
	me, err := c.compete(api, cmp.Or(c.String("competition"), linkedID))
	if err != nil {
		return err
	}
	if c.Bool("invite") {
		invitation = wire.NewInvitation()
		c.notice("Send this link, which opens in a browser and works as --to:\n  %s/competitions/%s/play?invitation=%s",
			api.URL(), url.PathEscape(me.target.ID), invitation)
	}
	for {
		m, err := me.pair(invitation, out)
		if err != nil {
			return err
		}
		table := m.Table()
		if table.HasBegun() {
			return m.start()
		}
		if table.Closing == nil {
			return m.Blocked() // Another device took the seat, and has the seed.
		}
		if late := table.Closing.Late; late == nil || *late == m.View().Seat {
			message := "the server has cancelled the match: " + table.Closing.Reason
			return &failure{Code: httpapi.CodeTableClosed, Message: message, status: statusRefused}
		}
		c.notice("Another player did not take their seat, so you are back in the queue.")
	}
}

// pair waits in the queue, and then sits at the table. An interrupt leaves the queue first, so
// that nobody is paired with a player who has gone.
func (c *competitor) pair(invitation string, out output) (*liveMatch, error) {
	ctx, stop := signal.NotifyContext(c.Context.Context, os.Interrupt, syscall.SIGTERM)
	announce := sync.OnceFunc(func() { c.notice("Waiting in the queue of %s.", printable(c.target.ID)) })
	ticket, err := c.api.Find(ctx, c.target, invitation, c.me.Signer, func(wire.Ticket) { announce() })
	wasInterrupted := ctx.Err() != nil
	stop()
	if wasInterrupted {
		return nil, &failure{Code: "interrupted", Message: "you have left the queue", status: statusMachine}
	}
	if httpapi.HasCode(err, competition.CodeNotOnRoster) && c.target.Signup == competition.SignupOpen {
		return nil, fmt.Errorf(`%w; sign up with "competition join"`, err)
	}
	if err != nil {
		return nil, err
	}
	relay := player.Relay{Server: c.api.URL(), Competition: c.target.ID, Table: *ticket.Table, Pass: ticket.Pass}
	return c.sitAt(relay, out)
}

// parseLink returns the competition and the invitation that a page's address names, if any.
func parseLink(address string) (id, invitation string) {
	link, err := url.Parse(address)
	if err != nil {
		return "", ""
	}
	_, page, _ := strings.Cut(link.Path, "/competitions/")
	id, _, _ = strings.Cut(page, "/")
	return id, link.Query().Get("invitation")
}
