package keys

import (
	"bytes"
	"io"
	"testing"
)

func TestOneProvingKeyTravels(t *testing.T) {
	home := newHome(t, leaf, fold)
	organiser := open(home, Local)
	league := open(t.TempDir(), "league")
	digest := must(organiser.Verifier().Key(fold.Name)).ProvingKeyDigest
	file := must(organiser.OpenProvingKey(digest))
	key := must(io.ReadAll(file))
	check(t, file.Close())
	add := func(key []byte) error { return league.ImportProvingKey(t.Context(), fold.Name, bytes.NewReader(key)) }

	wantError(t, add(key), ErrMissing, fold.Name)
	must(importInto(t, league, export(t, home, VerifyingKeys)))
	for _, wrong := range [][]byte{nil, key[:len(key)-1], flipped(key, 30), append(bytes.Clone(key), 0)} {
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
