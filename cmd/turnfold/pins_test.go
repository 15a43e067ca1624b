package main_test

import (
	"os"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
)

// Other tests show that these files have what each circuit compiles to.
func TestVerifiersKnowThePinnedCircuits(t *testing.T) {
	t.Parallel()
	known := map[string]string{keys.PackCircuit(arena.Game).Name: arena.Game.Pins().Pack[0]}
	for _, g := range (game.Games{arena.Game, compass.Game, wolf.Game}) {
		known[keys.ActionCircuit(g).Name] = g.Pins().Action[0]
	}
	for _, class := range fold.Classes() {
		known[aggregator.FoldCircuit(class).Name] = class.Digest()
	}
	for _, file := range []string{"testdata/circuits.txt", "testdata/wide-folds.txt"} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			if name, digest := fields[0], fields[2]; known[name] != digest {
				t.Errorf("%s compiles to %s, and its package's pins.go has %q", name, digest, known[name])
			}
			delete(known, fields[0])
		}
	}
	if len(known) > 0 {
		t.Errorf("no test compiles %v", known)
	}
}

func TestKeysOfAnotherCircuitVerifyNothing(t *testing.T) {
	t.Parallel()
	d := version1(t)
	exported := string(d.read("keys.json"))
	for _, c := range []struct{ digest, proof, circuit string }{
		{fold.Class(17).Digest(), "game.json", "fold/17"},
		{arena.Game.Pins().Action[1], "game.json", "arena/1/action"},
		{arena.Game.Pins().Pack[1], "tournament.json", "arena/1/pack"},
		{wolf.Game.Pins().Action[1], "tournament.json", "wolf/1/action"},
	} {
		// A circuit that the program knows under another name is no better than any other.
		d.write("other.json", strings.Replace(exported, c.digest, fold.Class(18).Digest(), 1))
		d.expect(1, "verify --json --keys other.json "+c.proof, `"key_mismatch"`, c.circuit+" was made for")
	}
	// The last file has a false key for Wolf, whose secret actions bring their own proofs.
	d.expect(1, "replay wolf.json --keys other.json", "wolf/1/action was made for")
}
