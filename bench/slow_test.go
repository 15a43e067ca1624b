//go:build slow

package bench

import (
	"slices"
	"testing"

	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/compass"
)

func TestEveryDefaultComparison(t *testing.T) {
	r := must(Run(t.Context(), Options{Game: nim.Game, Count: 1, Actions: 7, BaselineDomain: 16}))
	checkReport(t, r, 1)
	if len(r.Comparisons) != len(Comparisons())-1 {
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

// The baseline of merge takes minutes and many gigabytes, so its parts are tested apart.
func TestOurSideOfMerge(t *testing.T) {
	home := t.TempDir()
	r := must(Run(t.Context(), Options{Game: nim.Game, Only: []string{"merge"}, NoBaseline: true, KeysHome: home}))
	merge := *r.findComparison("merge")
	if merge.Proofs != 2 || merge.Ours.PeakBytes == 0 {
		t.Errorf("it reports %+v", merge)
	}
	checkStages(t, merge)
	for _, stage := range []string{
		"check files", "store", "check result",
		"lift key load", "lift solve", "lift msm-h",
		"join key load", "join fft",
	} {
		if !slices.Contains(stageNames(merge), stage) {
			t.Errorf("%q is not among %q", stage, stageNames(merge))
		}
	}
	own := must(keys.Open(home, "bench", keys.Options{})).Verifier()
	for _, name := range []string{"lift/1", "join/1"} {
		c := *r.findCircuit(name)
		checkSections(t, c)
		if proved := must(own.Key(name)).CircuitDigest; proved != c.Digest {
			t.Errorf("%s was proved as %s, but reported as %s", name, proved, c.Digest)
		}
	}
}
