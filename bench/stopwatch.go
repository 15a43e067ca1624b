package bench

import (
	"cmp"
	"context"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"slices"
	"sync"
	"time"
)

// A side does a job once. It gets ready untimed, and then calls [stopwatch.time].
type side func(*stopwatch) error

// A stopwatch measures one run of one side.
type stopwatch struct {
	ctx     context.Context
	label   string
	started time.Time
	took    time.Duration
	peak    uint64

	mu   sync.Mutex
	laps []lap
}

// A lap is when one stage ran, counted from the start.
type lap struct {
	stage    string
	from, to time.Duration
}

// alternate runs ours and then any baseline, several times over.
func alternate(ctx context.Context, runs int, sides ...side) ([][]*stopwatch, error) {
	timed := make([][]*stopwatch, len(sides))
	for range runs {
		for i, run := range sides {
			w := &stopwatch{ctx: ctx, label: [...]string{"ours", "baseline"}[i]}
			if err := cmp.Or(ctx.Err(), run(w)); err != nil {
				return nil, err
			}
			timed[i] = append(timed[i], w)
		}
	}
	return timed, nil
}

// time measures work. Its samples in a CPU profile are labelled with the side.
func (w *stopwatch) time(work func() error) (err error) {
	runtime.GC() // neither side pays for the other's garbage
	stopWatching := watchMemory()
	pprof.Do(w.ctx, pprof.Labels("side", w.label), func(context.Context) {
		w.started = time.Now()
		err = work()
		w.took = time.Since(w.started)
	})
	w.peak = stopWatching()
	return err
}

// record notes a stage that has just ended. It is safe for concurrent use.
func (w *stopwatch) record(stage string, took time.Duration) {
	now := time.Since(w.started)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.laps = append(w.laps, lap{stage, max(now-took, 0), now})
}

// lap runs a stage and records it.
func (w *stopwatch) lap(stage string, work func() error) error {
	defer func(started time.Time) { w.record(stage, time.Since(started)) }(time.Now())
	return work()
}

// otherStage is the time in which no named stage was running.
const otherStage = "other"

// stages divides the run among its stages, in the order they first ended. Proofs
// run side by side, so each moment is shared equally by the laps that cover it.
func (w *stopwatch) stages() (stages []Stage) {
	type edge struct {
		at            time.Duration
		stage, change int
	}
	var edges []edge
	for _, l := range w.laps {
		i := slices.IndexFunc(stages, func(s Stage) bool { return s.Name == l.stage })
		if i < 0 {
			i = len(stages)
			stages = append(stages, Stage{Name: l.stage})
		}
		edges = append(edges, edge{l.from, i, +1}, edge{l.to, i, -1})
	}
	slices.SortStableFunc(edges, func(x, y edge) int { return cmp.Compare(x.at, y.at) })

	running := make([]int, len(stages))
	total := 0
	var previous, covered time.Duration
	for _, e := range edges {
		if passed := e.at - previous; total > 0 {
			covered += passed
			for i, n := range running {
				stages[i].Seconds += passed.Seconds() * float64(n) / float64(total)
			}
		}
		previous = e.at
		total = total + e.change
		running[e.stage] += e.change
	}
	return append(stages, Stage{otherStage, (w.took - covered).Seconds()})
}

// medianStages returns the stages of the middle run, or the quicker of two.
func medianStages(runs []*stopwatch) []Stage {
	sorted := slices.SortedFunc(slices.Values(runs), func(x, y *stopwatch) int { return cmp.Compare(x.took, y.took) })
	return sorted[(len(runs)-1)/2].stages()
}

func summarize(runs []*stopwatch, scale float64) (t Timing) {
	for _, w := range runs {
		t.Runs, t.PeakBytes = append(t.Runs, scale*w.took.Seconds()), max(t.PeakBytes, w.peak)
	}
	sorted := slices.Sorted(slices.Values(t.Runs))
	last := len(runs) - 1
	t.Min = sorted[0]
	t.Median = (sorted[last/2] + sorted[(last+1)/2]) / 2
	t.Spread = (sorted[last] - t.Min) / t.Median
	return t
}

// watchMemory samples what the runtime holds until stop is called. The system's
// own high-water mark cannot be reset on every platform.
func watchMemory() (stop func() (peak uint64)) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	held := func() uint64 {
		metrics.Read(samples)
		return samples[0].Value.Uint64() - samples[1].Value.Uint64()
	}
	result := make(chan uint64)
	stopped := make(chan struct{})
	go func() {
		ticker := time.NewTicker(50 * time.Millisecond)
		defer ticker.Stop()
		for peak := uint64(0); ; {
			select {
			case <-ticker.C:
				peak = max(peak, held())
			case <-stopped:
				result <- max(peak, held())
				return
			}
		}
	}()
	return func() uint64 {
		close(stopped)
		return <-result
	}
}
