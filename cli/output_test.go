package cli

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/wolf"
)

// A command that is left out could not replace even its own earlier output.
func TestEveryOutputHasAKind(t *testing.T) {
	writeCopies := []string{"match join", "match act", "match timeout"}
	p := &program{name: "mine", games: game.Games{wolf.Game}, stdout: io.Discard, stderr: os.Stderr}
	walk(nil, p.app().Commands, func(path []string, command *urfave.Command) {
		name := strings.Join(path, " ")
		if !hasOutputFile(command.Flags) || slices.Contains(writeCopies, name) {
			return
		}
		kind := unknownKind
		app := p.app()
		walk(nil, app.Commands, func(_ []string, c *urfave.Command) {
			c.Before = nil
			c.Action = func(ctx *urfave.Context) error {
				kind = call{p, ctx}.outputKind()
				return nil
			}
		})
		if p.execute(t.Context(), app, path) != 0 || kind.name == unknownKind.name {
			t.Errorf("%s writes a file of no known kind", name)
		}
	})
}
