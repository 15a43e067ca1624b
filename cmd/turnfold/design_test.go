package main_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

var update = flag.Bool("update", false, "rewrite the pinned circuits in testdata")

// A circuit that changes needs new keys, so no change should pass unseen. The digests
// come from another process than wrote the file, and perhaps another machine.
func TestCircuitsAreAsPinned(t *testing.T) {
	t.Parallel()
	_, turnfold := newHome(t)
	var listed struct {
		Sets []keys.Listing `json:"keysets"`
	}
	if err := json.Unmarshal(succeed(t, turnfold("keys", "list", "--json")), &listed); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, key := range listed.Sets[0].Keys[:5] {
		fmt.Fprintf(&got, pinLine, key.Circuit, key.Constraints, key.CircuitDigest)
	}
	// The narrowest fold is among those keys, and the wide ones are under the build tag slow.
	got.WriteString(foldPins(t, func(class fold.Class) bool { return class > fold.Classes()[0] && class <= 17 }))
	expectPinned(t, "testdata/circuits.txt", got.String())
}

// foldPins compiles some classes of fold, and returns a line for each.
func foldPins(t *testing.T, includes func(fold.Class) bool) string {
	var lines strings.Builder
	for _, class := range fold.Classes() {
		if !includes(class) {
			continue
		}
		circuit := aggregator.FoldCircuit(class)
		compiled, err := snark.Compile(circuit.Curve, circuit.New())
		if err != nil {
			t.Fatal(err)
		}
		constraints := compiled.System().GetNbConstraints()
		if constraints != class.Constraints() {
			t.Errorf("%s has %d constraints, and its class says %d", circuit.Name, constraints, class.Constraints())
		}
		fmt.Fprintf(&lines, pinLine, circuit.Name, constraints, keys.Digest(compiled.Digest()))
	}
	return lines.String()
}

const pinLine = "%-17s %7d %s\n"

func expectPinned(t *testing.T, file, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || string(want) != got {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestImports(t *testing.T) {
	t.Parallel()
	const module = "github.com/turnfold/turnfold/"
	for _, rule := range []struct{ why, packages, list, forbidden string }{
		{"no circuit uses an emulated curve", "...", "Imports", `gnark/std/algebra/emulated`},
		{"only gnark's own recursion, as a baseline, emulates a field", "action/... rules/... phase turn game aggregator/... internal/...", "Imports", `emulated`},
		{"the engine names no game", "action/... rules phase turn game aggregator storage bench cli rules/rulestest", "Deps", `rules/(arena|compass|wolf)`},
		{"a game imports only the SDK", "rules/arena rules/compass rules/wolf", "Imports", `^[^/]+\.[^/]+/(?:[^t]|turnfold/turnfold/(?:[^r]|rules/))`},
		{"a verifier links no store, cluster or server", "aggregator standings", "Deps", `pebble|temporal|prometheus`},
		{"imports run one way", "action/...", "Deps", module + `(rules|phase|turn|game|aggregator|storage)$`},
	} {
		args := []string{"list", "-f", `{{join .` + rule.list + ` "\n"}}`}
		for name := range strings.FieldsSeq(rule.packages) {
			args = append(args, module+name)
		}
		imports := succeed(t, exec.CommandContext(t.Context(), "go", args...))
		if found := regexp.MustCompile(`(?m)` + rule.forbidden + `.*`).Find(imports); found != nil || len(imports) == 0 {
			t.Errorf("%s, yet there is %s", rule.why, found)
		}
	}
}
