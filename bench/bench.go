// Package bench times turnfold beside stock gnark, in one process, on the same
// inputs and cores.
//
// Call [Run] for a [Report]. Then write it with [Report.WriteBenchstat] or
// [Report.WriteChart], or set it beside an earlier one with [Compare].
//
// A run makes its own keys, matches and stores in a temporary folder. To read the
// code, start at provers.go for single proofs and at game.go for whole matches.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// ErrOptions reports options with which nothing can be measured.
var ErrOptions = errors.New("cannot benchmark")

// The range of [Options.BaselineDomain].
const (
	MinBaselineDomain = 15
	MaxBaselineDomain = 24
)

// Options choose what to measure. Only Game is required.
type Options struct {
	Game *rules.Game
	// Seed picks the matches that the game's bots play.
	Seed int64
	// Only names some of [Comparisons] to run, or is empty for all that suit the game.
	Only []string
	// Count is how often each side is timed, or 0 for each comparison's own default.
	Count int
	// Threads is GOMAXPROCS while the run lasts, for both sides, or 0 to leave it.
	Threads int
	// Kernel names the arithmetic of our side, as in [keys.Options].
	Kernel string
	// NoBaseline times our side alone.
	NoBaseline bool

	// Actions is the length of match that game and game-packed ask the bots for,
	// or 0 for 120 and 250. Our side is also timed at each of Lengths.
	Actions int
	Lengths []int
	// BaselineDomain is the base-2 logarithm of the domain that gnark-recursion and
	// gnark-monolith fill with a match's first actions, or 0 for 18 and 19.
	BaselineDomain int
	// KeysHome, if set, keeps keys from one run to the next. Proofs are never kept.
	KeysHome string

	// OnStep, if set, is told of each long step before it starts.
	OnStep func(string)
}

// A contest is a comparison that has yet to be run.
type contest struct {
	name, baseline string
	runs           int
	// usual is about how long it takes for Arena on two cores, with no options.
	usual time.Duration
	// prepare does, untimed, what both sides need.
	prepare func(*bench) (sides, error)
}

const packedContest = "game-packed"

var contests = []contest{
	{"prove-action", "gnark-prover", 9, 10 * time.Second, proveAction},
	{"prove-fold", "gnark-prover", 3, 40 * time.Second, proveFold},
	{"setup", "gnark-setup", 1, 90 * time.Second, setup},
	{"game", "gnark-recursion", 1, 130 * time.Second, proveGame},
	{packedContest, "gnark-monolith", 1, 50 * time.Second, provePackedGame},
}

// Comparisons returns the names of the comparisons, in the order they run.
func Comparisons() (names []string) {
	for _, c := range contests {
		names = append(names, c.name)
	}
	return names
}

func (o Options) contests() (chosen []contest, err error) {
	for _, name := range o.Only {
		if !slices.Contains(Comparisons(), name) {
			return nil, fmt.Errorf("%w: there is no comparison %.40q, only %s", ErrOptions, name, strings.Join(Comparisons(), ", "))
		}
	}
	switch {
	case o.Game.HasSecrets() && slices.Contains(o.Only, packedContest):
		return nil, fmt.Errorf("%w: %s has secrets, so its actions cannot be packed", ErrOptions, o.Game.Name)
	case o.BaselineDomain != 0 && (o.BaselineDomain < MinBaselineDomain || o.BaselineDomain > MaxBaselineDomain):
		return nil, fmt.Errorf("%w: a baseline's domain is from 2^%d to 2^%d", ErrOptions, MinBaselineDomain, MaxBaselineDomain)
	case o.Count < 0 || o.Threads < 0 || o.Actions < 0:
		return nil, fmt.Errorf("%w: a number of runs, threads or actions is negative", ErrOptions)
	case slices.ContainsFunc(append([]int{max(1, o.Actions)}, o.Lengths...), func(n int) bool { return n < 1 || n > game.MaxActions }):
		return nil, fmt.Errorf("%w: a match has from 1 to %d actions", ErrOptions, game.MaxActions)
	}
	for _, c := range contests {
		suits := c.name != packedContest || !o.Game.HasSecrets()
		if slices.Contains(o.Only, c.name) || len(o.Only) == 0 && suits {
			chosen = append(chosen, c)
		}
	}
	return chosen, nil
}

// A bench is a run under way.
type bench struct {
	Options
	ctx     context.Context
	scratch string
	backend *backend.Backend
	// gnarkKeys are in the form that gnark's prover needs.
	keys, gnarkKeys *keys.Set
	circuits        []Circuit
}

// measuredFold is the fold that prove-fold and setup measure.
const measuredFold fold.Class = 17

// Run makes the comparisons. Nothing else should be running meanwhile.
func Run(ctx context.Context, opts Options) (_ *Report, err error) {
	chosen, err := opts.contests()
	if err != nil {
		return nil, err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(opts.Threads))
	b := &bench{Options: opts, ctx: ctx}
	b.backend, err = backend.Choose(opts.Kernel)
	if err != nil {
		return nil, err
	}
	b.scratch, err = os.MkdirTemp("", "turnfold-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	b.keys, err = b.openKeys(keys.Options{OnSetup: func(circuit string) { b.step("Making keys for %s", circuit) }})
	if err != nil {
		return nil, err
	}
	// These are no part of any timing, so the fastest kernel may as well make them.
	b.gnarkKeys, err = keys.Open(b.keysHome(), "bench-gnark", keys.Options{
		Make: true, ForGnark: true, Kernel: keys.Kernels()[0],
		OnSetup: func(circuit string) { b.step("Making the baseline's keys for %s", circuit) },
	})
	if err != nil {
		return nil, err
	}

	var usual time.Duration
	for _, c := range chosen {
		usual += c.usual
	}
	b.step("For Arena on two cores with IFMA, and no other options, this takes about %v", usual)

	started := time.Now()
	report := &Report{Header: reportFormat.Header(), Game: opts.Game.Name, Seed: opts.Seed, Machine: b.machine(), Build: thisBuild()}
	// Every report has these two, so that any two reports can be compared on them.
	if err := errors.Join(b.survey(keys.ActionCircuit(b.Game).Name), b.survey(foldName(measuredFold))); err != nil {
		return nil, err
	}
	for _, c := range chosen {
		comparison, err := b.hold(c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		report.Comparisons = append(report.Comparisons, comparison)
	}
	report.Circuits = b.circuits
	report.Seconds = time.Since(started).Seconds()
	return report, nil
}

func (b *bench) keysHome() string { return cmp.Or(b.KeysHome, b.scratch) }

func (b *bench) openKeys(opts keys.Options) (*keys.Set, error) {
	opts.Make = true
	opts.Kernel = b.backend.Name
	return keys.Open(b.keysHome(), "bench", opts)
}

func (b *bench) step(format string, args ...any) {
	if b.OnStep != nil {
		b.OnStep(fmt.Sprintf(format, args...))
	}
}

func (b *bench) proveOptions(w *stopwatch, label func(keys.Stage) string) keys.ProveOptions {
	return keys.ProveOptions{Trace: func(stage keys.Stage, took time.Duration) { w.record(label(stage), took) }}
}

// sides are the two ways to do one job.
type sides struct {
	method string
	// actions is the length of the match, if the job is one.
	actions int
	ours    side
	// baseline prepares the other side, which may take long.
	baseline func() (baseline, error)
	// atLength prepares our side for another length of match.
	atLength func(actions int) (_ side, played int, _ error)
}

// hold alternates the sides, so that a machine that drifts treats both alike.
func (b *bench) hold(c contest) (Comparison, error) {
	s, err := c.prepare(b)
	if err != nil {
		return Comparison{}, err
	}
	contenders := []side{s.ours}
	theirs := baseline{}
	if !b.NoBaseline {
		theirs, err = s.baseline()
		if err != nil {
			return Comparison{}, err
		}
		contenders = append(contenders, theirs.side)
	}
	runs := cmp.Or(b.Count, c.runs)
	b.step("Timing %s: %s", c.name, s.method)
	timed, err := alternate(b.ctx, runs, contenders...)
	if err != nil {
		return Comparison{}, err
	}

	result := Comparison{Name: c.name, Baseline: c.baseline, Method: s.method, Actions: s.actions, Ours: summarize(timed[0], 1)}
	result.Seconds = result.Ours.Median
	result.Stages = medianStages(timed[0])
	if !b.NoBaseline {
		scale := 1.0
		result.BaselineActions = theirs.actions
		if theirs.actions > 0 {
			scale = float64(s.actions) / float64(theirs.actions)
		}
		result.Theirs = new(summarize(timed[1], scale))
		result.BaselineSeconds, result.Speedup = result.Theirs.Median, result.Theirs.Median/result.Seconds
	}
	if s.atLength != nil {
		result.Lengths, err = b.sweep(s, runs, Length{s.actions, result.Seconds})
	}
	return result, err
}

// sweep times our side at the other lengths of match.
func (b *bench) sweep(s sides, runs int, known Length) ([]Length, error) {
	lengths := []Length{known}
	for _, wanted := range b.Lengths {
		ours, played, err := s.atLength(wanted)
		if err != nil {
			return nil, err
		}
		// Some games' bots cannot play to a length.
		if slices.ContainsFunc(lengths, func(l Length) bool { return l.Actions == played }) {
			continue
		}
		b.step("Timing a match of %d actions", played)
		timed, err := alternate(b.ctx, runs, ours)
		if err != nil {
			return nil, err
		}
		lengths = append(lengths, Length{played, summarize(timed[0], 1).Median})
	}
	slices.SortFunc(lengths, func(x, y Length) int { return x.Actions - y.Actions })
	return lengths, nil
}
