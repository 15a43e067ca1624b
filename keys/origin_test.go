package keys

import (
	"bytes"
	"errors"
	"testing"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/snark"
)

var someCeremony = Ceremony{Transcript: Digest{0xab}, Phase1: 3, Phase2: 2}

const (
	checkedHere = "from ceremony ab000000000000000000000000000000 (3 + 2 contributions), checked here"
	hearsay     = "imported, said to be from ceremony ab000000000000000000000000000000 (3 + 2 contributions), not checked here"
)

func pairsFor(t *testing.T, circuits ...Circuit) (pairs []Pair) {
	for _, c := range circuits {
		compiled := must(snark.Compile(c.Curve, c.New()))
		pk, vk, err := snark.Setup(t.Context(), compiled, must(backend.Choose("")), snark.SetupOptions{})
		check(t, err)
		pairs = append(pairs, Pair{c.Name, compiled, pk, vk})
	}
	return pairs
}

func wantOrigin(t *testing.T, s *Set, c Circuit, want string) {
	t.Helper()
	if got := must(s.Origin(c.Name)).String(); got != want {
		t.Errorf("%s is %q, want %q", c.Name, got, want)
	}
}

func TestEachEntryHasItsOwnOrigin(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	wantOrigin(t, s, leaf, "made here")
	must(s.Import(t.Context(), bytes.NewReader(export(t, newHome(t, fold), VerifyingKeys)), nil))
	wantOrigin(t, s, leaf, "made here")
	wantOrigin(t, s, fold, "imported")
	_, err := s.Origin("fold/3")
	wantError(t, err, ErrMissing, "fold/3")
}

func TestAnOriginShows128BitsOfItsTranscript(t *testing.T) {
	lookalike := someCeremony
	lookalike.Transcript[15]++
	if got := (Origin{lookalike, true}).String(); got == (Origin{someCeremony, true}).String() {
		t.Errorf("two ceremonies are both %q", got)
	}
}

func TestACeremonyIsHearsayUntilConfirmed(t *testing.T) {
	ctx := t.Context()
	home := t.TempDir()
	pairs := pairsFor(t, leaf, fold)
	maker := open(home, Local)
	for range 2 {
		check(t, maker.Adopt(ctx, someCeremony, pairs))
	}
	wantOrigin(t, maker, fold, checkedHere)
	_, err := maker.Ensure(ctx, powerCircuit("fold/3", fold.Curve, 4))
	wantError(t, err, ErrMissing)

	file := export(t, home, VerifyingKeys)
	importer := open(t.TempDir(), "league")
	wantError(t, importer.Confirm(ctx, someCeremony, pairs), ErrMissing)
	must(importer.Import(ctx, bytes.NewReader(file), nil))
	proveAndVerify(t, maker, importer.Verifier(), fold)
	if got := must(must(ReadVerifier(bytes.NewReader(file))).Key(fold.Name)).ClaimedOrigin().String(); got != hearsay {
		t.Errorf("the file's key is %q", got)
	}

	fewer := someCeremony
	fewer.Phase2--
	wantError(t, importer.Confirm(ctx, fewer, pairs), ErrMismatch)
	wantError(t, importer.Confirm(ctx, someCeremony, pairsFor(t, leaf, fold)), ErrMismatch, leaf.Name)
	wantError(t, importer.Confirm(ctx, someCeremony, pairs[:1]), ErrMismatch, fold.Name)
	wantOrigin(t, importer, leaf, hearsay)
	check(t, importer.Confirm(ctx, someCeremony, pairs))
	wantOrigin(t, importer, leaf, checkedHere)

	_, err = ReadVerifier(bytes.NewReader(bytes.Replace(file, []byte(`"phase2_contributions": 2`), []byte(`"phase2_contributions": 0`), 1)))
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
		if _, err := s.Import(t.Context(), bytes.NewReader(own), nil); err != nil {
			t.Errorf("importing the ceremony's keys: %v", err)
		}
		if _, err := s.Import(t.Context(), bytes.NewReader(other), nil); !errors.Is(err, ErrMismatch) {
			t.Errorf("importing another key: got %v", err)
		}
		if _, err := s.Verifier().Key(fold.Name); !errors.Is(err, ErrMissing) {
			t.Errorf("loading it: got %v", err)
		}
	}
}
