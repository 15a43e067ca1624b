package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/correspondence"
)

func (p *program) match() *urfave.Command {
	inPlace := func() urfave.Flag { return outputFlag("write the match to `FILE`, and not back to its own") }
	return group("match", "play across machines, by passing one file",
		p.matchNew(),
		p.command(command{
			name: "join", summary: "take a free seat, and show and consent to the terms",
			args: []string{"MATCH"}, example: "match join match.json --as blue",
			flags: withAs(inPlace()), run: joinMatch,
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
			name: "timeout", summary: "as the referee, end the match against the seat that is awaited",
			args: []string{"MATCH"}, example: "match timeout match.json --as umpire",
			flags: withAs(inPlace(), numberFlag("seat", "time out `SEAT`, whoever is awaited")), run: timeOutMatch,
		}),
		p.command(command{
			name: "restore", summary: "write out each match as you last signed it, should a file be lost",
			args: []string{"FOLDER"}, example: "match restore recovered --as red",
			flags: withAs(), run: restoreMatches,
		}),
	)
}

// withAs adds the flag that names who signs.
func withAs(more ...urfave.Flag) []urfave.Flag {
	return append(more, &urfave.StringFlag{Name: "as", Usage: "sign as the player `NAME`"})
}

// desk returns the desk of --as. Only a command that brings a player in makes one.
func (c call) desk(mayBeNew bool) (d correspondence.Desk, err error) {
	d = correspondence.Desk{Dir: filepath.Join(c.home(), "matches"), Games: c.games}
	if d.Keys, err = c.keySet(false); err != nil {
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

// extendMatch runs a command that reads a match file and writes it back.
func (c call) extendMatch(mayBeNew bool, extend func(correspondence.Desk, *game.Match) (*correspondence.Table, error)) error {
	path := c.Args().First()
	file, err := readFile(path, readMatch)
	if err != nil {
		return err
	}
	out := output(path)
	if c.IsSet("output") {
		out = output(c.String("output"))
	}
	if err := out.check(); err != nil {
		return err
	}
	desk, err := c.desk(mayBeNew)
	if err != nil {
		return err
	}
	table, err := extend(desk, file)
	if err != nil {
		return about(path, err)
	}
	return c.reportTable(table, out, mayBeNew)
}

func joinMatch(c call) error { return c.extendMatch(true, correspondence.Desk.Join) }

func actInMatch(c call) error {
	typed, err := parseAction(c.Args().Tail())
	if err != nil {
		return err
	}
	return c.extendMatch(false, func(d correspondence.Desk, file *game.Match) (*correspondence.Table, error) {
		return d.Act(c.Context.Context, file, typed)
	})
}

func timeOutMatch(c call) error {
	var seat *int
	if c.IsSet("seat") {
		seat = new(c.Int("seat"))
	}
	return c.extendMatch(false, func(d correspondence.Desk, file *game.Match) (*correspondence.Table, error) {
		return d.Timeout(c.Context.Context, file, seat)
	})
}

func showMatch(c call) error {
	file, err := readFile(c.Args().First(), readMatch)
	if err != nil {
		return err
	}
	desk, err := c.desk(false)
	if err != nil {
		return err
	}
	table, err := desk.Look(file)
	if err != nil {
		return about(c.Args().First(), err)
	}
	return c.reportTable(table, "", true)
}

func restoreMatches(c call) error {
	desk, err := c.desk(false)
	if err != nil {
		return err
	}
	matches, err := desk.Matches()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Args().First(), 0o777); err != nil {
		return usage("cannot %v", err)
	}
	var files []string
	for _, m := range matches {
		// The length is in the name, so that a later copy is never replaced.
		path := filepath.Join(c.Args().First(), fmt.Sprintf("%s-%x-%d.json", m.Setup.Game, m.Setup.Nonce[:6], len(m.Actions)))
		if err := output(path).write(m); err != nil {
			return err
		}
		files = append(files, path)
	}
	return report(c, map[string][]string{"files": files}, func(w io.Writer) {
		if len(files) == 0 {
			fmt.Fprintf(w, "This home has no match of %s's.\n", c.String("as"))
		}
		for _, file := range files {
			fmt.Fprintln(w, file)
		}
	})
}
