package standings_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/standings"
)

func TestRanking(t *testing.T) {
	// Each row of a table is written as rank, key, wins, draws and losses. The player z is only on the roster.
	cases := []struct{ name, results, want string }{
		{"b beat a", "b>a a>c d>b a>d b>c c=d", "1b:2-0-1 2a:2-0-1 3d:1-1-1 4c:0-1-2 0z:0-0-0"},
		{"nothing separates them", "a>b b>c c>a", "1a:1-0-1 1b:1-0-1 1c:1-0-1 0z:0-0-0"},
		{"b has more wins", "a=c a=d b>e", "1b:1-0-0 2a:0-2-0 3c:0-1-0 3d:0-1-0 5e:0-0-1 0z:0-0-0"},
	}
	random := rand.New(rand.NewPCG(1, 1))
	roster := standings.Roster{{'z'}: "absent"}
	for _, c := range cases {
		matches := results(c.results)
		for range 5 {
			shuffle(random, matches)
			var got []string
			for _, r := range standings.Tally(matches, roster) {
				got = append(got, fmt.Sprintf("%d%c:%d-%d-%d", r.Rank, r.Key[0], r.Wins, r.Draws, r.Losses))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s: got %v", c.name, got)
			}
		}
	}
}
