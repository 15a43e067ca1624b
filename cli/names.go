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

// A roster has the names of the keys that this home holds. No file supplies names.
type roster map[action.PublicKey]string

func (c call) roster() roster {
	names := roster{}
	identities, _ := c.identities().List() // names are a courtesy, which no result waits on
	for _, identity := range identities {
		names[identity.Key.Public()] = identity.Name
	}
	return names
}

func (r roster) seat(players []action.PublicKey, seat int) string {
	if seat < len(players) && r[players[seat]] != "" {
		return r[players[seat]]
	}
	return fmt.Sprint("seat ", seat)
}

func (r roster) narrate(t *game.Transition) string {
	return fmt.Sprintf("%5d  %-9s  %s %s", t.After.Actions(), t.Phase, r.seat(t.After.Players(), t.Event.Seat), t.Narrate())
}

func (r roster) listParties(w io.Writer, context string, players []action.PublicKey, referee *action.PublicKey) {
	list := func(role string, key action.PublicKey) {
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("  %-8s %s  %s", role, key, r[key]), " "))
	}
	if context != "" {
		fmt.Fprintf(w, "  context  %q\n", context)
	}
	for seat, key := range players {
		list(fmt.Sprint("seat ", seat), key)
	}
	if referee != nil {
		list("referee", *referee)
	}
}

func (r roster) verdict(players []action.PublicKey, o game.Outcome) string {
	if !o.Finished {
		return "the match is unfinished"
	}
	how := map[game.Ending]string{game.ByResignation: " by resignation", game.ByTimeout: " by a timeout"}[*o.EndedBy]
	if o.Winner == nil {
		return "the match is drawn" + how
	}
	return r.seat(players, *o.Winner) + " wins" + how
}

func (r roster) describeClaim(w io.Writer, s aggregator.Summary) {
	fmt.Fprintf(w, "  match    %s of %s\n", s.Match, s.Game)
	r.listParties(w, s.Context, s.Players, s.Referee)
	actions := english.Plural(s.Actions, "legal action", "")
	switch {
	case s.Finished:
		fmt.Fprintf(w, "  result   after %s, %s\n", actions, r.verdict(s.Players, s.Outcome))
	case s.Anchored:
		fmt.Fprintf(w, "  result   none: only the match's first %s\n", actions)
	default:
		fmt.Fprintf(w, "  result   none: %s from action %d, if the match ever reached that state\n", actions, s.FirstAction)
	}
}
