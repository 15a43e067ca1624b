package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/storage"
)

// withRecord finds the stored proof that the command's argument names.
func (c call) withRecord(use func(*storage.Store, storage.Record) error) error {
	return c.readStore(func(store *storage.Store) error {
		record, err := store.Find(c.Args().First())
		if err != nil {
			return err
		}
		return use(store, record)
	})
}

func (p *program) list() *urfave.Command {
	return p.command(command{name: "list", summary: "list the stored proofs", example: "list", run: list})
}

func list(c call) error {
	return c.readStore(func(store *storage.Store) error {
		records, err := store.List()
		if err != nil {
			return err
		}
		return report(c, map[string][]storage.Record{"proofs": records}, func(w io.Writer) {
			names := c.playerNames()
			rows := [][]string{{"ID", "STORED", "LEVEL", "MATCH", "GAME", "ACTIONS", "RESULT", "SCORES"}}
			for _, record := range records {
				rows = append(rows, recordCells(names, record))
			}
			printTable(w, rows)
		})
	})
}

func recordCells(names playerNames, r storage.Record) []string {
	cells := []string{r.ID.Short(), whenStored(r), string(r.Level)}
	if r.Matches > 1 {
		return append(cells, fmt.Sprint(r.Matches, " matches"), "-", "-", "-", "-")
	}
	match := fmt.Sprintf("%.12s", r.Match)
	actions := fmt.Sprintf("%d-%d", r.FirstAction, r.LastAction())
	if !r.Finished {
		return append(cells, match, r.Game, actions, "-", "-")
	}
	return append(cells, match, r.Game, actions, names.outcome(r.Players, r.Outcome), bySeat(r.Scores))
}

func whenStored(r storage.Record) string { return r.Stored.Local().Format(time.DateTime) }

func (p *program) export() *urfave.Command {
	return p.command(command{
		name:    "export",
		summary: "write a stored proof, or its match, to a file",
		args:    []string{"ID"},
		example: "export 3fa9 -o proof.json",
		flags: []urfave.Flag{
			outputFlag("write to `FILE`"),
			&urfave.BoolFlag{Name: "match", Usage: "write the match, and not its proof"},
		},
		run: export,
	})
}

func export(c call) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	return c.withRecord(func(store *storage.Store, record storage.Record) error {
		var file marshaler
		var err error
		what := "proof " + record.ID.Short()
		if c.Bool("match") {
			what = "the match of " + what
			file, err = store.Match(record)
		} else {
			file, err = store.Proof(record)
		}
		if err != nil {
			return err
		}
		if err := out.write(file); err != nil {
			return err
		}
		return report(c, record, func(w io.Writer) { fmt.Fprintf(w, "Wrote %s to %s.\n", what, out) })
	})
}

func (p *program) prune() *urfave.Command {
	return p.command(command{
		name:    "prune",
		summary: "drop the leaves of games whose results are proved",
		example: "prune",
		run:     prune,
	})
}

func prune(c call) error {
	return c.withStore(func(store *storage.Store) error {
		dropped, err := store.Prune(c.Context.Context, c.games)
		if err != nil {
			return err
		}
		return report(c, map[string]int{"dropped": dropped}, func(w io.Writer) {
			fmt.Fprintf(w, "Dropped %s.\n", english.Plural(dropped, "leaf", "leaves"))
		})
	})
}
