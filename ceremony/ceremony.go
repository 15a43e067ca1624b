// Package ceremony makes Groth16 keys that no single party can misuse: nobody can
// forge their proofs if one contributor to each of two phases was honest.
//
// Start with a [Folder], which holds a transcript: one file for each step, each
// naming the one before by its digest. The steps are
//
//	Init, Contribute…, Finish, Contribute…, Finish
//
// Every step first checks all that went before, so nobody need be trusted to keep
// the folder. [Folder.Verify] checks and adds nothing.
//
// A key set takes the keys of one ceremony. If that left out the lift and the join, a
// second ceremony of only those two can add them: see [Scope] and [keys.Set.Adopt].
package ceremony

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/turnfold/turnfold/ceremony/internal/mpc"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A file that is cut, altered or of another kind gives [keys.ErrMalformed].
var (
	// ErrInvalid reports whole files that do not make a sound ceremony.
	ErrInvalid = mpc.ErrInvalid
	// ErrNoContributions reports a phase whose secrets everyone would know.
	ErrNoContributions = errors.New("no contributions")
	// ErrCircuit reports a ceremony for circuits that are not this program's.
	ErrCircuit = errors.New("another circuit")
	// ErrRequest reports a step that cannot be taken now, or not with that text.
	ErrRequest = errors.New("cannot take that step")
)

// A Folder is where a ceremony's files are.
type Folder struct {
	Dir string
	// Known are the circuits that a transcript may name. They alone decide how much
	// is read and allocated.
	Known []keys.Circuit
	// Kernel names the arithmetic to use, as in [keys.Options].
	Kernel string
	// Progress, if set, is told what part of a stage is done, by many goroutines.
	Progress func(stage Stage, done float64)
}

// A Stage names a long part of a step, in words that are fit to show.
type Stage string

// A step checks, and then does at most one of the others.
const (
	checking     Stage = "Checking the transcript"
	contributing Stage = "Contributing"
	closing      Stage = "Closing phase 1"
	deriving     Stage = "Deriving the keys"
)

// meter announces a stage, and returns the function that reports its progress.
func (f Folder) meter(stage Stage) mpc.Meter {
	if f.Progress == nil {
		return func(float64) {}
	}
	f.Progress(stage, 0)
	return func(done float64) { f.Progress(stage, done) }
}

// Init starts a ceremony in a folder that has none. beaconSource, which may be
// empty, says ahead of time where the beacons will come from. The transcript that
// it returns also says what the ceremony will cost.
func (f Folder) Init(circuits []keys.Circuit, beaconSource string) (*Transcript, error) {
	first := header{Kind: KindInit, BeaconSource: beaconSource}
	var sizes []mpc.Size
	for _, c := range circuits {
		compiled, described, err := compile(c)
		if err != nil {
			return nil, err
		}
		first.Circuits = append(first.Circuits, described)
		sizes = append(sizes, mpc.SizeOf(compiled.System()))
	}
	if err := first.check(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRequest, err)
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return nil, err
	}
	t := &Transcript{Cost: costOf(sizes)}
	if err := f.extend(t, first, noPoints); err != nil {
		return nil, err
	}
	return t, nil
}

// Contribute adds fresh secrets to the open phase. The transcript's digest is then
// the contributor's receipt. The name is a label, and proves nothing.
func (f Folder) Contribute(ctx context.Context, name string) (*Transcript, error) {
	t, err := f.Read()
	if err != nil {
		return nil, err
	}
	next := header{Kind: KindContribution, Contributor: name}
	setup, err := f.prepare(ctx, t, next)
	if err != nil {
		return nil, err
	}
	err = f.extend(t, next, func(w io.Writer) error {
		return setup.Contribute(ctx, w, f.meter(contributing))
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Finish closes the open phase with a beacon: public randomness from after its last
// contribution. Closing phase 2 gives the keys. A ceremony that is already finished
// gives them again, for its last beacon or for none.
func (f Folder) Finish(ctx context.Context, beacon string) (*Transcript, error) {
	t, err := f.Read()
	if err != nil {
		return nil, err
	}
	if t.Finished && (beacon == "" || beacon == t.Last().Beacon) {
		if err := f.Verify(ctx, t); err != nil {
			return nil, err
		}
		return t, nil
	}
	next := header{Kind: KindBeacon, Beacon: beacon}
	setup, err := f.prepare(ctx, t, next)
	if err != nil {
		return nil, err
	}
	err = f.extend(t, next, func(w io.Writer) error {
		if t.Phase == 1 {
			return setup.ClosePhase1(ctx, []byte(beacon), w, f.meter(closing))
		}
		// The last file has no points, since anyone can work out the keys from its beacon.
		return f.derive(ctx, t, setup, beacon)
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Verify checks every step of a transcript that [Folder.Read] returned, finished or
// not, and gives a finished one its keys.
func (f Folder) Verify(ctx context.Context, t *Transcript) error {
	if t.Contributions[0] == 0 {
		return fmt.Errorf("%w: there is nothing to verify yet", ErrNoContributions)
	}
	setup, err := f.replay(ctx, t)
	if err != nil {
		return err
	}
	if !t.Finished {
		return nil
	}
	return f.derive(ctx, t, setup, t.Last().Beacon)
}

// prepare makes the quick checks that a step can follow, and then the slow ones.
func (f Folder) prepare(ctx context.Context, t *Transcript, next header) (*mpc.Setup, error) {
	if err := t.admit(next.Kind); err != nil {
		return nil, err
	}
	if err := next.check(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRequest, err)
	}
	if err := atomicfile.Check(f.temporaryPath()); err != nil {
		return nil, err
	}
	return f.replay(ctx, t)
}

// derive closes phase 2, and gives the transcript its keys.
func (f Folder) derive(ctx context.Context, t *Transcript, setup *mpc.Setup, beacon string) error {
	pairs, err := setup.ClosePhase2(ctx, []byte(beacon), f.meter(deriving))
	if err != nil {
		return err
	}
	for i, pair := range pairs {
		proving, err := snark.FromGnark(pair.Proving)
		if err != nil {
			return err
		}
		t.pairs = append(t.pairs, keys.Pair{
			Circuit: t.Circuits[i].Name, Compiled: t.compiled[i], Proving: proving, Verifying: pair.Verifying,
		})
	}
	return nil
}
