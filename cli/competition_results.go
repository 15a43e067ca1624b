package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/turnfold/turnfold/aggregator"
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
		names := distinctNames(shown)
		rows := [][]string{{"MATCH", "RECEIVED", "PLAYERS", resultHeading(shown.Rank), "NOTE"}}
		for _, result := range results {
			rows = append(rows, resultCells(result, names))
		}
		printTable(w, rows)
	})
}

// distinctNames adds the start of their key to the name of each player who shares it with another.
func distinctNames(c competition.Competition) standings.Roster {
	bearers := map[string]int{}
	for _, entrant := range slices.Concat(c.Roster, c.Former) {
		bearers[entrant.Name]++
	}
	names := c.AllNames()
	successors := c.Successors()
	for key, name := range names {
		if bearers[name] > 1 {
			names[key] = fmt.Sprintf("%s (%.16s)", name, successors.Of(key))
		}
	}
	return names
}

func resultCells(r competition.Result, names standings.Roster) []string {
	var players []string
	for _, key := range r.Players {
		players = append(players, cmp.Or(names[key], fmt.Sprintf("%.16s", key)))
	}
	return []string{
		fmt.Sprintf("%.12s", r.Match),
		r.Received.Local().Format(time.DateTime),
		strings.Join(players, " v "),
		resultCell(r, players),
		strings.Join(notesOn(r), ", "),
	}
}

func resultHeading(method standings.Method) string {
	switch method {
	case standings.ByBestScore:
		return "SCORE"
	case standings.ByPlacement:
		return "PLACES"
	}
	return "WINNER"
}

// resultCell gives the score of a solo match, the places of three or more seats, or else the winner.
func resultCell(r competition.Result, players []string) string {
	ranking := aggregator.RankingOf(r.AsRuled().Outcome)
	seat := ranking.Winner
	switch {
	case r.Suspended:
		return "-"
	case len(ranking.Scores) > 0:
		return strconv.Itoa(ranking.Scores[0])
	case len(ranking.Places) > 0:
		return bySeat(ranking.Places)
	case seat != nil && *seat >= 0 && *seat < len(players): // The seat comes from the server.
		return players[*seat]
	}
	return "-"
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
		printStandings(w, table.Rank, table.Standings)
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
