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

	"github.com/turnfold/turnfold/standings"
)

func (p *program) standings() *urfave.Command {
	return p.command(command{
		name:    "standings",
		summary: "verify proofs, or folders of them, and rank the players",
		args:    []string{"PROOF…"},
		example: "tournament standings cup.json --roster players.csv",
		flags: []urfave.Flag{
			keysFlag(),
			outputFlag("write the standings to `FILE`"),
			&urfave.StringFlag{Name: "roster", Usage: "count only matches between the players in the CSV `FILE`"},
			&urfave.StringFlag{Name: "context", Usage: "count only matches for `EVENT`"},
			&urfave.StringFlag{Name: "referee", Usage: "count only matches with the referee `KEY`"},
			&urfave.BoolFlag{Name: "no-referee", Usage: "count only matches with no referee"},
			&urfave.BoolFlag{Name: "mixed", Usage: "add up matches of different contexts and referees"},
			&urfave.StringFlag{
				Name:  "counted",
				Usage: "count only the results in `FILE`, which \"competition audit\" writes",
			},
			&urfave.StringFlag{Name: "format", Usage: "print a table, json or csv", Value: "table"},
		},
		run: showStandings,
	})
}

type standingsResult struct {
	Matches   int             `json:"match_count"`
	Standings []standings.Row `json:"standings"`
	standings.Selection
}

func showStandings(c call) error {
	format, err := c.standingsFormat()
	if err != nil {
		return err
	}
	c.json = format == "json"
	out, err := c.optionalOutput()
	if err != nil {
		return err
	}
	result, err := c.rankPlayers(out)
	if err != nil {
		return err
	}
	text, err := c.formatStandings(result, format)
	if err != nil {
		return err
	}
	if err := out.writeBytes(text); err != nil {
		return err
	}
	// A JSON result is printed even if it also went to a file.
	if out == noOutput || c.json {
		_, err = c.stdout.Write(text)
	}
	return err
}

// standingsFormat returns "table", "json" or "csv".
func (c call) standingsFormat() (string, error) {
	if c.json && !c.IsSet("format") {
		return "json", nil
	}
	format := strings.ToLower(c.String("format"))
	isKnown := slices.Contains([]string{"table", "json", "csv"}, format)
	if !isKnown || c.json && format != "json" {
		return "", usage("--format is table, json or csv, and only json goes with --json")
	}
	return format, nil
}

// rankPlayers verifies the proofs, and makes the table of the matches that count.
func (c call) rankPlayers(out output) (standingsResult, error) {
	roster, err := c.optionalRoster()
	if err != nil {
		return standingsResult{}, err
	}
	all, err := c.verifyAll(gameOrTournament, out)
	if err != nil {
		return standingsResult{}, err
	}
	if !all.Valid {
		return standingsResult{}, all.Error
	}
	selection, err := c.selectMatches(all.Matches, roster)
	if err != nil {
		return standingsResult{}, err
	}
	rows := standings.Tally(selection.Counted, roster)
	names := c.playerNames()
	for i, row := range rows {
		rows[i].Name = cmp.Or(row.Name, names[row.Key])
	}
	return standingsResult{Matches: len(selection.Counted), Standings: rows, Selection: selection}, nil
}

// optionalRoster returns nil if there is no --roster.
func (c call) optionalRoster() (standings.Roster, error) {
	if !c.IsSet("roster") {
		return nil, nil
	}
	return readFile(c.String("roster"), standings.ReadRoster)
}

func (c call) formatStandings(result standingsResult, format string) ([]byte, error) {
	var text bytes.Buffer
	var err error
	switch format {
	case "json":
		err = printJSON(&text, result)
	case "csv":
		err = standings.WriteCSV(&text, result.Standings)
		// A CSV file has no place for notes.
		describeSelection(c.stderr, result.Selection)
	default:
		printStandings(&text, result.Standings)
		describeSelection(&text, result.Selection)
	}
	return text.Bytes(), err
}

func printStandings(w io.Writer, rows []standings.Row) {
	table := [][]string{standingHeadings("POINTS")}
	for _, row := range rows {
		table = append(table, standingCells(row, fmt.Sprint(row.Points)))
	}
	printTable(w, table)
}

// standingHeadings leaves the last column to the caller, as a table goes by points or by rating.
func standingHeadings(last string) []string {
	return []string{"RANK", "NAME", "KEY", "PLAYED", "WON", "DRAWN", "LOST", last}
}

func standingCells(row standings.Row, last string) []string {
	return []string{
		strconv.Itoa(row.Rank),
		cmp.Or(row.Name, "-"),
		fmt.Sprintf("%.16s", row.Key),
		strconv.Itoa(row.Played),
		strconv.Itoa(row.Wins),
		strconv.Itoa(row.Draws),
		strconv.Itoa(row.Losses),
		last,
	}
}
