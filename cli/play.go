package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
)

func (p *program) play() *urfave.Command {
	return p.command(command{
		name:    "play",
		summary: "sign a script's actions for all seats, and roll the dice",
		args:    []string{"SCRIPT"},
		example: "play script.json -o match.json",
		flags:   []urfave.Flag{outputFlag("write the match to `FILE`")},
		proves:  true,
		run:     play,
	})
}

func play(c call) error {
	ctx := c.Context.Context
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	path := c.Args().First()
	script, err := readFile(path, game.ReadScript)
	if err != nil {
		return err
	}
	set, err := c.keySet(false)
	if err != nil {
		return err
	}
	played, err := script.Start(ctx, c.games, set, c.ensurePlayer)
	if err != nil {
		return about(path, err)
	}
	// The transcript reads the players' names, so it comes after Start has made any that are new.
	transcript := c.newTranscript()
	played.OnAction = transcript.add
	if err := played.PlayTyped(ctx, script.Actions...); err != nil {
		return about(path, err)
	}
	if err := out.write(&played.Match); err != nil {
		return err
	}
	return c.reportMatch(transcript, played.Position, out)
}

func seedFlag(defaultText string) urfave.Flag {
	return &urfave.Int64Flag{
		Name:        "seed",
		Usage:       "derive the match and its players' keys from `NUMBER`",
		Base:        10,
		DefaultText: defaultText,
	}
}

func (p *program) simulate() *urfave.Command {
	return p.command(command{
		name:    "simulate",
		summary: "have bots play a match, with keys that are only fit for tests",
		example: "simulate --seed 7 --actions 60 -o match.json",
		flags: []urfave.Flag{
			p.gameFlag(),
			seedFlag("0"),
			numberFlag("actions", "make the match `N` actions long"),
			outputFlag("write the match to `FILE`"),
		},
		proves: true,
		run:    simulate,
	})
}

func simulate(c call) error {
	g, err := c.game()
	if err != nil {
		return err
	}
	actions, err := c.positive("actions")
	if err != nil {
		return err
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	set, err := c.keySet(false)
	if err != nil {
		return err
	}
	transcript := c.newTranscript()
	simulation := game.Simulation{Game: g, Seed: c.Int64("seed"), Actions: actions, Keys: set}
	played, err := simulation.Play(c.Context.Context, transcript.add)
	if err != nil {
		return err
	}
	if err := out.write(&played.Match); err != nil {
		return err
	}
	return c.reportMatch(transcript, played.Position, out)
}

func (p *program) replay() *urfave.Command {
	return p.command(command{
		name:    "replay",
		summary: "check a match without proving, and show it action by action",
		args:    []string{"MATCH"},
		example: "replay match.json",
		flags:   []urfave.Flag{keysFlag()},
		run:     replay,
	})
}

func replay(c call) error {
	path := c.Args().First()
	match, err := readFile(path, readMatch)
	if err != nil {
		return err
	}
	verifier, err := c.verifier()
	if err != nil {
		return err
	}
	transcript := c.newPrintedTranscript()
	end, err := match.Replay(c.games, verifier.Keys, transcript.add)
	if err != nil {
		return about(path, err)
	}
	return c.reportMatch(transcript, end, noOutput)
}
