package standings_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/standings"
)

// season returns matches in which a player with a higher key is likelier to win.
func season(random *rand.Rand, players, length int) (matches []aggregator.Summary) {
	for range length {
		seats := random.Perm(players)
		m := aggregator.Summary{Players: []action.PublicKey{{byte(seats[0])}, {byte(seats[1])}}}
		if random.IntN(10) > 0 {
			m.Winner = new(min(1, random.IntN(seats[0]+seats[1]+2)/(seats[0]+1)))
		}
		matches = append(matches, m)
	}
	return matches
}

func ratingsOf(matches []aggregator.Summary) *standings.Ratings {
	var rated standings.Ratings
	for _, m := range matches {
		rated.Add(m)
	}
	return &rated
}

func TestTableDependsOnlyOnTheResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	matches := season(random, 20, 300)
	voided := season(random, 25, 50)
	roster := standings.Roster{{200}: "absent"}
	want := ratingsOf(matches).Rank(roster)

	random.Shuffle(len(matches), func(i, j int) { matches[i], matches[j] = matches[j], matches[i] })
	rated := ratingsOf(append(voided[:len(voided):len(voided)], matches...))
	for _, m := range voided {
		rated.Remove(m)
	}
	if got := rated.Rank(roster); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	if last := want[len(want)-1]; last.Name != "absent" || last.Rating != 1500 {
		t.Errorf("the last row is %+v", last)
	}
	records := map[action.PublicKey]standings.Record{}
	for _, row := range standings.Tally(matches, roster) {
		records[row.Key] = row.Record
	}
	for _, row := range want {
		if row.Record != records[row.Key] {
			t.Errorf("%s has %+v, and a tally gives %+v", row.Key, row.Record, records[row.Key])
		}
	}
}

// At the best fit each player's expected points are their actual points. Rounding to
// whole ratings moves an expectation by at most a seventh of a percent for each match.
func TestRatingsExplainThePoints(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, size := range [][2]int{{2, 1}, {2, 5000}, {40, 30}, {40, 50_000}} {
		matches := season(random, size[0], size[1])
		table := ratingsOf(matches).Rank(nil)
		ratings := map[action.PublicKey]float64{}
		chance := func(a, b float64) float64 { return 1 / (1 + math.Pow(10, (b-a)/400)) }
		expected := map[action.PublicKey]float64{}
		againstAnchor := 0.0
		for _, row := range table {
			ratings[row.Key] = float64(row.Rating)
			expected[row.Key] = 2 * chance(ratings[row.Key], 1500)
			againstAnchor += expected[row.Key] / float64(len(table))
		}
		for _, m := range matches {
			for seat, key := range m.Players {
				expected[key] += chance(ratings[key], ratings[m.Players[1-seat]])
			}
		}
		for _, row := range table {
			if math.Abs(expected[row.Key]-(row.Points+1)) > 0.0015*float64(row.Played+2) {
				t.Errorf("in %v, %+v is expected to have %.2f points", size, row, expected[row.Key]-1)
			}
		}
		if math.Abs(againstAnchor-1) > 0.002 {
			t.Errorf("in %v, the ratings are not centred: %f", size, againstAnchor)
		}
	}
}
