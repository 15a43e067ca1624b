package competition

import (
	"cmp"
	"slices"

	"github.com/turnfold/turnfold/rollup"
)

// SeasonTerms returns what a season proof of the competition holds each match to. A proof cannot see dates, and
// cannot judge a setup that is not pinned.
func (c Competition) SeasonTerms() rollup.Terms {
	return rollup.Terms{
		Game:         c.Game,
		RulesVersion: c.RulesVersion,
		Context:      c.Context,
		Referee:      c.Referee,
		Limit:        cmp.Or(c.MaxPerPair, c.MaxAttempts),
		Setups:       c.Setups,
	}
}

// SeasonRoster returns the players with whom a season proof of the competition starts, present and former.
func (c Competition) SeasonRoster() []rollup.Entrant {
	return SeasonEntrants(slices.Concat(c.Roster, c.Former))
}

// SeasonEntrants returns some players as a season has them.
func SeasonEntrants(entrants []Entrant) []rollup.Entrant {
	converted := make([]rollup.Entrant, len(entrants))
	for i, e := range entrants {
		converted[i] = rollup.Entrant(e)
	}
	return converted
}
