package cli

import (
	"fmt"
	"io"
	"strings"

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
	if seat < len(players) && names[players[seat]] != "" {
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

// outcome returns a clause such as "red wins by resignation".
func (names playerNames) outcome(players []action.PublicKey, o game.Outcome) string {
	if !o.Finished {
		return "the match is unfinished"
	}
	result := "the match is drawn"
	if o.Winner != nil {
		result = names.seat(players, *o.Winner) + " wins"
	}
	switch *o.EndedBy {
	case game.ByResignation:
		return result + " by resignation"
	case game.ByTimeout:
		return result + " by a timeout"
	}
	return result
}

// describeClaim prints what a proof says of one match.
func (names playerNames) describeClaim(w io.Writer, s aggregator.Summary) {
	fmt.Fprintf(w, "  match    %s of %s\n", s.Match, s.Game)
	names.listParties(w, s.Context, s.Players, s.Referee)
	fmt.Fprintf(w, "  result   %s\n", names.claimedResult(s))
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
