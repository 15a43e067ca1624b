package bench

import (
	"cmp"
	"context"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"time"
)

// A stopwatch measures one run of one side.
type stopwatch struct {
	ctx context.Context
	// label names the side in a CPU profile.
	label     string
	started   time.Time
	took      time.Duration
	peakBytes uint64

	mu   sync.Mutex
	laps []lap
}

// A lap is when one stage ran, counted from the start.
type lap struct {
	stage    string
	from, to time.Duration
}

// runOnce runs a side, and returns the stopwatch that measured it.
func runOnce(ctx context.Context, label string, run side) (*stopwatch, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w := &stopwatch{ctx: ctx, label: label}
	if err := run(w); err != nil {
		return nil, err
	}
	return w, nil
}

// time measures work. Its samples in a CPU profile are labelled with the side.
func (w *stopwatch) time(work func() error) error {
	runtime.GC() // Neither side should pay for the other's garbage.
	memory := watchMemory()
	var err error
	pprof.Do(w.ctx, pprof.Labels("side", w.label), func(context.Context) {
		w.started = time.Now()
		err = work()
		w.took = time.Since(w.started)
	})
	w.peakBytes = memory.stop()
	return err
}

// record notes a stage that has just ended. It is safe for concurrent use.
func (w *stopwatch) record(stage string, took time.Duration) {
	now := time.Since(w.started)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.laps = append(w.laps, lap{stage: stage, from: max(now-took, 0), to: now})
}

// recordSince notes a stage that has just ended, given when it started. It suits a defer.
func (w *stopwatch) recordSince(stage string, started time.Time) {
	w.record(stage, time.Since(started))
}

// otherStage is the time in which no named stage was running.
const otherStage = "other"

// stages divides the run among its stages, in the order they first ended. Proofs
// run side by side, so each moment is shared equally by the laps that cover it.
func (w *stopwatch) stages() []Stage {
	stages, events := w.timeline()
	running := make([]int, len(stages)) // how many laps of each stage are under way
	totalRunning := 0
	var previous, covered time.Duration
	for _, e := range events {
		if totalRunning > 0 {
			passed := e.at - previous
			covered += passed
			for i, laps := range running {
				stages[i].Seconds += passed.Seconds() * float64(laps) / float64(totalRunning)
			}
		}
		previous = e.at
		running[e.stage] += e.change
		totalRunning += e.change
	}
	return append(stages, Stage{Name: otherStage, Seconds: (w.took - covered).Seconds()})
}

// A lapEvent is the start or the end of a lap.
type lapEvent struct {
	at time.Duration
	// stage is an index into the timeline's stages.
	stage int
	// change is +1 at a start, and -1 at an end.
	change int
}

// timeline returns the stages, with no time yet, and the starts and ends of their laps in order.
func (w *stopwatch) timeline() (stages []Stage, events []lapEvent) {
	for _, l := range w.laps {
		i := slices.IndexFunc(stages, func(s Stage) bool { return s.Name == l.stage })
		if i < 0 {
			i = len(stages)
			stages = append(stages, Stage{Name: l.stage})
		}
		events = append(events, lapEvent{at: l.from, stage: i, change: +1})
		events = append(events, lapEvent{at: l.to, stage: i, change: -1})
	}
	slices.SortStableFunc(events, func(x, y lapEvent) int { return cmp.Compare(x.at, y.at) })
	return stages, events
}
