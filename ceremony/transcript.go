package ceremony

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/internal/jsonfile"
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

	points int64 // bytes
}

// Keys returns what a key set needs of a ceremony that [Folder.Finish] or
// [Folder.Verify] found finished.
func (t *Transcript) Keys() (keys.Ceremony, []keys.Pair) {
	return keys.Ceremony{Transcript: t.Digest, Phase1: t.Contributions[0], Phase2: t.Contributions[1]}, t.pairs
}

func (t *Transcript) last() Step { return t.Steps[len(t.Steps)-1] }

// admit says whether a step of some kind may come next.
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

// add takes a file that was admitted.
func (t *Transcript) add(f file) {
	t.Digest = f.digest
	t.Steps = append(t.Steps, Step{f.name, f.digest, f.Kind, max(t.Phase, 1), f.Contributor, f.Beacon, f.points})
	switch f.Kind {
	case KindInit:
		t.Circuits = f.Circuits
		t.BeaconSource = f.BeaconSource
		t.Phase = 1
	case KindContribution:
		t.Contributions[t.Phase-1]++
	case KindBeacon:
		t.Phase, t.Finished = 2, t.Phase == 2
	}
}

// Read checks that the folder's files are whole and form one chain. It is quick,
// and looks at no point: [Folder.Verify] does.
func (f Folder) Read() (*Transcript, error) {
	names, err := f.names()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, jsonfile.Malformed("the folder has no %s files", extension)
	}
	// Only digests give the order, so a file's name may change on its way here.
	following := make(map[keys.Digest]file)
	for _, name := range names {
		next, err := readFile(f.Dir, name, func(io.Reader) error { return nil })
		if err != nil {
			return nil, err
		}
		if rival, ok := following[next.Previous]; ok && rival.digest != next.digest {
			return nil, fmt.Errorf("%w: the chain forks at %s and %s; only one of them can stay", ErrInvalid, rival.name, name)
		}
		following[next.Previous] = next
	}
	t := new(Transcript)
	for next, ok := following[t.Digest]; ok; next, ok = following[t.Digest] {
		if err := t.admit(next.Kind); err != nil {
			return nil, fmt.Errorf("%s: %w: %w", next.name, ErrInvalid, err)
		}
		delete(following, t.Digest)
		t.add(next)
	}
	if len(following) > 0 {
		stray := file{name: names[len(names)-1]}
		for _, left := range following {
			if left.name <= stray.name {
				stray = left
			}
		}
		return nil, fmt.Errorf("%w: the chain is broken: %s follows a file %s that is not in it", ErrInvalid, stray.name, stray.Previous.Short())
	}
	return t, nil
}

// names lists the folder's ceremony files in order of name. Hidden files are passed
// over, as some systems keep notes on a file beside it under such a name.
func (f Folder) names() (names []string, err error) {
	entries, err := os.ReadDir(f.Dir)
	if err != nil {
		return nil, unreadable(err)
	}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == extension && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, nil
}
