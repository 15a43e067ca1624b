package aggregator

import (
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// Before version 3, a proof file gave a match's winner, and not its scores or places. Those follow from the last state,
// so they are filled in when such a file is read, and are then verified like the rest of the claim.

// hasNewFields reports whether a claim has anything that a file of version 1 or 2 has no field for.
func (c MatchClaim) hasNewFields() bool {
	hasNewState := len(c.To.Out)+len(c.To.Rolls)+len(c.To.Seals) > 0
	return c.Scores != nil || c.Places != nil || c.Unranked || c.Entries != nil || hasNewState
}

// followsFromWinners reports whether the claim loses nothing in a file of an earlier version. In a match for two the
// winner says all that the places do, and the scores are in the last state.
func (c Claim) followsFromWinners() bool {
	for _, match := range c.Matches {
		short := match.withoutPlaces()
		if len(match.Players) != 2 || short.hasNewFields() || !short.withPlaces().Equal(match.Outcome) {
			return false
		}
	}
	return true
}

// changed returns the claim with a change made to each match, and leaves it as it was.
func (c Claim) changed(change func(MatchClaim) MatchClaim) Claim {
	c.Matches = slices.Clone(c.Matches)
	for i, match := range c.Matches {
		c.Matches[i] = change(match)
	}
	return c
}

func (c MatchClaim) withoutPlaces() MatchClaim {
	c.Scores = nil
	c.Places = nil
	return c
}

// withPlaces completes a claim from an earlier version. It corrects nothing, so a false one still fails to verify.
func (c MatchClaim) withPlaces() MatchClaim {
	if !c.Anchored || !hasKnownEnding(c.To) {
		return c
	}
	shown := c.To.Outcome()
	c.Scores = shown.Scores
	c.Places = shown.Places

	// Those versions made a winner of a solo player who played to the end.
	if len(shown.Scores) == 1 && shown.Finished && *shown.EndedBy == game.ByPlay && SameSeat(c.Winner, new(0)) {
		c.Winner = nil
	}
	return c
}

// hasKnownEnding reports whether a state that has not been checked can be asked for its outcome.
func hasKnownEnding(state game.State) bool {
	const lastEnding = 3
	ending := state.Ending.Known()
	return 0 <= ending && ending <= lastEnding && len(state.Scores) <= rules.MaxSeats
}
