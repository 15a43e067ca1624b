package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func (c call) results(api *client.Client, idPrefix string) (found []client.Result, err error) {
	for result, err := range api.Results(c.Context.Context, c.Args().First()) {
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(result.Match.String(), idPrefix) {
			found = append(found, result)
		}
	}
	return found, nil
}

func listResults(c call, api *client.Client) error {
	competition, err := api.Competition(c.Context.Context, c.Args().First())
	if err != nil {
		return err
	}
	results, err := c.results(api, "")
	if err != nil {
		return err
	}
	return report(c, client.ResultPage{Matches: results}, func(w io.Writer) {
		rows := [][]string{{"MATCH", "RECEIVED", "PLAYERS", "WINNER", "NOTE"}}
		names := competition.AllNames()
		for _, r := range results {
			var players []string
			for _, key := range r.Players {
				players = append(players, cmp.Or(names[key], key.String()[:16]))
			}
			winner := "-"
			if seat := r.AsRuled().Winner; seat != nil && *seat >= 0 && *seat < len(players) && !r.Suspended {
				winner = players[*seat]
			}
			rows = append(rows, []string{
				r.Match.String()[:12], r.Received.Local().Format(time.DateTime), strings.Join(players, " v "), winner,
				strings.Join(notesOn(r), ", "),
			})
		}
		printTable(w, rows)
	})
}

func notesOn(r client.Result) (notes []string) {
	if r.Void {
		notes = append(notes, "void")
	}
	if len(r.Disputes) > 0 {
		notes = append(notes, "disputed")
	}
	if r.Suspended {
		notes = append(notes, "suspended")
	}
	if r.Ruling != nil {
		notes = append(notes, "ruled on by the "+string(r.Ruling.By))
	}
	return notes
}

func showTable(c call, api *client.Client) error {
	table, err := api.Standings(c.Context.Context, c.Args().First())
	if err != nil {
		return err
	}
	return report(c, table, func(w io.Writer) {
		describeRatings(w, table.Standings)
		listMatches(w, suspendedHeading, table.Suspended)
	})
}

const suspendedHeading = "Disputed, and not counted until a ruling:"

// listMatches prints nothing if there are none.
func listMatches(w io.Writer, heading string, matches []game.Digest) {
	if len(matches) > 0 {
		fmt.Fprintln(w, heading)
	}
	for _, match := range matches {
		fmt.Fprintln(w, " ", match)
	}
}

func describeRatings(w io.Writer, table []standings.Rated) {
	rows := [][]string{standingHeadings("RATING")}
	for _, rated := range table {
		rating := "-"
		if rated.Played > 0 {
			rating = strconv.Itoa(rated.Rating)
		}
		rows = append(rows, standingCells(rated.Row, rating))
	}
	printTable(w, rows)
}
