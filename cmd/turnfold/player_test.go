//go:build unix

package main_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
)

// Several processes of one home are asked for different moves at once.
func TestOneHomeSignsOneAction(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.copyExamples("examples")
	u.succeeds("match new --as red --setup examples/duel.json -o m.json")
	u.succeeds("match join m.json --as blue")

	var rivals []*exec.Cmd
	for _, x := range []int{300, 301, 302, 303} {
		move := u.command(fmt.Sprintf("match act m.json --as red move piece=1 x=%d y=130 -o next.json", x))
		u.check(move.Start())
		rivals = append(rivals, move)
	}
	signed := 0
	for _, move := range rivals {
		if err := move.Wait(); err == nil {
			signed++
		}
	}
	if signed != 1 {
		t.Errorf("%d different actions were signed at one position", signed)
	}
}

func TestCrashLosesNoSecretAndFilesHoldNone(t *testing.T) {
	skipIfShort(t, "it proves a secret action many times over")
	t.Parallel()
	const (
		firstRow      = "SWSEE"
		firstRowShown = "↓  ←  ↓"
		hide          = "match act m.json --as red hide grid=" + firstRow + ",NNEEE,NNESS,WWWSS,WWWSS"
	)
	u := newUser(t)
	u.succeeds("match new --as red --game compass -o m.json")
	u.succeeds("match join m.json --as blue")

	u.killUntilDone(1, hide, func() {
		u.succeeds("match show m.json")
	})
	hideOutput := u.stdout(hide) // To repeat an action changes nothing.
	shown := u.stdout("match show m.json --as red")
	if !strings.Contains(shown, firstRowShown) {
		t.Errorf("the secret is lost:\n%s", shown)
	}

	u.succeeds("prove m.json --action 1 -o proof.json")
	seeds := u.journalSeeds()
	if len(seeds) != 2 {
		t.Fatalf("the journal has %d seeds, and not one for each player", len(seeds))
	}
	secrets := []string{firstRow}
	for _, seed := range seeds {
		secrets = append(secrets, hex.EncodeToString(seed[:]), seed.Salt(1).String())
	}
	public := hideOutput + u.read("m.json") + u.read("proof.json")
	for _, secret := range secrets {
		if strings.Contains(public, secret) {
			t.Errorf("the secret %s is public", secret)
		}
	}
}

// journalSeeds returns the seed of each record in the home's journal, which only its owner may read.
func (u user) journalSeeds() []action.Seed {
	u.Helper()
	type record struct {
		Seed action.Seed `json:"seed"`
	}
	paths, err := filepath.Glob(filepath.Join(u.home, "matches", "*", "*.json"))
	u.check(err)
	var seeds []action.Seed
	for _, path := range paths {
		info, err := os.Stat(path)
		u.check(err)
		if info.Mode().Perm() != 0o600 {
			u.Fatalf("%s is not private: its mode is %v", path, info.Mode())
		}
		seeds = append(seeds, decodeJSON[record](u, u.read(path)).Seed)
	}
	return seeds
}
