package cardduel

import (
	"testing"

	"github.com/turnfold/turnfold/keys"
)

func TestFreshKeysAreForThePinnedCircuit(t *testing.T) {
	t.Parallel()
	set, err := keys.Open(t.TempDir(), keys.Local, keys.Options{})
	check(t, err)
	circuit := keys.ActionCircuit(Game)
	made, err := set.Ensure(t.Context(), circuit)
	check(t, err)
	if _, err := set.Verifier().KeyFor(circuit, pins.Action...); err != nil {
		t.Errorf("the rules now compile to %s, so change pins.go: %v", made.CircuitDigest, err)
	}
}
