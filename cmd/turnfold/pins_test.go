package main_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/arkanoid"
	"github.com/turnfold/turnfold/rules/checkers"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
)

var update = flag.Bool("update", false, "rewrite the pinned circuits in testdata")

// Each line of these files pins a circuit: its name, its number of constraints and its digest.
const (
	circuitsFile    = "testdata/circuits.txt"
	packedGamesFile = "testdata/packed-games.txt"
	wideFoldsFile   = "testdata/wide-folds.txt"
)

// widestQuickFold is the last fold in circuitsFile. Wider ones are compiled only under the build tag slow.
const widestQuickFold fold.Class = 17

// A circuit that changes needs new keys, so no change should pass unseen. The file was written by
// another process, and perhaps on another machine, so this also shows that compiling is deterministic.
func TestCircuitsAreAsPinned(t *testing.T) {
	t.Parallel()
	type keyList struct {
		Sets []keys.Listing `json:"keysets"`
	}
	listed := decodeJSON[keyList](t, newUser(t).stdout("keys list --json"))

	// The shared keys start with those of three actions, one pack and the narrowest fold.
	// Other tests may have added more.
	const firstKeys = 5
	var got strings.Builder
	for _, key := range listed.Sets[0].Keys[:firstKeys] {
		got.WriteString(formatPin(key.Circuit, key.Constraints, key.CircuitDigest))
	}
	for _, class := range fold.Classes()[1:] {
		if class <= widestQuickFold {
			got.WriteString(compileFoldPin(t, class))
		}
	}
	expectPinned(t, circuitsFile, got.String())
}

// packedGames have no shared keys, so their circuits are compiled here.
var packedGames = game.Games{checkers.Game, arkanoid.Game}

func TestPackedGamesAreAsPinned(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it compiles a pack for each game")
	var got strings.Builder
	for _, g := range packedGames {
		for _, circuit := range []keys.Circuit{keys.ActionCircuit(g), keys.PackCircuit(g)} {
			compiled, err := snark.Compile(circuit.Curve, circuit.New())
			check(t, err)
			constraints := compiled.System().GetNbConstraints()
			got.WriteString(formatPin(circuit.Name, constraints, keys.Digest(compiled.Digest())))
		}
	}
	expectPinned(t, packedGamesFile, got.String())
}

func formatPin(circuit string, constraints int, digest keys.Digest) string {
	return fmt.Sprintf("%-17s %7d %s\n", circuit, constraints, digest)
}

// compileFoldPin compiles a class of fold, and returns the line that would pin it.
func compileFoldPin(t *testing.T, class fold.Class) string {
	t.Helper()
	circuit := aggregator.FoldCircuit(class)
	compiled, err := snark.Compile(circuit.Curve, circuit.New())
	check(t, err)
	constraints := compiled.System().GetNbConstraints()
	if constraints != class.Constraints() {
		t.Errorf("%s has %d constraints, and its class says %d", circuit.Name, constraints, class.Constraints())
	}
	return formatPin(circuit.Name, constraints, keys.Digest(compiled.Digest()))
}

func expectPinned(t *testing.T, file, got string) {
	t.Helper()
	if *update {
		check(t, os.WriteFile(file, []byte(got), 0o666))
	}
	want, err := os.ReadFile(file)
	check(t, err)
	if got != string(want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// A verifier compiles nothing, and knows each circuit's digest from its package's pins.go. Those
// must agree with the files, which the tests above compare with what the circuits compile to.
func TestVerifiersKnowThePinnedCircuits(t *testing.T) {
	t.Parallel()
	known := map[string]string{} // the current digest of each circuit, by name
	for _, g := range append(game.Games{arena.Game, compass.Game, wolf.Game}, packedGames...) {
		known[keys.ActionCircuit(g).Name] = g.Pins().Action[0]
		if !g.HasSecrets() {
			known[keys.PackCircuit(g).Name] = g.Pins().Pack[0]
		}
	}
	for _, class := range fold.Classes() {
		known[aggregator.FoldCircuit(class).Name] = class.Digest()
	}

	for _, file := range []string{circuitsFile, packedGamesFile, wideFoldsFile} {
		text, err := os.ReadFile(file)
		check(t, err)
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			name := fields[0]
			digest := fields[2]
			if known[name] != digest {
				t.Errorf("%s compiles to %s, and its package's pins.go has %q", name, digest, known[name])
			}
			delete(known, name)
		}
	}
	if len(known) > 0 {
		t.Errorf("no test compiles %v", known)
	}
}

func TestKeysOfAnotherCircuitVerifyNothing(t *testing.T) {
	t.Parallel()
	u := newVersion1User(t)
	exported := u.read("keys.json")

	// mislabel writes keys in which one says that it was made for fold/18. The program knows
	// that circuit, but must no more accept it under another name than an unknown one.
	mislabel := func(digest string) {
		u.write("other.json", strings.Replace(exported, digest, fold.Class(18).Digest(), 1))
	}
	// The keys were made for each game's earlier circuits, which are second in its pins.
	cases := []struct{ circuit, digest, proof string }{
		{"fold/17", fold.Class(17).Digest(), "game.json"},
		{"arena/1/action", arena.Game.Pins().Action[1], "game.json"},
		{"arena/1/pack", arena.Game.Pins().Pack[1], "tournament.json"},
		{"wolf/1/action", wolf.Game.Pins().Action[1], "tournament.json"},
	}
	for _, c := range cases {
		mislabel(c.digest)
		u.exits(statusRejected, "verify --json --keys other.json "+c.proof, `"key_mismatch"`, c.circuit+" was made for")
	}

	// Wolf's secret actions bring their own proofs, so even a replay needs its key.
	mislabel(wolf.Game.Pins().Action[1])
	u.exits(statusRejected, "replay wolf.json --keys other.json", "wolf/1/action was made for")
}
