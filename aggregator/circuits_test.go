package aggregator_test

import (
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

func classesOf(circuits []keys.Circuit) []fold.Class {
	var classes []fold.Class
	for _, circuit := range circuits {
		if class, isFold := aggregator.FoldClass(circuit.Name); isFold {
			classes = append(classes, class)
		}
	}
	return classes
}

func TestCircuitsEndWithTheFoldThatHoldsTheActions(t *testing.T) {
	if got := classesOf(aggregator.Circuits(nim.Game, 24)); !slices.Equal(got, []fold.Class{15.5, 16, 16.5, 17, 17.3}) {
		t.Errorf("24 actions need the folds %v", got)
	}
	if got := classesOf(aggregator.CoarseCircuits(nim.Game, 24)); !slices.Equal(got, []fold.Class{17, 18}) {
		t.Errorf("24 actions need the coarse folds %v", got)
	}
	if got := classesOf(aggregator.Circuits(nim.Game, game.MaxActions)); !slices.Equal(got, fold.Classes()) {
		t.Errorf("the longest match needs the folds %v", got)
	}
}

func TestOneFoldIsChosenOfThoseOnOffer(t *testing.T) {
	const action, pack = "nim/1/action", "nim/1/pack"
	pastWidest := slices.Max(fold.Classes()).Slots() + 1
	for name, c := range map[string]struct {
		actions       int
		memory        uint64
		offered, want []string
	}{
		"a fine fold holds it": {
			actions: 25, offered: []string{"fold/18", "fold/17.3", "fold/17"}, want: []string{"fold/17.3", action},
		},
		"only coarse folds": {
			actions: 25, offered: []string{"fold/17", "fold/18", "fold/19"}, want: []string{"fold/18", action},
		},
		"no fold holds it": {
			actions: 25, offered: []string{"fold/16", "fold/17", pack}, want: []string{"fold/17", action},
		},
		"the memory is short": {
			actions: 25, memory: 1e9,
			offered: []string{"fold/16", "fold/17", "fold/18"}, want: []string{"fold/17", action},
		},
		"no fold fits the memory": {
			actions: 25, memory: 1, offered: []string{"fold/17", "fold/18"}, want: []string{"fold/17", action},
		},
		"a long match is packed": {
			actions: pastWidest, offered: []string{"fold/20", "fold/21", pack}, want: []string{"fold/20", pack},
		},
		"no fold is on offer": {actions: 25, want: []string{action}},
	} {
		var offered []aggregator.KeyName
		for _, circuit := range c.offered {
			offered = append(offered, aggregator.KeyName{Circuit: circuit})
		}
		p := aggregator.Pipeline{MaxMemory: c.memory}
		var got []string
		for _, circuit := range p.ChooseCircuits(nim.Game, c.actions, offered) {
			got = append(got, circuit.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
