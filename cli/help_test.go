package cli

import (
	"bytes"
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

// Each help, in a program built for one game, has examples that this program takes.
func TestEveryHelpHasAnExampleThatFits(t *testing.T) {
	games := []*rules.Game{arena.Game, compass.Game, wolf.Game, nim.Game}
	for _, g := range games {
		t.Run(g.Name, func(t *testing.T) {
			var stdout bytes.Buffer
			p := &program{name: "mine", games: game.Games{g}, stdout: &stdout, stderr: os.Stderr}
			// run parses a line as the program does, and checks it in place of obeying it.
			run := func(words ...string) string {
				t.Helper()
				stdout.Reset()
				app := p.app()
				walk(nil, app.Commands, func(_ []string, c *urfave.Command) {
					c.Action = func(ctx *urfave.Context) error { return checkExample(t, call{p, ctx}, g) }
				})
				if status := p.execute(t.Context(), app, words); status != 0 {
					t.Errorf("%q gave status %d", words, status)
				}
				return stdout.String()
			}
			checkHelp := func(path []string, _ *urfave.Command) {
				help := run(append(path, "--help")...)
				for _, other := range games {
					if other != g && regexp.MustCompile(`(?i)\b`+other.Name+`\b`).MatchString(help) {
						t.Errorf("the help of %q names %s", path, other.Name)
					}
				}
				examples := regexp.MustCompile(`(?m)^   (?:Example: |  )mine ([^>\n]+)`).FindAllStringSubmatch(help, -1)
				if examples == nil {
					t.Errorf("the help of %q has no example:\n%s", path, help)
				}
				for _, example := range examples {
					words := strings.Fields(example[1])
					run(words...)
					if !slices.Equal(words[:len(path)], path) {
						t.Errorf("the help of %q has the example %q", path, example[1])
					}
				}
			}
			checkHelp(nil, nil)
			walk(nil, p.app().Commands, checkHelp)
		})
	}
}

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
		h, _, err := game.Simulation{Game: g}.Start(t.Context())
		if err != nil {
			return err
		}
		typed, err := parseAction(c.Args().Tail())
		if err != nil {
			return err
		}
		a, err := h.Position.Parse(*typed)
		if err == nil {
			_, _, err = h.Sign(a)
		}
		return err
	}
	return nil
}
