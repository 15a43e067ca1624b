package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
)

func (p *program) play() *urfave.Command {
	return p.command(command{
		name: "play", summary: "sign a script's actions for all seats, and roll the dice",
		proves: true,
		args:   []string{"SCRIPT"}, example: "play script.json -o match.json",
		flags: []urfave.Flag{outputFlag("write the match to `FILE`")},
		run:   play,
	})
}

func play(c call) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	script, err := readFile(c.Args().First(), game.ReadScript)
	if err != nil {
		return err
	}
	set, err := c.keySet(false)
	if err != nil {
		return err
	}
	played, err := script.Start(c.Context.Context, c.games, set, c.ensurePlayer)
	story := c.newStory(false)
	if err == nil {
		played.OnAction = story.tell
		err = played.PlayTyped(c.Context.Context, script.Actions...)
	}
	if err != nil {
		return about(c.Args().First(), err)
	}
	if err := out.write(&played.Match); err != nil {
		return err
	}
	return c.reportMatch(story, played.Position, out)
}

func seedFlag(defaultText string) urfave.Flag {
	return &urfave.Int64Flag{Name: "seed", Usage: "derive the match and its players' keys from `NUMBER`", Base: 10, DefaultText: defaultText}
}

func (p *program) simulate() *urfave.Command {
	return p.command(command{
		name: "simulate", summary: "have bots play a match, with keys that are only fit for tests",
		proves:  true,
		example: "simulate --seed 7 --actions 60 -o match.json",
		flags: []urfave.Flag{
			p.gameFlag(), seedFlag("0"), numberFlag("actions", "make the match `N` actions long"), outputFlag("write the match to `FILE`"),
		},
		run: simulate,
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
	story := c.newStory(false)
	played, err := game.Simulation{Game: g, Seed: c.Int64("seed"), Actions: actions, Keys: set}.Play(c.Context.Context, story.tell)
	if err != nil {
		return err
	}
	if err := out.write(&played.Match); err != nil {
		return err
	}
	return c.reportMatch(story, played.Position, out)
}

func (p *program) replay() *urfave.Command {
	return p.command(command{
		name: "replay", summary: "check a match without proving, and show it action by action",
		args: []string{"MATCH"}, example: "replay match.json",
		flags: []urfave.Flag{keysFlag()},
		run:   replay,
	})
}

func replay(c call) error {
	match, err := readFile(c.Args().First(), readMatch)
	if err != nil {
		return err
	}
	verifier, err := c.verifier()
	if err != nil {
		return err
	}
	story := c.newStory(true)
	end, err := match.Replay(c.games, verifier.Keys, story.tell)
	if err != nil {
		return about(c.Args().First(), err)
	}
	return c.reportMatch(story, end, "")
}
