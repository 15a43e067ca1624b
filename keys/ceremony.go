package keys

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/internal/snark"
)

// A Ceremony names the transcript that keys follow from, and counts the
// contributions to each of its phases.
type Ceremony struct {
	Transcript Digest `json:"transcript"`
	Phase1     int    `json:"phase1_contributions"`
	Phase2     int    `json:"phase2_contributions"`
}

// Derived are the keys that the caller derived from a ceremony's transcript.
type Derived struct {
	From  Ceremony
	Pairs []Pair
}

// A proof may choose its fold, or be merged, so one key that a single party made would undo a
// ceremony. A ceremony's set therefore has the keys of that ceremony alone, with one exception:
// the lift and the join may both be from a second ceremony.

// Adopt adds keys that the caller derived from a ceremony's transcript. The set makes no keys
// afterwards.
//
// A ceremony of only the lift and the join can be added to the set of one that lacks them. The
// other order works too, once those two are checked here. If the set has any other keys, Adopt
// fails with [ErrMismatch].
func (s *Set) Adopt(ctx context.Context, from Ceremony, pairs []Pair) error {
	derived, err := from.entries(pairs)
	if err != nil {
		return err
	}
	u, err := s.beginUpdate(ctx)
	if err != nil {
		return err
	}
	defer u.end()
	if err := u.checkCanTake(from, derived); err != nil {
		return err
	}
	if _, err := u.addEntries(derived); err != nil {
		return err
	}
	u.manifest.markDerived(derived)
	// A second ceremony vouches for nothing but its own keys, so the first's may stay unchecked.
	if !areAllForMerging(derived) {
		if err := u.requireAllChecked(); err != nil {
			return err
		}
	}
	for _, p := range pairs {
		if _, err := u.publishPair(ctx, p); err != nil {
			return err
		}
	}
	return u.saveManifest()
}

// Confirm is [Set.ConfirmAll] for one ceremony.
func (s *Set) Confirm(ctx context.Context, from Ceremony, pairs []Pair) error {
	return s.ConfirmAll(ctx, Derived{From: from, Pairs: pairs})
}

// ConfirmAll records that the set has the keys that the caller derived from ceremonies.
//
// It succeeds only if every key of the set is then checked here. So a set that was imported with
// the keys of two ceremonies needs both in one call. Otherwise, or if the set has no key of one of
// the ceremonies, it fails with [ErrMismatch] and records nothing.
func (s *Set) ConfirmAll(ctx context.Context, ceremonies ...Derived) error {
	u, err := s.beginUpdate(ctx)
	if err != nil {
		return err
	}
	defer u.end()
	if len(u.manifest.Keys) == 0 {
		return s.errEmpty()
	}
	for _, c := range ceremonies {
		if err := u.confirm(c); err != nil {
			return err
		}
	}
	if err := u.requireAllChecked(); err != nil {
		return err
	}
	return u.saveManifest()
}

// confirm marks a ceremony's keys as checked here, in the manifest that is yet to be saved.
func (u *update) confirm(c Derived) error {
	derived, err := c.From.entries(c.Pairs)
	if err != nil {
		return err
	}
	if err := u.checkCanTake(c.From, derived); err != nil {
		return err
	}
	if marked := u.manifest.markDerived(derived); marked == 0 {
		return fmt.Errorf("%w: key set %q has none of the keys of ceremony %s",
			ErrMismatch, u.set.name, c.From.Transcript.Short())
	}
	return nil
}

// entries returns the entries that the pairs have as keys of this ceremony. It writes no file.
func (c Ceremony) entries(pairs []Pair) ([]Entry, error) {
	entries := make([]Entry, len(pairs))
	for i, p := range pairs {
		verifyingKey := snark.EncodeVerifyingKey(p.Verifying)
		provingKey, err := hashOnly(p.writeProvingKey)
		if err != nil {
			return nil, err
		}
		e := p.entry(sha256.Sum256(verifyingKey), provingKey)
		e.Ceremony = c
		// Some keys would never load, as when a public input is in no constraint.
		if _, err := decodeVerifyingKey(e, verifyingKey); err != nil {
			return nil, err
		}
		entries[i] = e
	}
	return entries, nil
}

// checkCanTake fails unless every key of the set is either derived from the ceremony, or is
// another ceremony's key that may stand beside those.
func (u *update) checkCanTake(from Ceremony, derived []Entry) error {
	for _, e := range u.manifest.Keys {
		if !slices.Contains(derived, e) && !e.mayStandBeside(derived) {
			return fmt.Errorf("%w: key set %q has keys for %s that are not those of ceremony %s",
				ErrMismatch, u.set.name, e.Circuit, from.Transcript.Short())
		}
	}
	return nil
}

// mayStandBeside reports whether one set may have both e and another ceremony's entries. One of
// the two ceremonies must give only keys for merging, and the other none.
func (e Entry) mayStandBeside(others []Entry) bool {
	servesTheSame := func(other Entry) bool { return other.IsForMerging() == e.IsForMerging() }
	return e.isFromCeremony() && !slices.ContainsFunc(others, servesTheSame)
}

func areAllForMerging(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return !e.IsForMerging() })
}

// requireAllChecked fails if only its exporter says that some key is from a ceremony.
func (u *update) requireAllChecked() error {
	for _, e := range u.manifest.Keys {
		if !u.manifest.origin(e).FirstHand {
			return fmt.Errorf("%w: key set %q also has keys for %s, said to be from ceremony %s, "+
				"which is not checked here", ErrMismatch, u.set.name, e.Circuit, e.Ceremony.Transcript.Short())
		}
	}
	return nil
}

// markDerived records that this home derived those of the entries that the set has, and
// returns their number.
func (m *manifest) markDerived(derived []Entry) (marked int) {
	for _, e := range m.Keys {
		if slices.Contains(derived, e) {
			m.markFirstHand(e.Circuit)
			marked++
		}
	}
	return marked
}
