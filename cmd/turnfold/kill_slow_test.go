//go:build unix && slow

package main_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestKilledAtRandomMoments(t *testing.T) {
	skipIfShort(t, "it makes keys and proofs many times over")
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			testSetupIsKilled(t, seed)
			testProvingIsKilled(t, seed)
		})
	}
}

// After each kill, every key that the set names must be whole.
func testSetupIsKilled(t *testing.T, seed uint64) {
	u := newUserWithoutKeys(t)
	u.killUntilDone(seed, "setup --game wolf --max-actions 1", func() {
		hasKeys := strings.Contains(u.stdout("keys list"), "wolf")
		if hasKeys {
			u.succeeds("keys export --proving -o keys.tar") // An export reads and checks every key.
		}
	})
}

// After each kill, the store must have the proofs of earlier commands, and any proof file must be whole.
func testProvingIsKilled(t *testing.T, seed uint64) {
	u := newUser(t)
	u.succeeds("simulate --seed 1 --actions 12 -o 1.json")
	u.succeeds("simulate --seed 2 --actions 3 -o 2.json")
	for finished, prove := range []string{"prove 1.json", "tournament prove 1.json 2.json"} {
		proofFile := fmt.Sprintf("proof%d.json", finished)
		u.killUntilDone(seed, prove+" -o "+proofFile, func() {
			stored := strings.Count(u.stdout("list --json"), `"id"`)
			if stored < finished {
				t.Fatalf("with seed %d, a stored proof is lost", seed)
			}
			if u.exists(proofFile) {
				u.succeeds("verify " + proofFile)
			}
		})
		u.succeeds("verify " + proofFile)
	}
}
