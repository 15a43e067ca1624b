package cli

import (
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

func (p *program) match() *urfave.Command {
	inPlace := func() urfave.Flag { return outputFlag("write the match to `FILE`, and not back to its own") }
	lateSeat := func() urfave.Flag { return numberFlag("seat", "refuse unless `SEAT` is the one that is awaited") }
	return group("match", "play across machines, by passing one file",
		p.matchNew(),
		p.command(command{
			name: "join", summary: "show the terms, and then take a free seat and consent to them",
			args: []string{"MATCH"}, example: "match join match.json --as blue",
			flags: withAs(inPlace(), &urfave.BoolFlag{Name: "yes", Usage: "at a terminal, sign without asking"}),
			run:   joinMatch,
		}),
		p.command(command{
			name: "act", summary: "give any consent or countersignature that you owe, and then make an action",
			proves: true,
			args:   []string{"MATCH", "[KIND NAME=VALUE]…"}, example: "match act match.json --as red " + exampleAction(p.games[0]),
			flags: withAs(inPlace()), run: actInMatch,
		}),
		p.command(command{
			name: "show", summary: "show the board, your secret, your legal actions and who is awaited",
			args: []string{"MATCH"}, example: "match show match.json --as red",
			flags: withAs(), run: showMatch,
		}),
		p.command(command{
			name: "notice", summary: "as the referee, warn the seat that is awaited that it will be timed out",
			args: []string{"MATCH"}, example: "match notice match.json --as umpire -o notice.json",
			flags: withAs(outputFlag("write the notice to `FILE`"), lateSeat()), run: giveNotice,
		}),
		p.command(command{
			name: "timeout", summary: "as the referee, end the match against a seat that has let a notice run out",
			args: []string{"MATCH"}, example: "match timeout match.json --as umpire",
			flags: withAs(inPlace(), lateSeat()), run: timeOutMatch,
		}),
		p.command(command{
			name: "restore", summary: "write out each match as you last signed it, should a file be lost",
			args: []string{"FOLDER"}, example: "match restore recovered --as red",
			flags: withAs(), run: restoreMatches,
		}),
		p.command(command{
			name: "resume", summary: "in a home restored from a backup, carry on from the last file that you sent",
			args: []string{"MATCH", "[KIND NAME=VALUE]…"}, example: "match resume sent.json --as red",
			flags: withAs(), run: resumeMatch,
		}),
	)
}

// withAs adds the flag that names who signs.
func withAs(more ...urfave.Flag) []urfave.Flag {
	return append(more, &urfave.StringFlag{Name: "as", Usage: "sign as the player `NAME`"})
}

// desk returns the desk of --as. Only a command that brings a player in makes one.
func (c call) desk(mayBeNew bool) (d player.Desk, err error) {
	d = player.Desk{Dir: filepath.Join(c.home(), "matches"), Games: c.games, BeforeConsent: c.agreeToTerms}
	d.Keys, err = c.keySet(false)
	if err != nil {
		return d, err
	}
	switch name := c.String("as"); {
	case !c.IsSet("as") && c.Command.Name == "show":
	case !c.IsSet("as"):
		err = usage("%s needs --as NAME", c.Command.Name)
	case mayBeNew:
		d.Me, err = c.ensurePlayer(name)
	default:
		d.Me, err = c.knownPlayer(name)
	}
	return d, err
}

// A deskStep is what a command does with a match file.
type deskStep func(player.Desk, *game.Match) (*player.Table, error)

// atDesk takes a step with the match that is the command's first argument.
func (c call) atDesk(mayBeNew bool, file *game.Match, step deskStep) (*player.Table, error) {
	desk, err := c.desk(mayBeNew)
	if err != nil {
		return nil, err
	}
	table, err := step(desk, file)
	return table, about(c.Args().First(), err)
}

// extendMatch runs a command that reads a match file and writes it back.
func (c call) extendMatch(mayBeNew bool, extend deskStep) error {
	path := c.Args().First()
	file, err := readFile(path, readPassed)
	if err != nil {
		return err
	}
	out := output(path)
	if c.IsSet("output") {
		out = output(c.String("output"))
	}
	if err := c.checkOutput(out, c.copyKind(path, file.match)); err != nil {
		return err
	}
	table, err := c.atDesk(mayBeNew, file.match, extend)
	if err != nil {
		return err
	}
	if !out.isSameFile(path) && !c.Bool("force") && holdsMoreOf(out, table.Match) {
		return wouldOverwrite("%s has signatures of this match that the result lacks", out)
	}
	return c.reportTable(table, out, mayBeNew)
}

// copyKind is what the next copy of the match read from a path may replace.
func (c call) copyKind(input string, match *game.Match) fileKind {
	return fileKind{name: "this match or a finished one", describes: func(path string) bool {
		if output(path).isSameFile(input) {
			return true
		}
		old, err := readFile(path, game.ReadMatch)
		return err == nil && (old.Setup.Nonce == match.Setup.Nonce || c.isFinished(old))
	}}
}

// holdsMoreOf reports whether out is a later copy of a match, or another branch of it.
func holdsMoreOf(out output, match *game.Match) bool {
	if !out.holdsData() {
		return false
	}
	old, err := readFile(string(out), game.ReadMatch)
	return err == nil && old.Setup.Nonce == match.Setup.Nonce && !player.Extends(match, old)
}

func joinMatch(c call) error { return c.extendMatch(true, player.Desk.Join) }

func actInMatch(c call) error {
	typed, err := parseAction(c.Args().Tail())
	if err != nil {
		return err
	}
	return c.extendMatch(false, func(d player.Desk, file *game.Match) (*player.Table, error) {
		return d.Act(c.Context.Context, file, typed)
	})
}

func showMatch(c call) error {
	file, err := readFile(c.Args().First(), readPassed)
	if err != nil {
		return err
	}
	table, err := c.atDesk(false, file.match, player.Desk.Look)
	if err != nil {
		return err
	}
	table.Demand = file.demand
	if table.OtherTimeout > 0 {
		c.notice("You signed a timeout as action %d of this match, which this file does not have.", table.OtherTimeout)
	}
	return c.reportTable(table, "", true)
}
