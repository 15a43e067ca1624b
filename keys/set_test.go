package keys

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestDigestHasOneSpelling(t *testing.T) {
	want := Digest{0xab, 31: 1}
	text := want.String()
	if got := must(ParseDigest(text)); got != want {
		t.Errorf("%s was read as %s", text, got)
	}
	for _, other := range []string{"", strings.ToUpper(text), "0x" + text, text[2:], text + "00", " " + text[1:]} {
		if _, err := ParseDigest(other); err == nil {
			t.Errorf("accepted %q", other)
		}
	}
}

func TestASetKeepsTheVersionThatItStartedWith(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	if got := must(s.List()).Version; got != 2 {
		t.Errorf("a new set has version %d", got)
	}
	text := must(os.ReadFile(s.manifestPath()))
	setVersion := func(version string) {
		overwrite(t, s.manifestPath(), bytes.Replace(text, []byte(`"version": 2`), []byte(`"version": `+version), 1))
	}

	setVersion("1")
	must(s.Ensure(t.Context(), fold))
	if list := must(s.List()); list.Version != 1 || len(list.Keys) != 2 {
		t.Errorf("after a setup, the listing is %+v", list)
	}
	for _, unknown := range []string{"0", "3"} {
		setVersion(unknown)
		_, err := s.List()
		wantError(t, err, ErrDamaged, "has version "+unknown, "reads versions 1 to 2")
	}
}

func TestLookingWritesNothing(t *testing.T) {
	home := t.TempDir()
	local := open(home, Local)
	league := open(home, "league")
	_, err := local.Verifier().Key(leaf.Name)
	wantError(t, err, ErrMissing, leaf.Name)
	_, err = local.Export(t.Context(), new(bytes.Buffer), VerifyingKeys)
	wantError(t, err, ErrMissing)
	_, err = league.Prover(t.Context(), leaf)
	wantError(t, err, ErrMissing, "league")
	check(t, league.MakeTables(t.Context(), leaf))
	if !must(local.CanProve(leaf.Name)) || must(league.CanProve(leaf.Name)) {
		t.Error("the local set, and it alone, should offer to prove")
	}
	if len(must(local.List()).Keys) > 0 || len(must(Names(home))) > 0 || len(must(os.ReadDir(home))) > 0 {
		t.Error("the home is not empty")
	}
}

func TestSetsOfOneHomeAreApart(t *testing.T) {
	home := newHome(t, leaf)
	league := must(Open(home, "league", Options{Make: true}))
	leagueKey := must(league.Ensure(t.Context(), leaf))
	localKey := must(open(home, Local).Verifier().Key(leaf.Name))
	err := localKey.Match(leagueKey.Digest())
	wantError(t, err, ErrMismatch, leaf.Name, leagueKey.Digest().Short(), localKey.Digest().Short())
	if names := must(Names(home)); !slices.Equal(names, []string{"league", Local}) {
		t.Errorf("the sets are %v", names)
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"", "..", "../x", `a\b`, "League", "a\n", strings.Repeat("a", 65)} {
		_, err := Open(home, name, Options{})
		wantError(t, err, ErrName)
	}
	for _, name := range []string{"", "a//b", "a b", "a\n", strings.Repeat("a", 129)} {
		_, err := open(home, Local).Ensure(t.Context(), powerLeaf(name, 3))
		wantError(t, err, ErrName)
	}
}
