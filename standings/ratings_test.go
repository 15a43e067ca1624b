package standings_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/standings"
)

// season returns matches in which a player with a higher key is likelier to win.
func season(random *rand.Rand, players, length int) []aggregator.Summary {
	var matches []aggregator.Summary
	for range length {
		order := random.Perm(players)
		first := order[0]
		second := order[1]
		match := aggregator.Summary{Players: []action.PublicKey{{byte(first)}, {byte(second)}}}
		if isDraw := random.IntN(10) == 0; !isDraw {
			// The odds are first+1 to second+1.
			winner := 1
			if random.IntN(first+second+2) <= first {
				winner = 0
			}
			match.Winner = &winner
		}
		matches = append(matches, match)
	}
	return matches
}

func ratingsOf(matches []aggregator.Summary) *standings.Ratings {
	var ratings standings.Ratings
	for _, m := range matches {
		ratings.Add(m)
	}
	return &ratings
}

func TestTableDependsOnlyOnTheResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	matches := season(random, 20, 300)
	voided := season(random, 25, 50)
	roster := standings.Roster{{200}: "absent"}
	want := ratingsOf(matches).Rank(roster)

	shuffle(random, matches)
	ratings := ratingsOf(slices.Concat(voided, matches))
	for _, m := range voided {
		ratings.Remove(m)
	}
	if got := ratings.Rank(roster); !reflect.DeepEqual(got, want) {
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

func TestRatingsExplainThePoints(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, size := range []struct{ players, matches int }{{2, 1}, {2, 5000}, {40, 30}, {40, 50_000}} {
		t.Run(fmt.Sprintf("%d players, %d matches", size.players, size.matches), func(t *testing.T) {
			expectBestFit(t, season(random, size.players, size.matches))
		})
	}
}

// chance is how likely a player with the first rating is to beat one with the second.
func chance(a, b int) float64 { return 1 / (1 + math.Pow(10, float64(b-a)/400)) }

// expectBestFit checks that each player's expected points are their actual points. Both include a win and
// a loss against an imaginary player, who is rated 1500.
func expectBestFit(t *testing.T, matches []aggregator.Summary) {
	t.Helper()
	table := ratingsOf(matches).Rank(nil)
	rating := map[action.PublicKey]int{}
	expected := map[action.PublicKey]float64{}
	meanAgainstImaginary := 0.0
	for _, row := range table {
		rating[row.Key] = row.Rating
		expected[row.Key] = 2 * chance(row.Rating, 1500)
		meanAgainstImaginary += expected[row.Key] / float64(len(table))
	}
	for _, match := range matches {
		for seat, key := range match.Players {
			opponent := match.Players[1-seat]
			expected[key] += chance(rating[key], rating[opponent])
		}
	}
	// Rounding to whole ratings moves an expectation by at most a seventh of a percent for each match.
	const roundingPerMatch = 0.0015
	for _, row := range table {
		actual := row.Points + 1
		if math.Abs(expected[row.Key]-actual) > roundingPerMatch*float64(row.Played+2) {
			t.Errorf("%+v is expected to have %.2f points", row, expected[row.Key]-1)
		}
	}
	if math.Abs(meanAgainstImaginary-1) > 0.002 {
		t.Errorf("the ratings are not centred: %f", meanAgainstImaginary)
	}
}
