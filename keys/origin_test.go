package keys

import (
	"bytes"
	"testing"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/snark"
)

var someCeremony = Ceremony{Transcript: Digest{0xab}, Phase1: 3, Phase2: 2}

const (
	ceremonyText = "ceremony ab000000000000000000000000000000 (3 + 2 contributions)"
	checkedHere  = "from " + ceremonyText + ", checked here"
	notChecked   = "imported, said to be from " + ceremonyText + ", not checked here"
)

func pairsFor(t *testing.T, circuits ...Circuit) (pairs []Pair) {
	for _, c := range circuits {
		compiled := must(snark.Compile(c.Curve, c.New()))
		pk, vk, err := snark.Setup(t.Context(), compiled, must(backend.Choose("")), snark.SetupOptions{})
		check(t, err)
		pairs = append(pairs, Pair{Circuit: c.Name, Compiled: compiled, Proving: pk, Verifying: vk})
	}
	return pairs
}

func wantOrigin(t *testing.T, s *Set, c Circuit, want string) {
	t.Helper()
	if got := must(s.Origin(c.Name)).String(); got != want {
		t.Errorf("%s is %q, want %q", c.Name, got, want)
	}
	if listed, _ := must(s.List()).Find(c.Name); listed.Origin.String() != want {
		t.Errorf("%s is listed as %q, want %q", c.Name, listed.Origin, want)
	}
}

func TestEachEntryHasItsOwnOrigin(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	wantOrigin(t, s, leaf, "made here")
	must(importInto(t, s, export(t, newHome(t, fold), VerifyingKeys)))
	wantOrigin(t, s, leaf, "made here")
	wantOrigin(t, s, fold, "imported")
	_, err := s.Origin("fold/3")
	wantError(t, err, ErrMissing, "fold/3")
}

func TestAnOriginShows128BitsOfItsTranscript(t *testing.T) {
	genuine := Origin{Ceremony: someCeremony, FirstHand: true}
	lookalike := genuine
	lookalike.Ceremony.Transcript[15]++
	if got := lookalike.String(); got == genuine.String() {
		t.Errorf("two ceremonies are both %q", got)
	}
}

func TestACeremonyIsUncheckedUntilConfirmed(t *testing.T) {
	ctx := t.Context()
	home := t.TempDir()
	pairs := pairsFor(t, leaf, fold)
	maker := open(home, Local)
	for range 2 {
		check(t, maker.Adopt(ctx, someCeremony, pairs))
	}
	wantOrigin(t, maker, fold, checkedHere)
	_, err := maker.Ensure(ctx, powerFold("fold/3", 4))
	wantError(t, err, ErrMissing)

	file := export(t, home, VerifyingKeys)
	importer := open(t.TempDir(), "league")
	wantError(t, importer.Confirm(ctx, someCeremony, pairs), ErrMissing)
	must(importInto(t, importer, file))
	proveAndVerify(t, maker, importer.Verifier(), fold)
	fromFile := must(ReadVerifier(bytes.NewReader(file)))
	if got := must(fromFile.Key(fold.Name)).ClaimedOrigin().String(); got != notChecked {
		t.Errorf("the file's key is %q", got)
	}

	fewer := someCeremony
	fewer.Phase2--
	wantError(t, importer.Confirm(ctx, fewer, pairs), ErrMismatch)
	wantError(t, importer.Confirm(ctx, someCeremony, pairsFor(t, leaf, fold)), ErrMismatch, leaf.Name)
	wantError(t, importer.Confirm(ctx, someCeremony, pairs[:1]), ErrMismatch, fold.Name)
	wantOrigin(t, importer, leaf, notChecked)
	check(t, importer.Confirm(ctx, someCeremony, pairs))
	wantOrigin(t, importer, leaf, checkedHere)

	noPhase2 := bytes.Replace(file, []byte(`"phase2_contributions": 2`), []byte(`"phase2_contributions": 0`), 1)
	_, err = ReadVerifier(bytes.NewReader(noPhase2))
	wantError(t, err, ErrMalformed, "no contributions")
}

func TestACeremonyDoesNotJoinOtherKeys(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	wantError(t, s.Adopt(t.Context(), someCeremony, pairsFor(t, fold)), ErrMismatch, leaf.Name)
	if n := len(must(s.List()).Keys); n != 1 {
		t.Errorf("the set has %d keys", n)
	}
}

// A proof may choose its fold, so a single party's key for any fold could forge it.
func TestACeremonysSetTakesNoOtherKeys(t *testing.T) {
	home := t.TempDir()
	s := open(home, Local)
	check(t, s.Adopt(t.Context(), someCeremony, pairsFor(t, leaf)))
	own := export(t, home, AllKeys)
	other := export(t, newHome(t, fold), VerifyingKeys)
	importer := open(t.TempDir(), "cup")
	for _, s := range []*Set{s, importer} {
		_, err := importInto(t, s, own)
		check(t, err)
		_, err = importInto(t, s, other)
		wantError(t, err, ErrMismatch)
		_, err = s.Verifier().Key(fold.Name)
		wantError(t, err, ErrMissing)
	}
}
