package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

func (p *program) matchHandOver() *urfave.Command {
	return p.command(command{
		name:    "hand-over",
		summary: "stop playing a live match here, and write the file with which another device goes on",
		args:    []string{"MATCH"},
		example: "match hand-over match.json --as red -o seat.json",
		flags:   withAs(outputFlag("write the seat's secrets to `FILE`")),
		run:     handOverMatch,
	})
}

func (p *program) matchTakeOver() *urfave.Command {
	return p.command(command{
		name:    "take-over",
		summary: "carry on a live match from elsewhere; one with dice or secrets needs its hand-over file",
		args:    []string{"[FILE]"},
		example: "match take-over --to https://league.example --competition spring --as red -o match.json",
		flags: withAs(
			serverFlag(),
			competitionFlag(),
			&urfave.StringFlag{Name: "table", Usage: "of several matches in play, take the one whose `ID` starts so"},
			outputFlag("keep the match in `FILE`"),
			botFlag(),
		),
		proves: true,
		run:    func(c call) error { return explainRemote(takeOverMatch(c)) },
	})
}

// A hand-over that is replaced is not lost, since its home can write it again.
var handoverKind = fileKind{name: "a hand-over", describes: isReadBy(player.RelayOfHandover)}

type handedOver struct {
	Table wire.TableID `json:"table"`
}

func handOverMatch(c call) error {
	path := c.Args().First()
	m, err := readFile(path, readMatch)
	if err != nil {
		return err
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	me, _, err := c.openPlayer(mustExist)
	if err != nil {
		return err
	}
	text, err := me.HandOver(c.Context.Context, m.Setup.Nonce)
	if err != nil {
		return about(path, err)
	}
	if err := out.writeSecret(text); err != nil {
		return err
	}
	return report(c, handedOver{Table: m.Setup.Nonce}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote your seat's secrets to %s. Give that to \"match take-over\" on one device only.\n", out)
	})
}

func takeOverMatch(c call) error {
	handed, err := c.readHandover()
	if err != nil {
		return err
	}
	api, err := c.clientFor(handed)
	if err != nil {
		return err
	}
	linkedID, _ := parseLink(c.String("to"))
	me, err := c.compete(api, cmp.Or(handed.Competition, c.String("competition"), linkedID))
	if err != nil {
		return err
	}
	table := handed.Table
	if c.NArg() == 0 {
		table, err = me.tableInPlay()
		if err != nil {
			return err
		}
	}
	sameMatch := &game.Match{Agreement: game.Agreement{Setup: game.Setup{Nonce: table}}}
	out, err := c.requiredOutputOf(c.copyKind("", sameMatch))
	if err != nil {
		return err
	}
	if c.NArg() > 0 {
		takeOver := func(r io.Reader) (player.Relay, error) { return me.me.TakeOver(c.Context.Context, r) }
		if _, err := readFile(c.Args().First(), takeOver); err != nil {
			return err
		}
	}
	return me.carryOn(table, out)
}

// readHandover returns where the match in the command's file is played, or zeros if it has no file.
func (c call) readHandover() (player.Relay, error) {
	if c.NArg() == 0 {
		return player.Relay{}, nil
	}
	return readFile(c.Args().First(), player.RelayOfHandover)
}

// clientFor prefers the server of a hand-over file to any that the environment names for other commands.
func (c call) clientFor(handed player.Relay) (*client.Client, error) {
	if handed.Server == "" || c.String("to") != os.Getenv(serverVariable) {
		return c.serverClient()
	}
	api, err := client.New(handed.Server)
	if err != nil {
		return nil, usage("name the server with --to, since in the file %v", err)
	}
	return api, nil
}

// tableInPlay returns the one table at which the player has a match that is not over, or that --table names.
func (c *competitor) tableInPlay() (wire.TableID, error) {
	list, err := c.api.Tables(c.Context.Context, c.target.ID, new(c.me.Signer.Public()))
	if err != nil {
		return wire.TableID{}, err
	}
	var table wire.TableID
	var ids []string
	for _, listing := range list.Tables {
		id := fmt.Sprintf("%x", listing.Table[:])
		isInPlay := listing.Stage == wire.Seating || listing.Stage == wire.Playing
		if isInPlay && strings.HasPrefix(id, strings.ToLower(c.String("table"))) {
			table = listing.Table
			ids = append(ids, id)
		}
	}
	switch len(ids) {
	case 0:
		return table, fmt.Errorf("%w: you have no such match in play in %s", player.ErrNoSeat, c.target.ID)
	case 1:
		return table, nil
	}
	return table, usage("you have several matches in play, so name one with --table: %s", strings.Join(ids, ", "))
}

// carryOn sits down again at a table, if the home can sign there.
func (c *competitor) carryOn(table wire.TableID, out output) error {
	relay, err := c.signIn(c.me, c.api, c.target, table)
	if err != nil {
		return err
	}
	m, err := c.sitAt(relay, out)
	if err != nil {
		return err
	}
	recorded, err := c.me.RelayOf(c.Context.Context, table)
	if err != nil {
		return err
	}
	if recorded == nil {
		const reason = "its dice and secrets are on the device where you began it, so hand it over from there"
		return fmt.Errorf("%w: %s", player.ErrNoSeat, reason)
	}
	return m.start()
}
