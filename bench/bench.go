// Package bench times turnfold beside stock gnark, on the same inputs and cores.
//
// Call [Run] for a [Report]. Then write it with [Report.WriteBenchstat] or
// [Report.WriteChart], or set it beside an earlier one with [Compare].
//
// A run makes its own keys, matches and stores in a temporary folder. To read the
// code, start at jobs.go, which lists what is timed.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/keys"
)

// The names of the two key sets in a run's home.
const (
	ourKeySet   = "bench"
	gnarkKeySet = "bench-gnark"
)

// A runner is a run under way.
type runner struct {
	Options
	ctx context.Context
	// scratch is a temporary folder, which is removed when the run ends.
	scratch string
	kernel  *backend.Backend
	keys    *keys.Set
	// gnarkKeys are in the form that gnark's prover needs.
	gnarkKeys *keys.Set
	// circuits are those of ours that the run has used so far.
	circuits []Circuit
}

// Run makes the comparisons. Nothing else should be running meanwhile.
func Run(ctx context.Context, opts Options) (_ *Report, err error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if opts.CPUProfile != nil {
		if err := pprof.StartCPUProfile(opts.CPUProfile); err != nil {
			return nil, err
		}
		defer pprof.StopCPUProfile()
	}
	threadsBefore := runtime.GOMAXPROCS(opts.Threads)
	defer runtime.GOMAXPROCS(threadsBefore)

	scratch, err := os.MkdirTemp("", "turnfold-bench-")
	if err != nil {
		return nil, err
	}
	defer func() {
		removeErr := os.RemoveAll(scratch)
		err = errors.Join(err, removeErr)
	}()
	r, err := newRunner(ctx, opts, scratch)
	if err != nil {
		return nil, err
	}
	return r.run(opts.chosenJobs())
}

// WriteMemoryProfile writes a pprof profile of all that this process has allocated so far.
func WriteMemoryProfile(w io.Writer) error {
	runtime.GC() // The profile is only as recent as the last collection.
	return pprof.Lookup("allocs").WriteTo(w, 0)
}

func newRunner(ctx context.Context, opts Options, scratch string) (*runner, error) {
	kernel, err := backend.Choose(opts.Kernel)
	if err != nil {
		return nil, err
	}
	r := &runner{Options: opts, ctx: ctx, scratch: scratch, kernel: kernel}
	r.keys, err = r.openKeys(keys.Options{
		OnSetup: func(circuit string) { r.announce("Making keys for %s", circuit) },
	})
	if err != nil {
		return nil, err
	}
	r.gnarkKeys, err = keys.Open(r.keysHome(), gnarkKeySet, keys.Options{
		Make:     true,
		ForGnark: true,
		Kernel:   keys.Kernels()[0], // Making these is not timed, so the fastest kernel may do it.
		OnSetup:  func(circuit string) { r.announce("Making the baseline's keys for %s", circuit) },
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *runner) run(chosen []job) (*Report, error) {
	if slices.Contains(r.Only, mergeJob) && !r.NoBaseline {
		if err := r.checkMemoryForEmulated(allMemory()); err != nil {
			return nil, err
		}
		if err := r.buildEmulated(); err != nil {
			return nil, err
		}
	}
	var usual time.Duration
	for _, j := range chosen {
		usual += j.usualDuration
	}
	r.announce("For Arena on two cores with IFMA, and no other options, this takes about %v", usual)

	started := time.Now()
	report := &Report{
		Header:  reportFormat.Header(),
		Game:    r.Game.Name,
		Seed:    r.Seed,
		Machine: thisMachine(r.kernel.Name),
		Build:   thisBuild(),
	}
	// Every report has these two circuits, so that any two reports can be compared on them.
	for _, c := range r.basicCircuits() {
		if _, err := r.countConstraints(c); err != nil {
			return nil, err
		}
	}
	for _, j := range chosen {
		comparison, err := r.measure(j)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.name, err)
		}
		report.Comparisons = append(report.Comparisons, comparison)
	}
	report.Circuits = r.circuits
	report.Seconds = time.Since(started).Seconds()
	return report, nil
}

// basicCircuits returns the game's action circuit and the measured fold.
func (r *runner) basicCircuits() []keys.Circuit {
	return []keys.Circuit{keys.ActionCircuit(r.Game), aggregator.FoldCircuit(measuredFold)}
}

func (r *runner) keysHome() string { return cmp.Or(r.KeysHome, r.scratch) }

// openKeys opens our side's key set afresh, with nothing loaded.
func (r *runner) openKeys(opts keys.Options) (*keys.Set, error) {
	opts.Make = true
	opts.Kernel = r.kernel.Name
	return keys.Open(r.keysHome(), ourKeySet, opts)
}

// announce tells [Options.OnStep] of a long step that is about to start.
func (r *runner) announce(format string, args ...any) {
	if r.OnStep != nil {
		r.OnStep(fmt.Sprintf(format, args...))
	}
}
