package keys

import (
	"bytes"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
)

// counting returns the circuit, and a count of how often it has been compiled.
func counting(c Circuit) (Circuit, *int) {
	count := new(int)
	build := c.New
	c.New = func() frontend.Circuit {
		*count++
		return build()
	}
	return c, count
}

func TestAKeyMustBeForAKnownCircuit(t *testing.T) {
	home := newHome(t, leaf)
	digest := must(open(home, Local).Verifier().Key(leaf.Name)).CircuitDigest.String()
	changed, compilations := counting(powerCircuit(leaf.Name, leaf.Curve, 4))

	_, err := open(home, Local).Verifier().KeyFor(changed, Digest{}.String(), digest)
	check(t, err)
	_, err = open(home, Local).Verifier().KeyFor(changed, Digest{}.String())
	wantError(t, err, ErrMismatch, leaf.Name, digest[:12])
	if *compilations != 0 {
		t.Error("a pinned circuit was compiled")
	}
	_, err = open(home, Local).Verifier().KeyFor(changed)
	wantError(t, err, ErrMismatch, leaf.Name, digest[:12])
	_, err = open(home, Local).Verifier().KeyFor(powerCircuit(leaf.Name, ecc.BW6_761, 3), digest)
	wantError(t, err, ErrMismatch, "wrong curve")

	same, compilations := counting(leaf)
	fromFile := must(ReadVerifier(bytes.NewReader(export(t, home, VerifyingKeys))))
	for range 3 {
		must(fromFile.KeyFor(same))
	}
	if *compilations != 1 {
		t.Errorf("one verifier compiled the circuit %d times", *compilations)
	}
}

func TestAHomeRemembersALargeCircuit(t *testing.T) {
	large := powerCircuit("large/1/pack", ecc.BLS12_377, quickToCompile+1)
	home := newHome(t, large)
	large, compilations := counting(large)
	for range 3 {
		must(open(home, Local).Verifier().KeyFor(large))
	}
	if *compilations != 1 {
		t.Errorf("the circuit was compiled %d times", *compilations)
	}

	// The record is for one name, and does not vouch for the same key under another.
	renamed := must(open(home, Local).entry(large.Name))
	renamed.Circuit = leaf.Name
	if isKnown := must(open(home, Local).Verifier().compilesTo(leaf, renamed)); isKnown {
		t.Error("the record vouches for another name")
	}
}
