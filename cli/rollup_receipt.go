package cli

import (
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
)

func seasonReceiptFlags() []urfave.Flag {
	return []urfave.Flag{
		outputFlag("write the receipt to `FILE`"),
		&urfave.StringFlag{Name: "player", Usage: "show the row of `KEY`, or of a name in this home"},
		&urfave.StringFlag{Name: "match-id", Usage: "show the match whose `ID` starts so; a server needs all of it"},
		&urfave.StringFlag{Name: "to", Usage: "ask the server at `URL`, where NAME is a competition's ID"},
	}
}

func writeSeasonReceipt(c call) error {
	if c.IsSet("player") == c.IsSet("match-id") {
		return usage("receipt needs either --player KEY or --match-id ID")
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	player, err := c.playerKey("player")
	if err != nil {
		return err
	}
	get := c.ownSeasonReceipt
	if c.IsSet("to") {
		get = c.serverSeasonReceipt
	}
	receipt, err := get(player)
	if err != nil {
		return err
	}
	if err := out.write(receipt); err != nil {
		return err
	}
	result := map[string]game.Digest{"season": receipt.Claim.Season}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote the receipt to %s. \"verify --season\" checks it.\n", out)
	})
}

// ownSeasonReceipt returns the receipt of a player, or if that is nil, of the match that --match-id names.
func (c call) ownSeasonReceipt(player *action.PublicKey) (receipt *rollup.Receipt, err error) {
	err = c.withSeason(c.readStore, func(season namedSeason) error {
		if player != nil {
			receipt, err = season.PlayerReceipt(*player)
			return err
		}
		match, err := season.findMatch(c.String("match-id"))
		if err != nil {
			return err
		}
		receipt, err = season.MatchReceipt(match)
		return err
	})
	return receipt, err
}

func (c call) serverSeasonReceipt(player *action.PublicKey) (receipt *rollup.Receipt, err error) {
	fetch := func(c call, api *client.Client) error {
		if player != nil {
			receipt, err = api.PlayerReceipt(c.Context.Context, c.competitionID(), *player)
			return err
		}
		var match game.Digest
		if match.UnmarshalText([]byte(strings.ToLower(c.String("match-id")))) != nil {
			return usage("with --to, --match-id needs all 64 digits of the match's ID")
		}
		receipt, err = api.MatchReceipt(c.Context.Context, c.competitionID(), match)
		return err
	}
	err = remote(fetch)(c)
	return receipt, err
}
