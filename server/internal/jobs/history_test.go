package jobs

import (
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/wolf"
)

func TestHistoryCacheIsBoundedByPositions(t *testing.T) {
	cache, err := newHistoryCache()
	if err != nil {
		t.Fatal(err)
	}
	var histories [3]history
	for i := range histories {
		h, _, err := game.Simulation{Game: wolf.Game, Seed: int64(i)}.Start(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		histories[i] = history{checkpoints: make([]*game.Position, maxPositions*2/5), last: h.Position}
	}
	// Only two fit, and the second is then the one that was used longest ago.
	for _, i := range []int{0, 1, 0, 0, 2} {
		cache.put(histories[i])
	}
	for i, want := range []bool{true, false, true} {
		if _, kept := cache.get(histories[i].last.Match()); kept != want {
			t.Errorf("history %d: kept is %t", i, kept)
		}
	}
}
