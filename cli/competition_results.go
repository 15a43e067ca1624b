package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func listResults(c call, api *client.Client) error {
	ctx := c.Context.Context
	shown, err := api.Competition(ctx, c.competitionID())
	if err != nil {
		return err
	}
	results, err := api.FindResults(ctx, c.competitionID(), "")
	if err != nil {
		return err
	}
	return report(c, httpapi.ResultPage{Matches: results}, func(w io.Writer) {
		names := shown.AllNames()
		rows := [][]string{{"MATCH", "RECEIVED", "PLAYERS", "WINNER", "NOTE"}}
		for _, result := range results {
			rows = append(rows, resultCells(result, names))
		}
		printTable(w, rows)
	})
}

func resultCells(r competition.Result, names standings.Roster) []string {
	var players []string
	for _, key := range r.Players {
		players = append(players, cmp.Or(names[key], fmt.Sprintf("%.16s", key)))
	}
	winner := "-"
	// The seat comes from the server, and so may be out of range.
	seat := r.AsRuled().Winner
	if !r.Suspended && seat != nil && *seat >= 0 && *seat < len(players) {
		winner = players[*seat]
	}
	return []string{
		fmt.Sprintf("%.12s", r.Match),
		r.Received.Local().Format(time.DateTime),
		strings.Join(players, " v "),
		winner,
		strings.Join(notesOn(r), ", "),
	}
}

func notesOn(r competition.Result) []string {
	var notes []string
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
	table, err := api.Standings(c.Context.Context, c.competitionID())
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
