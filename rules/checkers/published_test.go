package checkers_test

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
)

// publishedCounts are the numbers of legal sequences of 1 to 7 whole turns (OEIS A133046).
var publishedCounts = []int{7, 49, 302, 1_469, 7_361, 36_768, 179_740}

func TestMoveCounts(t *testing.T) {
	t.Parallel()
	expectMoveCounts(t, 4)
}

func expectMoveCounts(t *testing.T, depth int) {
	t.Helper()
	_, match := begin(t, "")

	// Sequences that lead to one board go on alike, so each board is played on from only once.
	reached := map[string]*reach{"": {position: match.Position, ways: 1}}
	for turns, want := range publishedCounts[:depth] {
		next := map[string]*reach{}
		for _, r := range reached {
			playTurn(t, r.position, r.ways, next)
		}
		reached = next

		got := 0
		for _, r := range reached {
			got += r.ways
		}
		if got != want {
			t.Fatalf("there are %d sequences of %d turns, want %d", got, turns+1, want)
		}
	}
}

// A reach is a position, and how many sequences lead to its board.
type reach struct {
	position *game.Position
	ways     int
}

// playTurn adds each way to finish the turn to reached, by its view.
func playTurn(t *testing.T, p *game.Position, ways int, reached map[string]*reach) {
	t.Helper()
	for _, choice := range p.Choices(p.Awaited(), game.Party{}) {
		next := after(t, p, choice.Action)
		if next.Turns() == p.Turns() {
			playTurn(t, next, ways, reached)
			continue
		}
		view, err := next.View()
		if err != nil {
			t.Fatal(err)
		}
		if reached[string(view)] == nil {
			reached[string(view)] = &reach{position: next}
		}
		reached[string(view)].ways += ways
	}
}

func TestPublishedGames(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it plays thousands of moves")
	text, err := os.ReadFile("testdata/games.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	games := 0
	for line := range strings.Lines(string(text)) {
		games++
		var published struct {
			Moves [][]int `json:"moves"`
			Board string  `json:"board"`
		}
		if err := json.Unmarshal([]byte(line), &published); err != nil {
			t.Fatal(err)
		}
		_, match := begin(t, "")
		p := match.Position
		for turn, squares := range published.Moves {
			for i, to := range squares[1:] {
				p = after(t, p, move(turn%2, squares[i], to))
			}
			if p.Turns() != turn+1 {
				t.Fatalf("in game %d, the rules do not end turn %d", games, turn+1)
			}
		}
		if got := viewOf(t, p).Board; got != published.Board {
			t.Errorf("game %d ends on %s, want %s", games, got, published.Board)
		}
	}
	if games != 55 {
		t.Errorf("there are %d games", games)
	}
}
