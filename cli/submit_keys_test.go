package cli

import (
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
)

func TestSubmitFetchesOnePinnedFold(t *testing.T) {
	played, err := game.Simulation{Game: nim.Game, Actions: 25}.Play(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		pinned []string
		memory uint64
		want   string
	}{
		"a fine fold holds it":    {[]string{"fold/18", "fold/17.3", "fold/17"}, 0, "fold/17.3"},
		"only coarse folds":       {[]string{"fold/17", "fold/18", "fold/19"}, 0, "fold/18"},
		"no fold holds it":        {[]string{"fold/16", "fold/17"}, 0, "fold/17"},
		"the memory is short":     {[]string{"fold/16", "fold/17", "fold/18"}, 1e9, "fold/17"},
		"no fold fits the memory": {[]string{"fold/17", "fold/18"}, 1, "fold/17"},
	} {
		var target competition.Competition
		for _, circuit := range c.pinned {
			target.Keys = append(target.Keys, aggregator.KeyName{Circuit: circuit})
		}
		j := job{pipeline: aggregator.Pipeline{MaxMemory: c.memory}}
		got := j.circuitsToFetch(nim.Game, len(played.Match.Actions), target)
		if !slices.Equal(got, []string{c.want, "nim/1/action"}) {
			t.Errorf("%s: it fetches %v, and should fetch %s", name, got, c.want)
		}
	}
}
