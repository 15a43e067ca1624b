package standings

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/aggregator"
)

// A Method is what the ranks of a table go by.
type Method string

const (
	// ByRating ranks a league of matches for two, whose players meet unevenly.
	ByRating Method = "rating"
	// ByPoints ranks a tournament of matches for two, as [Tally] does.
	ByPoints Method = "points"
	// ByBestScore ranks each player of a solo game by their best match.
	ByBestScore Method = "best_score"
	// ByPlacement ranks matches of three or more seats by [PlacementPoints].
	ByPlacement Method = "placement"
)

// MethodFor returns how a competition ranks a game with so many seats.
func MethodFor(seats int) Method {
	switch seats {
	case 1:
		return ByBestScore
	case 2:
		return ByRating
	}
	return ByPlacement
}

// Check says why the method cannot rank matches with so many seats, or returns nil if it can.
func (m Method) Check(seats int) error {
	if m == MethodFor(seats) || m == ByPoints && seats == 2 {
		return nil
	}
	fitting := string(MethodFor(seats))
	if seats == 2 {
		fitting = fmt.Sprintf("%s or %s", ByPoints, ByRating)
	}
	return fmt.Errorf("a game of %s is ranked by %s, not by %.40s", english.Plural(seats, "seat", ""), fitting, m)
}

// Rank returns the table of some finished matches, each of which the method can rank.
func (m Method) Rank(matches []aggregator.Summary, roster Roster) []Rated {
	if m == ByPoints {
		return withoutRatings(Tally(matches, roster))
	}
	league := League{Method: m}
	for _, match := range matches {
		league.Add(match)
	}
	return league.Rank(roster)
}
