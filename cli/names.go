package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// playerNames has the names of the keys that this home holds, and describes matches in those names.
// No name comes from a match or a proof, so nobody can pose as one of the home's players.
type playerNames map[action.PublicKey]string

func (c call) playerNames() playerNames {
	// No result depends on a name, so a command goes on without those that it cannot read.
	identities, _ := c.identities().List()
	names := playerNames{}
	for _, identity := range identities {
		names[identity.Key.Public()] = identity.Name
	}
	return names
}

// seat returns the name of the player in a seat, or else the seat's number.
func (names playerNames) seat(players []action.PublicKey, seat int) string {
	if 0 <= seat && seat < len(players) && names[players[seat]] != "" {
		return names[players[seat]]
	}
	return fmt.Sprint("seat ", seat)
}

// narrate returns the line that says what one action did.
func (names playerNames) narrate(t *game.Transition) string {
	actor := names.seat(t.After.Players(), t.Event.Seat)
	return fmt.Sprintf("%5d  %-9s  %s %s", t.After.Actions(), t.Phase, actor, t.Narrate())
}

func (names playerNames) listParties(
	w io.Writer, context string, players []action.PublicKey, referee *action.PublicKey,
) {
	if context != "" {
		fmt.Fprintf(w, "  context  %q\n", context)
	}
	for seat, key := range players {
		names.listParty(w, fmt.Sprint("seat ", seat), key)
	}
	if referee != nil {
		names.listParty(w, "referee", *referee)
	}
}

func (names playerNames) listParty(w io.Writer, role string, key action.PublicKey) {
	line := fmt.Sprintf("  %-8s %s  %s", role, key, names[key])
	fmt.Fprintln(w, strings.TrimRight(line, " "))
}

// outcome returns a clause such as "red wins by resignation", or for a solo match "red scores 120".
func (names playerNames) outcome(players []action.PublicKey, o game.Outcome) string {
	switch {
	case !o.Finished:
		return "the match is unfinished"
	case o.Unranked:
		return "the match has ended" + endedBy(o)
	case len(players) != 2 && *o.EndedBy != game.ByPlay:
		return names.ranking(players, aggregator.RankingOf(o)) + ", ending" + endedBy(o)
	}
	return names.ranking(players, aggregator.RankingOf(o)) + endedBy(o)
}

func endedBy(o game.Outcome) string {
	switch *o.EndedBy {
	case game.ByResignation:
		return " by resignation"
	case game.ByTimeout:
		return " by a timeout"
	}
	return ""
}

// ranking returns a clause such as "red wins", "red scores 120" or "red is 1st, blue 2nd and green 2nd".
func (names playerNames) ranking(players []action.PublicKey, r aggregator.Ranking) string {
	switch {
	case len(r.Scores) > 0:
		return fmt.Sprint(names.seat(players, 0), " scores ", r.Scores[0])
	case len(r.Places) > 0:
		return names.places(players, r.Places)
	case r.Winner != nil:
		return names.seat(players, *r.Winner) + " wins"
	}
	return "the match is drawn"
}

func (names playerNames) places(players []action.PublicKey, places []int) string {
	seats := make([]int, len(places))
	for seat := range seats {
		seats[seat] = seat
	}
	slices.SortStableFunc(seats, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	var clauses []string
	verb := " is "
	for _, seat := range seats {
		clauses = append(clauses, names.seat(players, seat)+verb+humanize.Ordinal(places[seat]))
		verb = " "
	}
	return english.WordSeries(clauses, "and")
}

// scores returns a phrase such as "red 3 (1st), blue 0 (2nd)".
func (names playerNames) scores(players []action.PublicKey, o game.Outcome) string {
	var phrases []string
	for seat, score := range o.Scores {
		phrase := fmt.Sprint(names.seat(players, seat), " ", score)
		if len(o.Places) > 1 && !o.Unranked {
			phrase += " (" + humanize.Ordinal(o.Places[seat]) + ")"
		}
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, ", ")
}

// describeClaim prints what a proof says of one match.
func (names playerNames) describeClaim(w io.Writer, s aggregator.Summary) {
	fmt.Fprintf(w, "  match    %s of %s\n", s.Match, s.Game)
	names.listParties(w, s.Context, s.Players, s.Referee)
	fmt.Fprintf(w, "  result   %s\n", names.claimedResult(s))
	if s.Finished && (len(s.Scores) > 1 || s.Unranked) {
		fmt.Fprintf(w, "  scores   %s\n", names.scores(s.Players, s.Outcome))
	}
}

func (names playerNames) claimedResult(s aggregator.Summary) string {
	actions := english.Plural(s.Actions, "legal action", "")
	switch {
	case s.Finished:
		return fmt.Sprintf("after %s, %s", actions, names.outcome(s.Players, s.Outcome))
	case s.Anchored:
		return "none: only the match's first " + actions
	}
	return fmt.Sprintf("none: %s from action %d, if the match ever reached that state", actions, s.FirstAction)
}
