package browser_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
)

// writeWolfKeys makes the keys of Wolf's action in a home, and writes them to a folder as a server would send them.
func writeWolfKeys(t *testing.T, home, folder string) {
	set := must(keys.Open(home, keys.Local, keys.Options{Make: true}))
	key := must(set.Ensure(t.Context(), keys.ActionCircuit(wolf.Game)))
	var verifying bytes.Buffer
	must(set.Export(t.Context(), &verifying, keys.VerifyingKeys))
	check(t, os.WriteFile(filepath.Join(folder, "keys.json"), verifying.Bytes(), 0o600))

	proving := must(set.OpenProvingKey(key.ProvingKeyDigest))
	defer func() { _ = proving.Close() }()
	check(t, os.WriteFile(filepath.Join(folder, "proving.key"), must(io.ReadAll(proving)), 0o600))
}

func TestPackageUnderNode(t *testing.T) {
	skipIfShort(t)
	home := t.TempDir()
	work := t.TempDir()
	writeWolfKeys(t, home, work)
	turnfold(t, home, "player", "new", "Terminal")
	runNodeTests(t, "files.test.js", "TURNFOLD_WORK="+work, "TURNFOLD_HOME="+home)

	// The command line accepts the signatures, the proof and the key that the engine made.
	matchFile := filepath.Join(work, "wolf.json")
	if replayed := turnfold(t, home, "replay", matchFile); !strings.Contains(replayed, "hides") {
		t.Errorf("the replay has no secret action:\n%s", replayed)
	}
	turnfold(t, home, "player", "import", filepath.Join(work, "red.key.json"))
	match := must(game.ReadMatch(bytes.NewReader(must(os.ReadFile(matchFile)))))
	if listed := turnfold(t, home, "player", "list"); !strings.Contains(listed, match.Setup.Players[0].Key.String()) {
		t.Errorf("the key that signed the match is not among these:\n%s", listed)
	}
}

// The rest of what a page fetches, its markup, styles and own scripts, is well within the margin.
func TestEngineFitsItsBudget(t *testing.T) {
	skipIfShort(t)
	const budget = 5_000_000
	const margin = 100_000
	if size := must(os.Stat(filepath.Join(builtPackage(), "engine.wasm.gz"))).Size(); size > budget-margin {
		t.Errorf("the engine takes %d bytes to fetch", size)
	}
}
