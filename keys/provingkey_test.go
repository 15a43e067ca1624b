package keys

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/turnfold/turnfold/internal/nim"
)

// corruptions returns files that differ from a proving key in its length, header or points.
func corruptions(key []byte) [][]byte {
	return [][]byte{
		nil,
		key[:len(key)-1],
		slices.Concat(key, []byte{0}),
		flipped(key, 0),
		flipped(key, 30),
		flipped(key, len(key)-1),
	}
}

func TestOneProvingKeyTravels(t *testing.T) {
	home := newHome(t, leaf, fold)
	organiser := open(home, Local)
	league := open(t.TempDir(), "league")
	digest := must(organiser.entry(fold.Name)).ProvingKeyDigest
	file := must(organiser.OpenProvingKey(digest))
	key := must(io.ReadAll(file))
	check(t, file.Close())
	add := func(key []byte) error { return league.ImportProvingKey(t.Context(), fold.Name, bytes.NewReader(key)) }

	wantError(t, add(key), ErrMissing, fold.Name)
	must(importInto(t, league, export(t, home, VerifyingKeys)))
	for _, wrong := range corruptions(key) {
		wantError(t, add(wrong), ErrMismatch)
	}
	for _, s := range []*Set{league, open(home, "other")} {
		_, err := s.OpenProvingKey(digest)
		wantError(t, err, ErrMissing, digest.String())
	}

	check(t, add(key))
	check(t, add(key))
	proveAndVerify(t, league, organiser.Verifier(), fold)
	if must(league.CanProve(leaf.Name)) {
		t.Error("the set gained another key too")
	}
}

// keysWithNoHome makes keys for a circuit, and removes the home that they were made in.
func keysWithNoHome(t *testing.T, c Circuit) (v *Verifier, provingKey []byte) {
	home := newHome(t, c)
	v = must(ReadVerifier(bytes.NewReader(export(t, home, VerifyingKeys))))
	provingKey = must(os.ReadFile(provingKeyPath(open(home, Local), c)))
	check(t, os.RemoveAll(home))
	return v, provingKey
}

func TestReadProverNeedsNoHome(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []Circuit{leaf, fold} {
		v, key := keysWithNoHome(t, c)
		r := iotest.OneByteReader(bytes.NewReader(key))
		p := must(ReadProver(t.Context(), c, must(v.Key(c.Name)), r, Options{}))
		wantValidProof(t, p, v, c)

		check(t, p.Expect(t.Context(), ProofsToMakeTables))
		if p.TableBytes() > 0 && !p.UsesTables() {
			t.Error("the tables are not in use")
		}
		wantValidProof(t, p, v, c)

		_, err := p.ProvingKey()
		wantError(t, err, ErrMissing, c.Name)
		_, err = p.ActionProver(t.Context(), nim.Game)
		wantError(t, err, ErrMissing, c.Name, "nim/1/action")
	}
	if files := must(os.ReadDir(".")); len(files) > 0 {
		t.Errorf("the provers wrote %v", files)
	}
}

func TestReadProverChecksTheKeyAndTheCircuit(t *testing.T) {
	v, key := keysWithNoHome(t, leaf)
	read := func(ctx context.Context, c Circuit, r io.Reader) error {
		_, err := ReadProver(ctx, c, must(v.Key(leaf.Name)), r, Options{})
		return err
	}
	_, fromAnotherSetup := keysWithNoHome(t, leaf)
	for _, wrong := range append(corruptions(key), fromAnotherSetup) {
		wantError(t, read(t.Context(), leaf, bytes.NewReader(wrong)), ErrMismatch, "digest")
	}
	for _, other := range []Circuit{powerLeaf(leaf.Name, 4), powerLeaf("twin", 3)} {
		wantError(t, read(t.Context(), other, bytes.NewReader(key)), ErrMismatch, other.Name)
	}

	dropped := errors.New("connection reset")
	half := io.MultiReader(bytes.NewReader(key[:len(key)/2]), iotest.ErrReader(dropped))
	wantError(t, read(t.Context(), leaf, half), dropped)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, read(ctx, leaf, bytes.NewReader(key)), context.Canceled)
}
