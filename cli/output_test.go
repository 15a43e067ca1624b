package cli

import (
	"io"
	"slices"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/rules/wolf"
)

// A command that is left out of outputKind could not replace even its own earlier output.
func TestEveryOutputHasAKind(t *testing.T) {
	// What these may replace depends on the match that they read.
	writeCopies := []string{"match join", "match act", "match timeout", "match take-over", "open take", "open advance"}
	p := programFor(wolf.Game, io.Discard)
	walk(nil, p.app().Commands, func(path []string, command *urfave.Command) {
		name := strings.Join(path, " ")
		if !hasOutputFile(command.Flags) || slices.Contains(writeCopies, name) {
			return
		}
		if outputKindOf(t, p, path).name == unknownKind.name {
			t.Errorf("%s writes a file of no known kind", name)
		}
	})
}

// outputKindOf starts a command, and asks for the kind of its output in place of running it.
func outputKindOf(t *testing.T, p *program, path []string) fileKind {
	t.Helper()
	kind := unknownKind
	app := p.app()
	walk(nil, app.Commands, func(_ []string, command *urfave.Command) {
		command.Before = nil
		command.Action = func(ctx *urfave.Context) error {
			kind = call{program: p, Context: ctx}.outputKind()
			return nil
		}
	})
	if status := p.execute(t.Context(), app, path); status != 0 {
		t.Errorf("%q gave status %d", path, status)
	}
	return kind
}
