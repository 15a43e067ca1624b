package bench

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestStagesShareOverlappingTime(t *testing.T) {
	const s = time.Second
	w := &stopwatch{took: 10 * s, laps: []lap{
		{stage: "solve", from: 1 * s, to: 3 * s},
		{stage: "msm", from: 1 * s, to: 5 * s},
		{stage: "check", from: 5 * s, to: 5 * s},
		{stage: "msm", from: 3 * s, to: 7 * s},
	}}
	want := []Stage{{"solve", 1}, {"msm", 5}, {"check", 0}, {"other", 4}}
	if got := w.stages(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSummary(t *testing.T) {
	runs := []*stopwatch{
		{took: 4 * time.Second, peakBytes: 7},
		{took: 1 * time.Second, peakBytes: 9},
		{took: 3 * time.Second},
		{took: 9 * time.Second},
	}
	want := Timing{Runs: []float64{40, 10, 30, 90}, Min: 10, Median: 35, Spread: 80.0 / 35, PeakBytes: 9}
	if got := summarize(runs, 10); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if stages := medianStages(runs); stages[0].Seconds != 3 {
		t.Errorf("the stages are of the run of %g s", stages[0].Seconds)
	}
}

func TestPeakMemorySeesAnAllocation(t *testing.T) {
	const size = 1 << 28
	memory := watchMemory()
	held := make([]byte, size)
	if peak := memory.stop(); peak < uint64(len(held)) || held[size-1] != 0 {
		t.Errorf("the peak is %d bytes", peak)
	}
}
