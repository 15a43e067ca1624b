//go:build unix && slow

package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/keys"
)

// The steps share a home, because the keys of the lift are slow to make.
func TestMergeThroughTheProgram(t *testing.T) {
	u := newVersion1User(t)
	mergeVersion1Proofs(t, u)
	forgetKeys(u, "arena/1/action")
	followMergingGuide(t, u)
	mergeAgain(u)
	exportEachLevel(u)
	forgetKeys(u, "arena/1/pack", "compass/1/action", "wolf/1/action", "fold/17", "fold/18", "fold/19", "fold/20")
	passOnProvingKeys(u)
}

const localManifest = "home/keys/sets/local.json"

// mergeVersion1Proofs merges two folds, of which the home has only the verifying keys.
func mergeVersion1Proofs(t *testing.T, u user) {
	const merge = "merge tournament.json -o two.json"
	u.exits(statusMachine, merge, "an imported set makes none")
	u.write(localManifest, strings.Replace(u.read(localManifest), `"imported": true`, `"imported": false`, 1))

	killed := u.command(merge)
	startUntilLogged(t, killed, "Joining")
	u.check(killed.Process.Kill())
	if err := killed.Wait(); err == nil {
		t.Fatal("it was not killed")
	}
	u.succeeds(merge+" --json", `"lifts": 2,`, `"reused_lifts": 2,`, `"joins": 1`)
	u.exits(statusMachine, "verify two.json --keys keys.json", "this is a merged proof")
}

// mergeAgain takes the merged proof of version 1's matches, and one that the guide has made, to a depth of two.
func mergeAgain(u user) {
	merged := u.succeeds("merge two.json guide/game.json -o three.json", "tournament of 3 matches", "388 bytes")
	u.succeeds("show "+storedID(u, merged), "├─ join of 2 parts", "└─ match ")
	u.succeeds("keys export -o new-keys.json")
	u.withHome("empty").succeeds("verify three.json --keys new-keys.json", "valid tournament proof")
}

// forgetKeys drops some of version 1's keys from the local set, which lacks their proving keys. It also lets the set
// make fine folds.
func forgetKeys(u user, circuits ...string) {
	type manifest struct {
		Format   string       `json:"format"`
		Version  int          `json:"version"`
		Imported bool         `json:"imported"`
		Keys     []keys.Entry `json:"keys"`
	}
	m := decodeJSON[manifest](u, u.read(localManifest))
	m.Version = 2
	m.Keys = slices.DeleteFunc(m.Keys, func(e keys.Entry) bool { return slices.Contains(circuits, e.Circuit) })
	text, err := json.Marshal(m)
	u.check(err)
	u.write(localManifest, string(text))
}

func followMergingGuide(t *testing.T, u user) {
	// Shorter matches have fewer phases to lift, and fit the narrowest fold.
	page := guide{page: "docs/merging.md", edits: []guideEdit{
		{`--seed 3 --actions 7`, `--seed 3 --actions 4`},
		{`--game wolf --seed 1`, `--seed 2 --actions 3`},
	}}
	bin := t.TempDir()
	u.check(os.Symlink(binary, filepath.Join(bin, "turnfold")))
	shell := exec.CommandContext(t.Context(), "sh", "-exc", "mkdir guide; cd guide"+page.script(t))
	shell.Dir = u.dir
	shell.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "TURNFOLD_HOME="+u.home)
	stdoutOf(t, shell)
	if proofs := u.readProof("guide/season.json").Proofs; len(proofs) != 1 {
		t.Errorf("the season has %d proofs", len(proofs))
	}
}

var levelInTree = regexp.MustCompile(`─ (?:\w+ )?(phase|turn)(?: \d+)? +(\w{12})`)

// exportEachLevel takes up the tree that the guide has proved.
func exportEachLevel(u user) {
	proved := u.succeeds("prove guide/match.json --tree", "Also stored 3 phases and 2 turns", "4 lifts (4 reused)")
	levels := levelInTree.FindAllStringSubmatch(u.stdout("show "+storedID(u, proved)), -1)
	if len(levels) < 5 {
		u.Fatalf("the tree has only %q", levels)
	}
	for _, level := range levels {
		u.succeeds("export " + level[2] + " -o level.json")
		u.succeeds("verify level.json --level " + level[1])
	}

	u.succeeds("prune")
	u.succeeds("merge guide/received", "2 lifts (2 reused)")
}

func passOnProvingKeys(u user) {
	u.succeeds("setup --merge --game wolf --max-actions 1", "lift/1", "join/1")
	u.succeeds("keys export --proving -o keys.tar", "proving keys that only merging needs")
	other := u.withHome("other")
	other.succeeds("keys import keys.tar")
	other.succeeds("merge guide/received --dry-run", "0 B of disk for new keys")
}
