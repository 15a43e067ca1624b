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

// Adopt adds keys that the caller derived from a ceremony's transcript. The set
// makes no keys afterwards, and must have no others: see [Set.Confirm].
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
	if err := u.checkOnlyKeysOf(from, derived); err != nil {
		return err
	}
	for _, p := range pairs {
		if _, err := u.publishPair(ctx, p); err != nil {
			return err
		}
	}
	if _, err := u.addEntries(derived); err != nil {
		return err
	}
	return u.saveAsFirstHand()
}

// Confirm records that the set's keys are those that the caller derived from a
// ceremony's transcript. It fails with [ErrMismatch] if the set has any other key,
// even for another circuit: a proof may choose its fold, so one key that a single
// party made would undo the ceremony.
func (s *Set) Confirm(ctx context.Context, from Ceremony, pairs []Pair) error {
	derived, err := from.entries(pairs)
	if err != nil {
		return err
	}
	u, err := s.beginUpdate(ctx)
	if err != nil {
		return err
	}
	defer u.end()
	if len(u.manifest.Keys) == 0 {
		return s.errEmpty()
	}
	if err := u.checkOnlyKeysOf(from, derived); err != nil {
		return err
	}
	return u.saveAsFirstHand()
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

// checkOnlyKeysOf fails unless every key of the set is among those derived from the ceremony.
func (u *update) checkOnlyKeysOf(from Ceremony, derived []Entry) error {
	for _, e := range u.manifest.Keys {
		if !slices.Contains(derived, e) {
			return fmt.Errorf("%w: key set %q has keys for %s that are not those of ceremony %s",
				ErrMismatch, u.set.name, e.Circuit, from.Transcript.Short())
		}
	}
	return nil
}

// saveAsFirstHand saves the manifest, with a record that this home derived every key in it.
func (u *update) saveAsFirstHand() error {
	for _, e := range u.manifest.Keys {
		u.manifest.markFirstHand(e.Circuit)
	}
	return u.saveManifest()
}
