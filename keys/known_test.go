package keys

import (
	"bytes"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
)

func TestAKeyMustBeForAKnownCircuit(t *testing.T) {
	home := newHome(t, leaf)
	digest := must(open(home, Local).entry(leaf.Name)).CircuitDigest
	keyFor := func(c Circuit, pinned ...string) error {
		_, err := open(home, Local).Verifier().KeyFor(c, pinned...)
		return err
	}
	changed, compilations := counting(powerLeaf(leaf.Name, 4))

	check(t, keyFor(changed, Digest{}.String(), digest.String()))
	wantError(t, keyFor(changed, Digest{}.String()), ErrMismatch, leaf.Name, digest.Short())
	if *compilations != 0 {
		t.Error("a pinned circuit was compiled")
	}
	wantError(t, keyFor(changed), ErrMismatch, leaf.Name, digest.Short())
	wantError(t, keyFor(onCurve(ecc.BW6_761, leaf), digest.String()), ErrMismatch, "wrong curve")
}

func TestAVerifierCompilesACircuitOnce(t *testing.T) {
	v := must(ReadVerifier(bytes.NewReader(export(t, newHome(t, leaf), VerifyingKeys))))
	counted, compilations := counting(leaf)
	for range 3 {
		must(v.KeyFor(counted))
	}
	if *compilations != 1 {
		t.Errorf("one verifier compiled the circuit %d times", *compilations)
	}
}

func TestAHomeRemembersALargeCircuit(t *testing.T) {
	large := powerLeaf("large/1/pack", quickToCompile+1)
	home := newHome(t, large)
	counted, compilations := counting(large)
	for range 3 {
		must(open(home, Local).Verifier().KeyFor(counted))
	}
	if *compilations != 1 {
		t.Errorf("the circuit was compiled %d times", *compilations)
	}

	// The record is for one name, and says nothing of the same key under another.
	renamed := must(open(home, Local).entry(large.Name))
	renamed.Circuit = leaf.Name
	if isKnown := must(open(home, Local).Verifier().compilesTo(leaf, renamed)); isKnown {
		t.Error("the record was taken for another name")
	}
}
