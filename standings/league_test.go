package standings_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

// scored returns a finished match in which each letter of players has a score, and the highest is first.
func scored(id int, players string, scores ...int) aggregator.Summary {
	match := aggregator.Summary{Match: game.Digest{uint64(id)}}
	match.Outcome = game.Outcome{Finished: true, Scores: scores, Places: []int{1}}
	var order []int
	for seat, score := range scores {
		match.Players = append(match.Players, action.PublicKey{players[seat]})
		order = append(order, -score)
	}
	if len(scores) > 1 {
		match.Outcome = aggregator.RankingBy(order).Apply(match.Outcome)
	}
	return match
}

// tableText writes the rows of a CSV file, with each player's letter for their name and key.
func tableText(method standings.Method, matches ...aggregator.Summary) string {
	var rows []string
	for _, row := range method.Rank(matches, standings.Roster{{'z'}: "absent"}) {
		cells := []string{row.Text("rank") + string(row.Key[:1])}
		for _, column := range method.Columns()[3:] {
			cells = append(cells, row.Text(column))
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return strings.Join(rows, " ")
}

func TestBestScores(t *testing.T) {
	got := tableText(standings.ByBestScore,
		scored(1, "a", 5), scored(2, "a", 40), scored(3, "a", 7), scored(4, "b", 40), scored(5, "c", 0))
	if want := "1a,3,40 1b,1,40 3c,1,0 z,0,"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPlacement(t *testing.T) {
	// The cells are played, wins, draws, losses and points.
	got := tableText(standings.ByPlacement, scored(1, "abcd", 9, 5, 5, 1), scored(2, "bea", 3, 3, 0))
	if want := "1a,2,1,0,1,3 2b,2,0,1,1,3 3c,1,0,0,1,1.5 3e,1,0,1,0,1.5 5d,1,0,0,1,0 z,0,0,0,0,0"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func randomMatches(random *rand.Rand, seats, count int) []aggregator.Summary {
	var matches []aggregator.Summary
	for id := range count {
		var players []byte
		var scores []int
		for _, player := range random.Perm(10)[:seats] {
			players = append(players, byte('a'+player))
			scores = append(scores, random.IntN(6))
		}
		matches = append(matches, scored(id, string(players), scores...))
	}
	return matches
}

func TestALeagueDependsOnlyOnTheResultsThatAreLeft(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for seats := 1; seats <= 8; seats++ {
		method := standings.MethodFor(seats)
		kept := randomMatches(random, seats, 12)
		voided := randomMatches(random, seats, 30)
		all := slices.Concat(kept, voided)
		shuffle(random, all)
		league := standings.League{Method: method}
		for _, match := range all {
			league.Add(match)
		}
		for _, match := range voided {
			league.Remove(match)
		}
		table := league.Rank(nil)
		if want := method.Rank(kept, nil); !reflect.DeepEqual(table, want) || league.Matches() != len(kept) {
			t.Errorf("with %d seats, got %v\nwant %v", seats, table, want)
		}
		// Each two seats of a match share one point.
		points := 0.0
		for _, row := range table {
			points += row.Points
		}
		if want := len(kept) * seats * (seats - 1) / 2; points != float64(want) {
			t.Errorf("with %d seats there are %v points, not %d", seats, points, want)
		}
	}
}

func TestTalliesGiveTheTableOfTheirMatches(t *testing.T) {
	a := action.PublicKey{'a'}
	pairs := standings.League{Method: standings.ByRating}
	pairs.AddPair(a, action.PublicKey{'b'}, standings.Record{Played: 4, Wins: 2, Draws: 1, Losses: 1})
	if got := pairs.Rank(nil); !reflect.DeepEqual(got, standings.ByRating.Rank(results("a>b a>b b>a a=b"), nil)) {
		t.Errorf("a pair's tally gives %v", got)
	}
	scores := standings.League{Method: standings.ByBestScore}
	scores.AddScores(a, 2, 9)
	matches := []aggregator.Summary{scored(1, "a", 9), scored(2, "a", 3)}
	if got := scores.Rank(nil); !reflect.DeepEqual(got, standings.ByBestScore.Rank(matches, nil)) {
		t.Errorf("a best score gives %v", got)
	}
}

func TestAScoreIsRequiredOfTheRightPlayer(t *testing.T) {
	matches := []aggregator.Summary{scored(1, "ab", 3, 8), scored(2, "ac", 2, 1), scored(3, "d", 50)}
	a := &action.PublicKey{'a'}
	for best, requirement := range map[int]standings.Requirement{50: {}, 3: {Player: a}, 2: {Winner: a}} {
		requirement.Score = new(best)
		if _, err := requirement.Check(matches); err != nil {
			t.Errorf("a score of %d gives %v", best, err)
		}
		requirement.Score = new(best + 1)
		if _, err := requirement.Check(matches); !errors.Is(err, standings.ErrNotShown) {
			t.Errorf("a score of %d gives %v", best+1, err)
		}
	}
	unfinished := scored(4, "a", 99)
	unfinished.Finished = false
	_, err := standings.Requirement{Score: new(0)}.Check([]aggregator.Summary{unfinished})
	if !errors.Is(err, standings.ErrNotShown) {
		t.Errorf("an unfinished match gives %v", err)
	}
}

func TestACountedFileChoosesScoresAndRulesOnPlaces(t *testing.T) {
	endings := []aggregator.Summary{scored(1, "a", 5), scored(1, "a", 9), scored(2, "abc", 3, 2, 1)}
	file := standings.CountedFile{
		Winners: map[game.Digest]*int{{1}: nil, {2}: new(2)},
		Scores:  map[game.Digest][]int{{1}: {5}},
		Places:  map[game.Digest][]int{{2}: {3, 2, 1}},
		Moved:   standings.Successors{{'a'}: {'x'}},
		Ruled:   []game.Digest{{1}, {2}},
	}
	text, err := file.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	read, err := standings.ReadCounted(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	selection, err := read.Select(endings)
	if err != nil || len(selection.Counted) != 2 {
		t.Fatalf("it selects %v (%v)", selection, err)
	}
	for _, match := range selection.Counted {
		isAsListed := match.Scores[0] == 5 || slices.Equal(match.Places, []int{3, 2, 1})
		if !isAsListed || match.Players[0] != (action.PublicKey{'x'}) {
			t.Errorf("it counts %+v", match)
		}
	}

	// Not even a ruling gives a score that has no proof.
	read.Scores[game.Digest{1}] = []int{60}
	if _, err := read.Select(endings); !errors.Is(err, standings.ErrNotShown) {
		t.Errorf("an unproved score gives %v", err)
	}
}

func TestAMisfitMethodIsToldEveryOneThatFits(t *testing.T) {
	t.Parallel()
	for seats, fitting := range map[int]string{2: "points or rating", 3: "placement"} {
		err := standings.ByBestScore.Check(seats)
		if err == nil || !strings.Contains(err.Error(), "ranked by "+fitting+", not by best_score") {
			t.Errorf("with %d seats: %v", seats, err)
		}
	}
}
