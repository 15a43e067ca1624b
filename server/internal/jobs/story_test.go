package jobs

import (
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/wolf"
)

func TestLibraryIsBoundedByPositions(t *testing.T) {
	l, err := newLibrary()
	if err != nil {
		t.Fatal(err)
	}
	var stories [3]story
	for i := range stories {
		h, _, err := game.Simulation{Game: wolf.Game, Seed: int64(i)}.Start(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		stories[i] = story{marks: make([]*game.Position, maxPositions*2/5), last: h.Position}
	}
	for _, i := range []int{0, 1, 0, 0, 2} {
		l.put(stories[i])
	}
	for i, want := range []bool{true, false, true} {
		if _, kept := l.get(stories[i].last.Match()); kept != want {
			t.Errorf("story %d: kept is %t", i, kept)
		}
	}
}
