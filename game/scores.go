package game

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// MOVING: use []arith.Int for State.Scores, and delete this file and arith.IntIn.

func unwrapScores(scores []rules.Int) []arith.Int {
	unwrapped := make([]arith.Int, len(scores))
	for seat := range scores {
		unwrapped[seat] = *arith.IntIn(&scores[seat])
	}
	return unwrapped
}

func wrapScores(scores []arith.Int) []rules.Int {
	wrapped := make([]rules.Int, len(scores))
	for seat, score := range scores {
		*arith.IntIn(&wrapped[seat]) = score
	}
	return wrapped
}
