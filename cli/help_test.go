package cli

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
)

var testGames = []*rules.Game{arena.Game, compass.Game, wolf.Game, nim.Game}

// examplePattern finds the words of each example in a help, up to any redirection.
var examplePattern = regexp.MustCompile(`(?m)^   (?:Example: |  )mine ([^>\n]+)`)

// Each help, in a program built for one game, has examples that this program takes.
func TestEveryHelpHasAnExampleThatFits(t *testing.T) {
	for _, g := range testGames {
		t.Run(g.Name, func(t *testing.T) {
			checkHelp(t, g, nil)
			walk(nil, programFor(g, io.Discard).app().Commands, func(path []string, _ *urfave.Command) {
				checkHelp(t, g, path)
			})
		})
	}
}

// programFor returns a program called "mine", which has one game.
func programFor(g *rules.Game, stdout io.Writer) *program {
	return &program{name: "mine", games: game.Games{g}, stdout: stdout, stderr: os.Stderr}
}

func checkHelp(t *testing.T, g *rules.Game, path []string) {
	t.Helper()
	help := dryRun(t, g, append(path, "--help"))
	for _, other := range testGames {
		otherName := regexp.MustCompile(`(?i)\b` + other.Name + `\b`)
		if other != g && otherName.MatchString(help) {
			t.Errorf("the help of %q names %s", path, other.Name)
		}
	}
	examples := examplePattern.FindAllStringSubmatch(help, -1)
	if examples == nil {
		t.Errorf("the help of %q has no example:\n%s", path, help)
	}
	for _, example := range examples {
		words := strings.Fields(example[1])
		dryRun(t, g, words)
		if !slices.Equal(words[:len(path)], path) {
			t.Errorf("the help of %q has the example %q", path, example[1])
		}
	}
}

// dryRun parses a command line as the program does, and checks it in place of obeying it. It returns what
// was printed.
func dryRun(t *testing.T, g *rules.Game, words []string) string {
	t.Helper()
	var stdout strings.Builder
	p := programFor(g, &stdout)
	app := p.app()
	walk(nil, app.Commands, func(_ []string, command *urfave.Command) {
		command.Action = func(ctx *urfave.Context) error {
			return checkExample(t, call{program: p, Context: ctx}, g)
		}
	})
	if status := p.execute(t.Context(), app, words); status != 0 {
		t.Errorf("%q gave status %d", words, status)
	}
	return stdout.String()
}

// walk visits each command and each group, with the names that lead to it.
func walk(parent []string, commands []*urfave.Command, visit func(path []string, c *urfave.Command)) {
	for _, c := range commands {
		path := slices.Concat(parent, []string{c.Name})
		visit(slices.Clip(path), c)
		walk(path, c.Subcommands, visit)
	}
}

// checkExample fails on any words of an example that g would not understand.
func checkExample(t *testing.T, c call, g *rules.Game) error {
	switch c.Command.HelpName {
	case "mine match new":
		if !c.IsSet("setup") {
			_, err := c.newSetup(g)
			return err
		}
	case "mine match act":
		return checkFirstAction(t, g, c.Args().Tail())
	}
	return nil
}

// checkFirstAction fails unless some words spell an action that could open a match.
func checkFirstAction(t *testing.T, g *rules.Game, words []string) error {
	played, _, err := game.Simulation{Game: g}.Start(t.Context())
	if err != nil {
		return err
	}
	typed, err := parseAction(words)
	if err != nil {
		return err
	}
	action, err := played.Position.Parse(*typed)
	if err != nil {
		return err
	}
	_, _, err = played.Sign(action)
	return err
}
