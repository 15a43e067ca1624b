package keys

import (
	"bytes"
	"crypto/sha256"
	"testing"
)

var secondCeremony = Ceremony{Transcript: Digest{0xcd}, Phase1: 1, Phase2: 4}

const (
	secondText       = "ceremony cd000000000000000000000000000000 (1 + 4 contributions)"
	secondChecked    = "from " + secondText + ", checked here"
	secondNotChecked = "imported, said to be from " + secondText + ", not checked here"
)

func inRole(role Role, c Circuit) Circuit {
	c.Role = role
	return c
}

var (
	smallLift = inRole(RoleLift, powerLeaf("lift/1", 3))
	smallJoin = inRole(RoleJoin, powerFold("join/1", 3))
)

// twoCeremonies returns the keys of a first ceremony, and of a second that has the lift and the join.
func twoCeremonies(t *testing.T) (first, second Derived) {
	first = Derived{From: someCeremony, Pairs: pairsFor(t, leaf)}
	second = Derived{From: secondCeremony, Pairs: pairsFor(t, smallLift, smallJoin)}
	return first, second
}

// homeOf returns a home whose local set has adopted the ceremonies.
func homeOf(t *testing.T, ceremonies ...Derived) string {
	t.Helper()
	home := t.TempDir()
	for _, c := range ceremonies {
		check(t, open(home, Local).Adopt(t.Context(), c.From, c.Pairs))
	}
	return home
}

// importerOf returns a set that has imported the verifying keys of the ceremonies.
func importerOf(t *testing.T, ceremonies ...Derived) *Set {
	s := open(t.TempDir(), "cup")
	must(importInto(t, s, export(t, homeOf(t, ceremonies...), VerifyingKeys)))
	return s
}

func importExpected(t *testing.T, s *Set, file []byte) error {
	digest := Digest(sha256.Sum256(file))
	_, err := s.Import(t.Context(), bytes.NewReader(file), &digest)
	return err
}

func TestASecondCeremonyAddsTheLiftAndTheJoin(t *testing.T) {
	first, second := twoCeremonies(t)
	_, err := open(homeOf(t, first), Local).Ensure(t.Context(), smallLift)
	wantError(t, err, ErrMissing, "lift/1", "second ceremony")

	for _, home := range []string{homeOf(t, first, second, first, second), homeOf(t, second, first)} {
		s := open(home, Local)
		wantOrigin(t, s, leaf, checkedHere)
		wantOrigin(t, s, smallLift, secondChecked)
		wantOrigin(t, s, smallJoin, secondChecked)
		check(t, s.Confirm(t.Context(), first.From, first.Pairs))
		check(t, s.Confirm(t.Context(), second.From, second.Pairs))

		importer := open(t.TempDir(), "cup")
		must(importInto(t, importer, export(t, home, AllKeys)))
		wantOrigin(t, importer, leaf, notChecked)
		wantOrigin(t, importer, smallLift, secondNotChecked)
		proveAndVerify(t, importer, s.Verifier(), smallLift)
	}
}

func TestASecondCeremonyAddsNothingElse(t *testing.T) {
	ctx := t.Context()
	first, second := twoCeremonies(t)
	s := open(homeOf(t, first), Local)
	wantError(t, s.Adopt(ctx, second.From, pairsFor(t, fold)), ErrMismatch, leaf.Name)
	wantError(t, s.Adopt(ctx, second.From, pairsFor(t, smallLift, fold)), ErrMismatch, leaf.Name)
	wantError(t, s.Adopt(ctx, second.From, pairsFor(t, powerLeaf("lift/1/action", 3))), ErrMismatch, leaf.Name)
	wantError(t, s.Confirm(ctx, second.From, second.Pairs), ErrMismatch, "none of the keys")

	// A third ceremony has no place, and neither has a second beside a single party's keys.
	check(t, s.Adopt(ctx, second.From, second.Pairs[:1]))
	third := Ceremony{Transcript: Digest{0xef}, Phase1: 1, Phase2: 1}
	wantError(t, s.Adopt(ctx, third, second.Pairs[1:]), ErrMismatch, smallLift.Name)
	wantError(t, open(newHome(t, leaf), Local).Adopt(ctx, second.From, second.Pairs), ErrMismatch, leaf.Name)
	wantError(t, open(newHome(t, smallLift), Local).Adopt(ctx, first.From, first.Pairs), ErrMismatch, smallLift.Name)
}

func TestOneCeremonyDoesNotVouchForTheOther(t *testing.T) {
	ctx := t.Context()
	first, second := twoCeremonies(t)
	s := importerOf(t, first, second)
	wantError(t, s.Confirm(ctx, first.From, first.Pairs), ErrMismatch, smallLift.Name, "not checked")
	wantError(t, s.Confirm(ctx, second.From, second.Pairs), ErrMismatch, leaf.Name, "not checked")
	wantError(t, s.Adopt(ctx, first.From, first.Pairs), ErrMismatch, smallLift.Name, "not checked")
	otherKeys := Derived{From: second.From, Pairs: pairsFor(t, smallLift, smallJoin)}
	wantError(t, s.ConfirmAll(ctx, first, otherKeys), ErrMismatch, smallLift.Name)
	wantOrigin(t, s, leaf, notChecked)
	wantOrigin(t, s, smallLift, secondNotChecked)
	check(t, s.ConfirmAll(ctx, first, second))
	wantOrigin(t, s, leaf, checkedHere)
	wantOrigin(t, s, smallLift, secondChecked)

	s = importerOf(t, first)
	check(t, s.Adopt(ctx, second.From, second.Pairs))
	wantOrigin(t, s, leaf, notChecked)
	wantOrigin(t, s, smallLift, secondChecked)
}

func TestImportingASecondCeremony(t *testing.T) {
	first, second := twoCeremonies(t)
	both := export(t, homeOf(t, first, second), VerifyingKeys)

	// Any file can claim a ceremony, so none adds to a set that is checked.
	checked := open(homeOf(t, first), Local)
	wantError(t, importExpected(t, checked, both), ErrMismatch, "ceremony finish")

	s := importerOf(t, first)
	_, err := importInto(t, s, both)
	wantError(t, err, ErrMismatch, "--expect")
	singleParty := export(t, newHome(t, smallLift, smallJoin), VerifyingKeys)
	wantError(t, importExpected(t, s, singleParty), ErrMismatch, "would undo")
	anotherFold := export(t, homeOf(t, Derived{From: second.From, Pairs: pairsFor(t, fold)}), VerifyingKeys)
	wantError(t, importExpected(t, s, anotherFold), ErrMismatch, "would undo")
	for _, s := range []*Set{checked, s} {
		if n := len(must(s.List()).Keys); n != 1 {
			t.Fatalf("the set has %d keys", n)
		}
	}

	check(t, importExpected(t, s, both))
	wantOrigin(t, s, leaf, notChecked)
	wantOrigin(t, s, smallJoin, secondNotChecked)
}
