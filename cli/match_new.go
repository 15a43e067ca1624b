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
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
)

func (p *program) matchNew() *urfave.Command {
	return p.command(command{
		name:    "new",
		summary: "offer a match, in which you have seat 0",
		example: "match new --as red " + exampleTerms(p.games[0]) + " -o match.json",
		flags: withAs(
			p.gameFlag(),
			outputFlag("write the match to `FILE`"),
			&urfave.StringFlag{Name: "setup", Usage: "take the game's options from the JSON `FILE`"},
			&urfave.StringFlag{Name: "context", Usage: "name the `EVENT` that the match is for"},
			&urfave.StringFlag{Name: "referee", Usage: "let `KEY` end the match with a timeout"},
			&urfave.StringFlag{Name: "competition", Usage: "take the terms and keys of the competition `ID`"},
			serverFlag(),
		),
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
	// The environment may name a server for other commands, so only another value is an error.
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
	if g.RefereeRolls() && setup.Referee == nil {
		return usage("a match of %s needs --referee KEY, who gives the other half of its roll", g.Name)
	}
	me, set, err := c.openPlayer(mayBeNew)
	if err != nil {
		return err
	}
	if g.HasSecrets() {
		key, err := set.Ensure(c.Context.Context, keys.ActionCircuit(g))
		if err != nil {
			return err
		}
		setup.ActionKey = new(game.KeyDigest(key.Digest()))
	}
	return c.offerMatch(me, setup, out)
}

func (c call) offerMatch(me player.Player, setup game.Setup, out output) error {
	view, err := me.Offer(c.Context.Context, setup)
	if err != nil {
		return err
	}
	if err := out.write(view.Match); err != nil {
		return err
	}
	return c.reportStatus(view, withTerms)
}

// newSetup returns the setup that --setup, --context and --referee describe.
func (c call) newSetup(g *rules.Game) (game.Setup, error) {
	setup, err := c.setupWithOptions(g)
	if err != nil {
		return game.Setup{}, err
	}
	setup.Context = c.String("context")
	setup.Referee, err = c.playerKey("referee")
	return setup, err
}

// setupWithOptions returns a setup with the options of --setup, or else the game's defaults.
func (c call) setupWithOptions(g *rules.Game) (game.Setup, error) {
	if !c.IsSet("setup") {
		setup, err := game.NewSetup(g, nil, rand.Reader)
		if err != nil {
			return game.Setup{}, usage("%s needs --setup FILE: %v", g.Name, err)
		}
		return setup, nil
	}
	path := c.String("setup")
	options, err := readFile(path, readOptions)
	if err != nil {
		return game.Setup{}, err
	}
	setup, err := game.NewSetup(g, options, rand.Reader)
	return setup, about(path, err)
}

// readOptions checks the syntax now, while an error can still name a line of the user's file.
func readOptions(r io.Reader) (jsontext.Value, error) {
	// A file that a person laid out is longer than the options in a setup.
	const maxFileBytes = 2 * game.MaxOptionsBytes
	text, err := jsonfile.Text(r, maxFileBytes)
	if err != nil {
		return nil, err
	}
	var options jsontext.Value
	if err := jsonfile.Unmarshal(text, &options, jsonfile.AnyCase); err != nil {
		return nil, err
	}
	return options, nil
}
