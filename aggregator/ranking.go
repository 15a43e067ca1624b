package aggregator

import (
	"slices"

	"github.com/turnfold/turnfold/game"
)

// A Ranking is as much of an outcome as a table goes by. Two endings of a match are different results only if their
// rankings differ, so a loser who resigns one action sooner has not made a dispute.
type Ranking struct {
	// Winner is the seat that is first alone, or nil if there is none. In a match for two, nothing else is ranked.
	Winner *int `json:"winner"`
	// Scores are set for a solo match, and for an unranked game.
	Scores []int `json:"scores,omitzero"`
	// Places are set for a match of three or more seats.
	Places []int `json:"places,omitzero"`
}

// RankingOf returns what is ranked of the outcome of a finished match.
func RankingOf(o game.Outcome) Ranking {
	switch {
	case o.Unranked || len(o.Scores) == 1:
		return Ranking{Scores: o.Scores}
	case len(o.Places) > 2:
		return Ranking{Winner: o.Winner, Places: o.Places}
	}
	return Ranking{Winner: o.Winner}
}

// RankingBy ranks two or more seats by a number for each, of which the lowest is best.
func RankingBy(order []int) Ranking {
	var outcome game.Outcome
	sorted := slices.Sorted(slices.Values(order))
	for _, own := range order {
		seatsAhead := slices.Index(sorted, own)
		outcome.Places = append(outcome.Places, seatsAhead+1)
	}
	first := slices.Index(outcome.Places, 1)
	isShared := slices.Contains(outcome.Places[first+1:], 1)
	if first >= 0 && !isShared {
		outcome.Winner = &first
	}
	return RankingOf(outcome)
}

// Equal reports whether two rankings are the same result.
func (r Ranking) Equal(other Ranking) bool {
	return SameSeat(r.Winner, other.Winner) &&
		slices.Equal(r.Scores, other.Scores) && slices.Equal(r.Places, other.Places)
}

// Fits reports whether a ruling could give this ranking to the match that has a proved outcome. It can give any
// order of the seats, but no score that was not proved.
func (r Ranking) Fits(proved game.Outcome) bool {
	own := RankingOf(proved)
	switch {
	case own.Scores != nil:
		return r.Equal(own)
	case own.Places != nil:
		return len(r.Places) == len(own.Places) && r.Equal(RankingBy(r.Places))
	}
	return r.Scores == nil && r.Places == nil && (r.Winner == nil || *r.Winner == 0 || *r.Winner == 1)
}

// Apply returns an outcome with this ranking in place of its own. The ranking must fit it.
func (r Ranking) Apply(o game.Outcome) game.Outcome {
	o.Winner = r.Winner
	switch {
	case r.Scores != nil:
		o.Scores = r.Scores
	case r.Places != nil:
		o.Places = r.Places
	case r.Winner == nil:
		o.Places = []int{1, 1}
	case *r.Winner == 0:
		o.Places = []int{1, 2}
	default:
		o.Places = []int{2, 1}
	}
	return o
}

// Outranks reports whether an ending stands in place of another of the same match, with no dispute. That is so in an
// unranked game, if it has a higher score and no lower one.
func (s Summary) Outranks(other Summary) bool {
	if !s.Unranked || len(s.Scores) != len(other.Scores) {
		return false
	}
	for seat, score := range s.Scores {
		if score < other.Scores[seat] {
			return false
		}
	}
	return !slices.Equal(s.Scores, other.Scores)
}
