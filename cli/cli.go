// Package cli is the turnfold command, for any set of games.
//
// A program's main function calls [Main] with its games, and is done.
//
// To read it, start with play.go. Each command is a declaration, which gives its flags and an example, and
// a function that takes a call and ends by reporting a result as text or JSON. args.go reads the command
// line, output.go decides what may be overwritten, and failure.go turns errors into codes and exit statuses.
// Every command writes its files so that it can be killed at any moment.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// Main runs the command that the process's arguments give, and exits. The first
// game is the one that commands use unless they are told another.
func Main(first *rules.Game, more ...*rules.Game) {
	p := &program{
		name:   strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"),
		games:  append(game.Games{first}, more...),
		stdout: os.Stdout,
		stderr: os.Stderr,
	}
	status := p.run(context.Background(), os.Args[1:])
	os.Exit(status)
}

// A program is what all commands share.
type program struct {
	name   string
	games  game.Games
	stdout io.Writer
	stderr *os.File
	// json holds if results and failures are printed as JSON.
	json bool
}

// A call is one command being run.
type call struct {
	*program
	*urfave.Context
}

// run returns the exit status, and reports a panic like any other failure.
func (p *program) run(ctx context.Context, args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			status = p.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	return p.execute(ctx, p.app(), args)
}

// execute runs one of app's commands, and returns the exit status.
func (p *program) execute(ctx context.Context, app *urfave.App, args []string) int {
	line := parseCommandLine(app.Commands, args)
	p.json = line.wantsJSON()
	if line.err != nil {
		return p.fail(line.err)
	}
	words := append([]string{app.Name}, line.words()...)
	if err := app.RunContext(ctx, words); err != nil {
		return p.fail(err)
	}
	return 0
}

func (p *program) app() *urfave.App {
	return &urfave.App{
		Name:            p.name,
		Usage:           "prove a match of a turn-based game in one small proof",
		Description:     examplePrefix + p.name + " demo",
		HideHelpCommand: true,
		Flags:           commonFlags(),
		Commands: []*urfave.Command{
			p.demo(), p.play(), p.simulate(), p.replay(), p.match(), p.open(), p.excerpt(),
			p.prove(), p.merge(), p.link(), p.verify(), p.tournament(), p.rollup(),
			p.list(), p.show(), p.export(), p.prune(),
			p.setup(), p.keys(), p.ceremony(), p.player(), p.bench(),
			p.serve(), p.submit(), p.competition(), p.backup(), p.restore(), p.check(), p.worker(), p.browser(),
			p.version(), p.completion(),
		},
		Writer:    p.stdout,
		ErrWriter: p.stderr,
		// Without a handler, urfave/cli may exit by itself, and skip deferred calls.
		ExitErrHandler: func(*urfave.Context, error) {},
	}
}
