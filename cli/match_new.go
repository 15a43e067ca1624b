package cli

import (
	"crypto/rand"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

func (p *program) matchNew() *urfave.Command {
	return p.command(command{
		name: "new", summary: "offer a match, in which you have seat 0",
		example: "match new --as red " + exampleTerms(p.games[0]) + " -o match.json",
		flags: withAs(p.gameFlag(), outputFlag("write the match to `FILE`"),
			&urfave.StringFlag{Name: "setup", Usage: "take the game's options from the JSON `FILE`"},
			&urfave.StringFlag{Name: "context", Usage: "name the `EVENT` that the match is for"},
			&urfave.StringFlag{Name: "referee", Usage: "let `KEY` end the match with a timeout"},
			&urfave.StringFlag{Name: "competition", Usage: "take the terms and keys of the competition `ID`"},
			serverFlag()),
		run: newMatch,
	})
}

// exampleTerms returns the flags that a match of g cannot do without.
func exampleTerms(g *rules.Game) string {
	if _, err := game.NewSetup(g, nil, rand.Reader); err != nil {
		return "--game " + g.Name + " --setup options.json"
	}
	return "--game " + g.Name
}

func newMatch(c call) error {
	if c.IsSet("competition") {
		return remote(newCompetitionMatch)(c)
	}
	// The environment may name a server for other commands.
	if c.String("to") != os.Getenv(serverVariable) {
		return usage("--to goes with --competition ID")
	}
	g, err := c.game()
	if err != nil {
		return err
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	setup, err := c.newSetup(g)
	if err != nil {
		return err
	}
	desk, err := c.desk(true)
	if err != nil {
		return err
	}
	if g.HasSecrets() {
		key, err := desk.Keys.Ensure(c.Context.Context, keys.ActionCircuit(g))
		if err != nil {
			return err
		}
		setup.ActionKey = new(game.KeyDigest(key.Digest()))
	}
	table, err := desk.Invite(setup)
	if err != nil {
		return err
	}
	return c.reportTable(table, out, true)
}

func (c call) newSetup(g *rules.Game) (setup game.Setup, err error) {
	var options jsontext.Value
	if c.IsSet("setup") {
		options, err = readFile(c.String("setup"), readOptions)
		if err != nil {
			return setup, err
		}
	}
	setup, err = game.NewSetup(g, options, rand.Reader)
	if err != nil && options == nil {
		return setup, usage("%s needs --setup FILE: %v", g.Name, err)
	} else if err != nil {
		return setup, about(c.String("setup"), err)
	}
	setup.Context = c.String("context")
	setup.Referee, err = c.playerKey("referee")
	return setup, err
}

// readOptions checks the syntax while a fault still has a line in the user's file.
func readOptions(r io.Reader) (options jsontext.Value, err error) {
	text, err := jsonfile.Text(r, 2*game.MaxOptionsBytes)
	if err == nil {
		err = jsonfile.Unmarshal(text, &options, jsonfile.AnyCase)
	}
	return options, err
}
