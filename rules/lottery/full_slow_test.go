//go:build slow

package lottery

import (
	"testing"

	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestAFullRound(t *testing.T) {
	t.Parallel()
	h, played := simulate(t, 1, Actions(maxTickets))
	checkPayouts(t, played)

	// The circuits take the last purchases, the draw, and the last tallies and claims.
	kit := rulestest.New(t, Game)
	lastTally := maxTickets + maxTickets/pageSize
	for _, i := range []int{maxTickets - 1, maxTickets, lastTally, len(played) - 2} {
		if !kit.Action().Proves(played[i].Witness) {
			t.Errorf("the circuit refuses action %d", i+1)
		}
	}
	kit.CheckPacks(played[maxTickets-Game.PackSize : maxTickets+Game.PackSize])
	kit.CheckPacks(played[lastTally-Game.PackSize/2:][:Game.PackSize])

	h.Position = played[maxTickets].Before
	if err := kit.Try(h, anyPurchase("late")); rulestest.Code(err) != SoldOut {
		t.Errorf("one more ticket gives %v", err)
	}
}

func TestKit(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, Game)
}
