//go:build slow

package bench

import (
	"testing"

	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules/compass"
)

func TestEveryComparison(t *testing.T) {
	r := must(Run(t.Context(), Options{Game: nim.Game, Count: 1, Actions: 7, BaselineDomain: 16}))
	checkReport(t, r, 1)
	if len(r.Comparisons) != len(Comparisons()) {
		t.Errorf("it made %d comparisons", len(r.Comparisons))
	}
	if got := r.findComparison("game").BaselineActions; got != 3 {
		t.Errorf("gnark-recursion proved %d actions, not 3", got)
	}
}

func TestGameWithSecrets(t *testing.T) {
	opts := Options{
		Game:           compass.Game,
		Only:           []string{"prove-action", "game"},
		Count:          1,
		Actions:        12,
		BaselineDomain: 16,
	}
	checkReport(t, must(Run(t.Context(), opts)), 1)
}
