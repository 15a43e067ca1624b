package cli

import (
	"cmp"
	crand "crypto/rand"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/filejournal"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
)

// This file is "match act" and "match show" for a match that is played through a server. The
// home's journal says where that is, so the match's file stays one that any command can read.

func waitFlag() urfave.Flag {
	return &urfave.BoolFlag{Name: "wait", Usage: "in a live match, first wait until you can choose, or it is over"}
}

// movedServerFlag does not read the environment, which may name another server for other commands.
func movedServerFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "to", Usage: "reach a live match's server at this `URL`, if it has moved"}
}

// relayOf returns where the player of --as plays a match live, or with no --as any player of the
// home. It returns nil for a match that is played by file.
func (c call) relayOf(m *game.Match, rule asRule) (*player.Relay, error) {
	signer, err := c.signerAs(rule)
	if err != nil {
		return nil, err
	}
	signers := []action.Signer{signer}
	if signer == nil {
		// A spectator goes on without the players that it cannot read.
		identities, _ := c.identities().List()
		for _, identity := range identities {
			signers = append(signers, &identity.Key)
		}
	}
	for _, signer := range signers {
		someone := player.Player{Signer: signer, Journal: filejournal.InHome(c.home())}
		relay, err := someone.RelayOf(c.Context.Context, m.Setup.Nonce)
		if relay != nil || err != nil {
			return relay, err
		}
	}
	if c.Bool("wait") || c.IsSet("to") {
		return nil, usage(`--wait and --to are for a live match of this home's, from "match find" or "match take-over"`)
	}
	return nil, nil
}

// A liveMatch is a connection whose match is kept in a file.
type liveMatch struct {
	*connection
	call call
	out  output
}

// reconnect takes up a live match that the home has recorded.
func (c call) reconnect(m *game.Match, relay player.Relay, out output, rule asRule) (*liveMatch, error) {
	ctx := c.Context.Context
	me, set, err := c.openPlayer(rule)
	if err != nil {
		return nil, err
	}
	api, err := client.New(cmp.Or(c.String("to"), relay.Server))
	if err != nil {
		return nil, usage("--to: %v", err)
	}
	api.OnAway = c.noticeAway
	g, err := c.games.Find(m.Setup.Game, m.Setup.RulesVersion)
	if err != nil {
		return nil, err
	}
	// A competition can be large, and most commands need nothing of it.
	terms := sync.OnceValues(func() (competition.Competition, error) { return api.Competition(ctx, relay.Competition) })
	hasMoved := api.URL() != relay.Server
	if hasMoved || g.HasSecrets() {
		target, err := terms()
		if err != nil {
			return nil, err
		}
		if _, err := c.useCompetitionKeys(&me, api, target, set); err != nil {
			return nil, err
		}
		if hasMoved {
			// The old pass is not shown to another address.
			relay, err = c.signIn(me, api, target, relay.Table)
			if err != nil {
				return nil, err
			}
		}
	}
	conn, err := connect(ctx, me, api, relay, func(offered wire.Offer) error {
		target, err := terms()
		if err != nil {
			return err
		}
		return offer.Check(target, c.games, offered)
	})
	if err != nil {
		return nil, err
	}
	return &liveMatch{connection: conn, call: c, out: out}, nil
}

func (c call) noticeAway(cause error) {
	c.notice("The server is not answering (%s). Still trying; it is safe to stop.", printable(cause.Error()))
}

// signIn returns a table of a competition with the player's pass, or for a spectator with none.
func (c call) signIn(
	me player.Player, api *client.Client, target competition.Competition, table wire.TableID,
) (player.Relay, error) {
	relay := player.Relay{Server: api.URL(), Competition: target.ID, Table: table}
	if me.Signer == nil {
		return relay, nil
	}
	admission, err := api.SignIn(c.Context.Context, target, me.Signer)
	relay.Pass = admission.Pass
	return relay, err
}

func (c call) showLive(file *game.Match, relay player.Relay) error {
	m, err := c.reconnect(file, relay, output(c.Args().First()), mayBeAbsent)
	if err != nil {
		return err
	}
	if err := m.catchUp(); err != nil {
		return err
	}
	if blocked := m.Blocked(); blocked != nil {
		c.notice("This home cannot give what you owe: %s.", classify(blocked).Message)
	}
	return m.report(inFull)
}

func (c call) actLive(file *game.Match, relay player.Relay, typed *game.Typed) error {
	out, err := c.nextCopyOutput(file)
	if err != nil {
		return err
	}
	m, err := c.reconnect(file, relay, out, mustExist)
	if err != nil {
		return err
	}
	if err := m.carryOut(typed); err != nil {
		return err
	}
	return m.report(briefly)
}

// carryOut gives what the player owes, and then makes the action, if that is not nil.
func (m *liveMatch) carryOut(typed *game.Typed) error {
	if typed != nil && m.IsRepeat(*typed) {
		m.call.notice("You signed this action in a command that did not finish, so it is not signed again.")
		return m.awaitPublished(*typed)
	}
	if err := m.catchUp(); err != nil {
		return err
	}
	if typed == nil {
		return m.Blocked()
	}
	if err := m.ActOnce(m.call.Context.Context, *typed); err != nil {
		return err
	}
	m.noteRecent()
	return m.awaitPublished(*typed)
}

// catchUp sends whatever the player owes, and with --wait goes on until they have a choice to make.
func (m *liveMatch) catchUp() error {
	if !m.call.Bool("wait") {
		return m.followUntil(isSettled)
	}
	return m.followUntil(func(view *player.View) (bool, error) {
		return view.Awaited() == nil || view.NeedsDecision(), m.Blocked()
	})
}

// isSettled waits only for the referee of a solo game, since that is the server, which answers at once.
func isSettled(view *player.View) (bool, error) {
	wait := view.Awaited()
	return wait == nil || !wait.Referee, nil
}

// awaitPublished returns once the server has published the action that the player has signed.
func (m *liveMatch) awaitPublished(typed game.Typed) error {
	signed := m.View().Match
	if err := m.followUntil(isSettled); err != nil {
		return err
	}
	// A resignation that loses a race is signed again, so it has ended the match all the same.
	if typed.Kind != action.Resign && !player.Extends(m.View().Match, signed) {
		const message = `another action reached the server first, and yours was dropped; see "match show"`
		return &failure{Code: string(rules.WrongTurn), Message: message, status: statusRefused}
	}
	return nil
}

// playAsBot lets the game's bot make every choice until the match is over.
func (m *liveMatch) playAsBot() error {
	random := rand.New(rand.NewChaCha8(randomSeed()))
	return m.followUntil(func(view *player.View) (bool, error) {
		if view.Awaited() == nil || !view.NeedsDecision() {
			return view.Awaited() == nil, m.Blocked()
		}
		typed, err := view.BotAction(random)
		if err != nil {
			return false, err
		}
		return false, m.act(m.call.Context.Context, typed)
	})
}

// randomSeed cannot be guessed, and so nor can the secrets that a bot hides.
func randomSeed() (seed [32]byte) {
	crand.Read(seed[:])
	return seed
}

// followUntil writes the file before anything is sent, and again afterwards, whatever has happened.
func (m *liveMatch) followUntil(isEnough func(*player.View) (bool, error)) error {
	if err := m.save(); err != nil {
		return err
	}
	err := m.connection.followUntil(m.call.Context.Context, isEnough)
	return cmp.Or(err, m.save())
}

// save leaves alone a copy that has signatures which the home lacks, since "match resume" will need that.
// Standard output gets the match only once, from [liveMatch.report].
func (m *liveMatch) save() error {
	view := m.View()
	if view == nil || m.out == atomicfile.Stdout || (view.Awaited() != nil && holdsMoreOf(m.out, view.Match)) {
		return nil
	}
	return m.out.write(view.Match)
}

func (m *liveMatch) report(detail matchDetail) error {
	view := *m.View()
	view.Recent = m.recent
	if m.out == atomicfile.Stdout {
		if err := m.out.write(view.Match); err != nil {
			return err
		}
	}
	table := m.Table()
	status := &liveStatus{
		Server:      m.relay.Server,
		Competition: m.relay.Competition,
		Table:       m.relay.Table,
		Stage:       m.latest.Stage,
		Clock:       m.latest.Clock,
	}
	for _, occupant := range table.Offer.Seats {
		status.Names = append(status.Names, occupant.Name)
	}
	if table.Closing != nil {
		status.Stage = table.Closing.Stage
		status.Reason = table.Closing.Reason
	}
	if err := m.call.reportLiveStatus(&view, detail, status); err != nil {
		return err
	}
	return m.Acknowledge(m.call.Context.Context)
}

// A liveStatus is what a server says of a match. None of it can be checked.
type liveStatus struct {
	Server      string       `json:"server"`
	Competition string       `json:"competition"`
	Table       wire.TableID `json:"table"`
	Names       []string     `json:"names"`
	Stage       wire.Stage   `json:"stage"`
	Clock       *wire.Clock  `json:"clock,omitzero"`
	// Reason says why the match was cancelled, or does not count.
	Reason string `json:"reason,omitzero"`
}

func (s *liveStatus) describe(w io.Writer) {
	switch s.Stage {
	case wire.Proving:
		fmt.Fprintln(w, "The server is proving it, and will then count it.")
	case wire.Counted:
		fmt.Fprintf(w, "It counts in %s.\n", printable(s.Competition))
	case wire.Uncounted:
		fmt.Fprintf(w, "It does not count: %s.\n", printable(s.Reason))
	case wire.Cancelled:
		fmt.Fprintf(w, "The server has cancelled it: %s.\n", printable(s.Reason))
	}
	if s.Clock != nil {
		left := time.Duration(s.Clock.MillisLeft) * time.Millisecond
		fmt.Fprintf(w, "Seat %d has %s left on the clock.\n", s.Clock.Seat, shortDuration(left.Truncate(time.Second)))
	}
}
