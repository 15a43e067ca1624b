package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/standings"
)

func (p *program) standings() *urfave.Command {
	return p.command(command{
		name: "standings", summary: "verify proofs, or folders of them, and rank the players",
		args: []string{"PROOF…"}, example: "tournament standings cup.json --roster players.csv",
		flags: []urfave.Flag{
			keysFlag(), outputFlag("write the standings to `FILE`"),
			&urfave.StringFlag{Name: "roster", Usage: "count only matches between the players in the CSV `FILE`"},
			&urfave.StringFlag{Name: "context", Usage: "count only matches for `EVENT`"},
			&urfave.StringFlag{Name: "referee", Usage: "count only matches with the referee `KEY`"},
			&urfave.BoolFlag{Name: "no-referee", Usage: "count only matches with no referee"},
			&urfave.BoolFlag{Name: "mixed", Usage: "add up matches of different contexts and referees"},
			&urfave.StringFlag{Name: "counted", Usage: "count only the results in `FILE`, which \"competition audit\" writes"},
			&urfave.StringFlag{Name: "format", Usage: "print a table, json or csv", Value: "table"},
		},
		run: showStandings,
	})
}

func showStandings(c call) error {
	format := strings.ToLower(c.String("format"))
	if !slices.Contains([]string{"table", "json", "csv"}, format) || c.json && c.IsSet("format") && format != "json" {
		return usage("--format is table, json or csv, and only json goes with --json")
	}
	c.json = c.json || format == "json"
	out, err := c.optionalOutput()
	if err != nil {
		return err
	}
	var roster standings.Roster
	if c.IsSet("roster") {
		roster, err = readFile(c.String("roster"), standings.ReadRoster)
		if err != nil {
			return err
		}
	}
	all, err := c.verifyAll("", out)
	if err != nil {
		return err
	}
	if !all.Valid {
		return all.Error
	}
	chosen, err := c.chooseMatches(all.Matches, roster)
	if err != nil {
		return err
	}
	rows := standings.Tally(chosen.counted, roster)
	names := c.roster()
	for i, row := range rows {
		rows[i].Name = cmp.Or(row.Name, names[row.Key])
	}
	result := standingsResult{len(chosen.counted), rows, chosen}

	var text bytes.Buffer
	switch {
	case c.json:
		err = printJSON(&text, result)
	case format == "csv":
		err = standings.WriteCSV(&text, rows)
		chosen.describe(c.stderr)
	default:
		result.describe(&text)
	}
	if err == nil && out != "" {
		err = atomicfile.Write(string(out), text.Bytes(), 0o666)
	}
	if err == nil && (out == "" || c.json) {
		_, err = text.WriteTo(c.stdout)
	}
	return err
}

type standingsResult struct {
	Matches   int             `json:"match_count"`
	Standings []standings.Row `json:"standings"`
	matchSelection
}

func (r standingsResult) describe(w io.Writer) {
	table := [][]string{standingHeadings("POINTS")}
	for _, row := range r.Standings {
		table = append(table, standingCells(row, fmt.Sprint(row.Points)))
	}
	printTable(w, table)
	r.matchSelection.describe(w)
}

func standingHeadings(last string) []string {
	return []string{"RANK", "NAME", "KEY", "PLAYED", "WON", "DRAWN", "LOST", last}
}

func standingCells(row standings.Row, last string) []string {
	return []string{
		strconv.Itoa(row.Rank), cmp.Or(row.Name, "-"), fmt.Sprintf("%.16s", row.Key), strconv.Itoa(row.Played),
		strconv.Itoa(row.Wins), strconv.Itoa(row.Draws), strconv.Itoa(row.Losses), last,
	}
}
