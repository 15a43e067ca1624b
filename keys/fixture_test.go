package keys

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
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

func powerLeaf(name string, exponent int) Circuit {
	build := func() frontend.Circuit { return &power{Exponent: exponent} }
	return Circuit{Name: name, Role: RoleLeaf, Curve: ecc.BLS12_377, New: build}
}

func powerFold(name string, exponent int) Circuit {
	c := onCurve(ecc.BW6_761, powerLeaf(name, exponent))
	c.Role = RoleFold
	return c
}

func onCurve(curve ecc.ID, c Circuit) Circuit {
	c.Curve = curve
	return c
}

// Both circuits are solved by cubeOfThree.
var (
	leaf        = powerLeaf("cubes/1/action", 3)
	fold        = powerFold("fold/2", 3)
	cubeOfThree = &power{X: 3, Y: 27}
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

// wantNoKeys checks that a failed setup or import left no key, staged or published.
func wantNoKeys(t testing.TB, s *Set) {
	t.Helper()
	if files := must(filepath.Glob(pathIn(s, "*", "*"))); len(files) != 0 {
		t.Fatalf("the home holds %v", files)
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

// pathIn returns a path within the keys folder of the set's home.
func pathIn(s *Set, parts ...string) string {
	return filepath.Join(string(s.store.dir), filepath.Join(parts...))
}

func verifyingKeyPath(s *Set, c Circuit) string {
	return pathIn(s, "files", must(s.entry(c.Name)).verifyingKeyFile())
}

func provingKeyPath(s *Set, c Circuit) string {
	return pathIn(s, "files", must(s.entry(c.Name)).provingKeyFile())
}

// blockCache puts a file in the place of the cache folder, which stops even root from writing there.
func blockCache(t testing.TB, s *Set) {
	t.Helper()
	check(t, os.RemoveAll(pathIn(s, "cache")))
	overwrite(t, pathIn(s, "cache"), nil)
}

func export(t testing.TB, home string, contents Contents) []byte {
	var file bytes.Buffer
	must(open(home, Local).Export(t.Context(), &file, contents))
	return file.Bytes()
}

func importInto(t testing.TB, s *Set, file []byte) (*Imported, error) {
	return s.Import(t.Context(), bytes.NewReader(file), nil)
}

// proveAndVerify has gnark judge a proof from the set under the verifier's key.
func proveAndVerify(t testing.TB, s *Set, v *Verifier, c Circuit) {
	t.Helper()
	p, err := s.Prover(t.Context(), c)
	check(t, err)
	wantValidProof(t, p, v, c)
}

func wantValidProof(t testing.TB, p *Prover, v *Verifier, c Circuit) {
	t.Helper()
	proof, err := p.Prove(t.Context(), cubeOfThree, ProveOptions{})
	check(t, err)
	key, err := v.Key(c.Name)
	check(t, err)
	check(t, key.Match(p.VerifyingKey().Digest()))
	public := must(frontend.NewWitness(cubeOfThree, c.Curve.ScalarField(), frontend.PublicOnly()))
	check(t, groth16.Verify(proof, key.Key, public))
}

// flipped returns a copy of data with one bit of byte i changed.
func flipped(data []byte, i int) []byte {
	data = bytes.Clone(data)
	data[i] ^= 1
	return data
}

func overwrite(t testing.TB, path string, data []byte) {
	t.Helper()
	check(t, os.WriteFile(path, data, 0o644))
}
