// Package cli is the turnfold command, for any set of games.
//
// A program's main function calls [Main] with its games, and is done.
//
// To read it, start with play.go. Each command is a declaration, which gives its
// flags and an example, and a function of a call, which ends by reporting a result as
// text or JSON. failure.go turns errors into codes and exit statuses. Every command
// writes so that it can be killed at any moment.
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
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	p := &program{name: name, games: append(game.Games{first}, more...), stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(p.run(context.Background(), os.Args[1:]))
}

type program struct {
	name   string
	games  game.Games
	stdout io.Writer
	stderr *os.File
	json   bool
}

// A call is one command being run.
type call struct {
	*program
	*urfave.Context
}

func (p *program) run(ctx context.Context, args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			status = p.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	return p.execute(ctx, p.app(), args)
}

func (p *program) execute(ctx context.Context, app *urfave.App, args []string) int {
	line := parseLine(app.Commands, args)
	p.json = line.wantsJSON()
	err := line.err
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, line.canonical()...))
	}
	if err != nil {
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
			p.demo(), p.play(), p.simulate(), p.replay(), p.match(), p.prove(), p.link(), p.verify(), p.tournament(),
			p.list(), p.show(), p.export(), p.prune(), p.setup(), p.keys(), p.ceremony(), p.player(), p.bench(),
			p.serve(), p.submit(), p.competition(), p.backup(), p.restore(), p.check(), p.worker(),
			p.version(), p.completion(),
		},
		Writer:         p.stdout,
		ErrWriter:      p.stderr,
		ExitErrHandler: func(*urfave.Context, error) {},
	}
}
