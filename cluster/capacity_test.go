package cluster

import (
	"testing"

	"github.com/turnfold/turnfold/aggregator/cost"
)

func TestCapacityFitsCoresAndMemory(t *testing.T) {
	for _, c := range []struct {
		cores         int
		memory        uint64
		leaves, folds int
		merges        bool
	}{
		{cores: 8, memory: 100e6, leaves: 1, folds: 0},
		{cores: 8, memory: 1e9, leaves: 1, folds: 1},
		{cores: 8, memory: 2.5e9, leaves: 4, folds: 3},
		{cores: 8, memory: cost.MergeMemory, leaves: 1, folds: 3, merges: true},
		{cores: 8, memory: 64e9, leaves: 8, folds: 5, merges: true},
		{cores: 1, memory: 64e9, leaves: 1, folds: 5, merges: true},
	} {
		got := must(CapacityFor(set, c.cores, c.memory))
		if got.Leaves != c.leaves || len(got.Folds) != c.folds || got.Merges != c.merges {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
