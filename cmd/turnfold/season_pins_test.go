package main_test

import (
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
)

func TestSeasonCircuitsAreAsPinned(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it compiles a step for each game, and the season circuit")
	var got strings.Builder
	pin := func(circuit keys.Circuit, known ...string) (constraints int) {
		compiled, err := snark.Compile(circuit.Curve, circuit.New())
		check(t, err)
		digest := keys.Digest(compiled.Digest())
		if len(known) == 0 || known[0] != digest.String() {
			t.Errorf("%s compiles to %s, and its package's pins.go has %q", circuit.Name, digest, known)
		}
		constraints = compiled.System().GetNbConstraints()
		got.WriteString(formatPin(circuit.Name, constraints, digest))
		return constraints
	}
	for _, g := range append(game.Games{arena.Game, compass.Game, wolf.Game}, packedGames...) {
		pin(rollup.StepCircuit(g), g.Pins().Step...)
	}
	if constraints := pin(rollup.SeasonCircuit(), fold.SeasonDigest); constraints != fold.SeasonConstraints {
		t.Errorf("the season circuit has %d constraints, and its package says %d", constraints, fold.SeasonConstraints)
	}
	expectPinned(t, "testdata/seasons.txt", got.String())
}
