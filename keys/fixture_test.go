package keys

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
)

// power proves knowledge of an X with X^Exponent = Y.
type power struct {
	X        frontend.Variable
	Y        frontend.Variable `gnark:",public"`
	Exponent int               `gnark:"-"`
}

func (c *power) Define(api frontend.API) error {
	product := c.X
	for range c.Exponent - 1 {
		product = api.Mul(product, c.X)
	}
	api.AssertIsEqual(product, c.Y)
	return nil
}

func powerCircuit(name string, curve ecc.ID, exponent int) Circuit {
	return Circuit{Name: name, Curve: curve, New: func() frontend.Circuit { return &power{Exponent: exponent} }}
}

// Both circuits are solved by cubeOfThree.
var (
	leaf        = powerCircuit("cubes/1/action", ecc.BLS12_377, 3)
	fold        = powerCircuit("fold/2", ecc.BW6_761, 3)
	cubeOfThree = &power{X: 3, Y: 27}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError checks the error's kind, that it is one line, and what it mentions.
func wantError(t testing.TB, err, kind error, mentions ...string) {
	t.Helper()
	if !errors.Is(err, kind) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got error %q, want one line matching %q", err, kind)
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("error %q does not mention %q", err, text)
		}
	}
}

func open(home, name string) *Set { return must(Open(home, name, Options{})) }

// newHome returns a home whose local set has keys for the circuits.
func newHome(t testing.TB, circuits ...Circuit) string {
	home := t.TempDir()
	for _, c := range circuits {
		must(open(home, Local).Ensure(t.Context(), c))
	}
	return home
}

func export(t testing.TB, home string, contents Contents) []byte {
	var file bytes.Buffer
	must(open(home, Local).Export(t.Context(), &file, contents))
	return file.Bytes()
}

// proveAndVerify has gnark judge a proof from the set under the verifier's key.
func proveAndVerify(t testing.TB, s *Set, v *Verifier, c Circuit) {
	t.Helper()
	p, err := s.Prover(t.Context(), c)
	check(t, err)
	proof, err := p.Prove(t.Context(), cubeOfThree, ProveOptions{})
	check(t, err)
	key, err := v.Key(c.Name)
	check(t, err)
	check(t, key.Match(p.VerifyingKey().Digest()))
	public := must(frontend.NewWitness(cubeOfThree, c.Curve.ScalarField(), frontend.PublicOnly()))
	check(t, groth16.Verify(proof, key.Key, public))
}

func flipped(data []byte, i int) []byte {
	data = bytes.Clone(data)
	data[i] ^= 1
	return data
}

func overwrite(t testing.TB, path string, data []byte) {
	t.Helper()
	check(t, os.WriteFile(path, data, filePerm))
}
