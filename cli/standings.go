package cli

import (
	"bytes"
	"cmp"
	"io"
	"slices"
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
			&urfave.StringFlag{
				Name:        "rank",
				Usage:       "rank by `METHOD`: points or rating for two seats, best_score for one, placement for more",
				DefaultText: "points, best_score or placement, as the matches call for",
			},
			&urfave.StringFlag{Name: "format", Usage: "print a table, json or csv", Value: "table"},
		},
		run: showStandings,
	})
}

type standingsResult struct {
	Matches   int               `json:"match_count"`
	Standings []standings.Rated `json:"standings"`
	Rank      standings.Method  `json:"rank"`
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
	asked, err := c.askedMethod()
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
	selection, err := c.selectMatches(all.Matches, roster, asked)
	if err != nil {
		return standingsResult{}, err
	}
	method, err := c.methodFor(selection.Counted, asked)
	if err != nil {
		return standingsResult{}, err
	}
	rows := method.Rank(selection.Counted, roster)
	names := c.playerNames()
	for i, row := range rows {
		rows[i].Name = cmp.Or(row.Name, names[row.Key])
	}
	return standingsResult{Matches: len(selection.Counted), Rank: method, Standings: rows, Selection: selection}, nil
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
		err = result.Rank.WriteCSV(&text, result.Standings)
		// A CSV file has no place for notes.
		describeSelection(c.stderr, result.Selection)
	default:
		printStandings(&text, result.Rank, result.Standings)
		describeSelection(&text, result.Selection)
	}
	return text.Bytes(), err
}

// printStandings has the columns of the method's CSV, but for the points of a table that goes by rating.
func printStandings(w io.Writer, method standings.Method, rows []standings.Rated) {
	columns := method.Columns()
	if method == standings.ByRating {
		columns = slices.DeleteFunc(columns, func(column string) bool { return column == "points" })
	}
	shortHeadings := map[string]string{"wins": "WON", "draws": "DRAWN", "losses": "LOST", "best_score": "BEST"}
	var headings []string
	for _, column := range columns {
		headings = append(headings, cmp.Or(shortHeadings[column], strings.ToUpper(column)))
	}
	table := [][]string{headings}
	for _, row := range rows {
		var cells []string
		for _, column := range columns {
			cell := cmp.Or(row.Text(column), "-")
			if column == "key" {
				cell = cell[:shownKeyDigits]
			}
			cells = append(cells, cell)
		}
		table = append(table, cells)
	}
	printTable(w, table)
}
