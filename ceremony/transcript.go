package ceremony

import (
	"fmt"

	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A Transcript is a ceremony's steps so far.
type Transcript struct {
	// Digest is that of the last file, and so covers them all.
	Digest       keys.Digest `json:"transcript"`
	Circuits     []Circuit   `json:"circuits"`
	BeaconSource string      `json:"beacon_source,omitzero"`
	// Phase is 1 or 2: the one that is open, unless the ceremony is finished.
	Phase         int    `json:"phase"`
	Finished      bool   `json:"finished"`
	Contributions [2]int `json:"contributions"` // to each phase
	Steps         []Step `json:"steps"`
	// Cost is set only by [Folder.Init], and is in no file.
	Cost Cost `json:"cost,omitzero"`

	compiled []*snark.Circuit
	pairs    []keys.Pair
}

// A Step is one file of a transcript.
type Step struct {
	File        string      `json:"file"`
	Digest      keys.Digest `json:"digest"`
	Kind        Kind        `json:"kind"`
	Phase       int         `json:"phase"`
	Contributor string      `json:"contributor,omitzero"`
	Beacon      string      `json:"beacon,omitzero"`

	pointBytes int64
}

// Keys returns what a key set needs of a ceremony that [Folder.Finish] or
// [Folder.Verify] found finished.
func (t *Transcript) Keys() (keys.Ceremony, []keys.Pair) {
	return keys.Ceremony{Transcript: t.Digest, Phase1: t.Contributions[0], Phase2: t.Contributions[1]}, t.pairs
}

// Last returns the latest step.
func (t *Transcript) Last() Step { return t.Steps[len(t.Steps)-1] }

// Contribution finds the contribution whose contributor was given a receipt.
func (t *Transcript) Contribution(receipt keys.Digest) (Step, bool) {
	for _, step := range t.Steps {
		if step.Digest == receipt && step.Kind == KindContribution {
			return step, true
		}
	}
	return Step{}, false
}

// admit fails unless a step of some kind may come next.
func (t *Transcript) admit(kind Kind) error {
	switch {
	case (kind == KindInit) != (t.Steps == nil):
		return fmt.Errorf("%w: a ceremony starts with its one init", ErrRequest)
	case t.Finished:
		return fmt.Errorf("%w: the ceremony is finished", ErrRequest)
	case kind == KindBeacon && t.Contributions[t.Phase-1] == 0:
		return fmt.Errorf("%w: phase %d cannot close without one", ErrNoContributions, t.Phase)
	}
	return nil
}

// add appends a file that was admitted.
func (t *Transcript) add(f file) {
	if f.Kind == KindInit {
		t.Circuits = f.Circuits
		t.BeaconSource = f.BeaconSource
		t.Phase = 1
	}
	t.Digest = f.digest
	t.Steps = append(t.Steps, Step{
		File:        f.name,
		Digest:      f.digest,
		Kind:        f.Kind,
		Phase:       t.Phase,
		Contributor: f.Contributor,
		Beacon:      f.Beacon,
		pointBytes:  f.pointBytes,
	})
	switch {
	case f.Kind == KindContribution:
		t.Contributions[t.Phase-1]++
	case f.Kind == KindBeacon && t.Phase == 1:
		t.Phase = 2
	case f.Kind == KindBeacon:
		t.Finished = true
	}
}
