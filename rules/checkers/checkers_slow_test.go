//go:build slow

package checkers_test

import (
	"math/rand/v2"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/checkers"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestMoveCountsToSevenTurns(t *testing.T) {
	t.Parallel()
	expectMoveCounts(t, len(publishedCounts))
}

func TestCircuitAgreesOnWholeGames(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, checkers.Game, 1, 2)
}

func TestStrategyBeatsRandomPlay(t *testing.T) {
	t.Parallel()
	var wins [2]int // of the strategy, and of random play
	for seed := range 10 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		_, match := begin(t, "")
		clever := seed % 2
		p := match.Position
		for !p.Outcome().Finished {
			choices := p.Choices(p.Awaited(), game.Party{})
			a := choices[random.IntN(len(choices))].Action
			if p.Awaited() == clever {
				a = p.BotAction(clever, game.Party{}, random)
			}
			p = after(t, p, a)
		}
		if winner := p.Outcome().Winner; winner != nil {
			wins[*winner^clever]++
		}
	}
	if wins[0] < 7 || wins[1] > 1 {
		t.Errorf("the strategy won %d games, and lost %d", wins[0], wins[1])
	}
}
