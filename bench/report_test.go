package bench

import (
	"bytes"
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// reportOf returns a report of one comparison, in which our side had these runs.
func reportOf(runs ...float64) *Report {
	return &Report{
		Header:   reportFormat.Header(),
		Game:     "<nim>",
		Machine:  Machine{OS: "linux", Arch: "amd64", Processor: "Z80", Threads: 2},
		Circuits: []Circuit{{Name: "fold/17", Constraints: 100}},
		Comparisons: []Comparison{{
			Name:            "game",
			Baseline:        "gnark-recursion",
			Actions:         100,
			Seconds:         runs[0],
			BaselineSeconds: 50,
			Ours:            Timing{Runs: runs, PeakBytes: 5},
			Theirs:          &Timing{Runs: []float64{50}, PeakBytes: 6},
			Stages:          []Stage{{"leaf msm-a", 3}, {"key load", 1}},
			Lengths:         []Length{{Actions: 10, Seconds: 1}, {Actions: 100, Seconds: runs[0]}},
		}},
	}
}

func TestCompareGivesAVerdict(t *testing.T) {
	before := reportOf(4, 5)
	for want, after := range map[string]*Report{
		"faster":       reportOf(2, 3.9),
		"slower":       reportOf(6, 5.1),
		"within noise": reportOf(3, 4.5),
		"unrepeated":   reportOf(1),
	} {
		if d := Compare(before, after); d.Changes[0].Verdict != want || d.Notes != nil {
			t.Errorf("got %+v, want %q", d, want)
		}
	}
}

func TestCompareNotesWhatElseDiffers(t *testing.T) {
	after := reportOf(4)
	after.Machine.Threads = 1
	after.Circuits[0].Constraints = 90
	after.Comparisons[0].Stages = []Stage{{"key load", 2}, {"store", 7}}
	after.Comparisons = append(after.Comparisons, Comparison{Name: "setup"})
	d := Compare(reportOf(4), after)

	wantNotes := []string{
		"threads: 2, then 1",
		"fold/17: 000000000000 with 100 constraints, then 000000000000 with 90 constraints",
		"setup: not run, then run",
	}
	if !slices.Equal(d.Notes, wantNotes) {
		t.Errorf("the notes are %q", d.Notes)
	}
	wantStages := []StageDelta{
		{"leaf msm-a", Delta{Old: 3}},
		{"key load", Delta{Old: 1, New: 2}},
		{"store", Delta{New: 7}},
	}
	if !slices.Equal(d.Changes[0].Stages, wantStages) {
		t.Errorf("the stages are %v", d.Changes[0].Stages)
	}
}

func TestBenchstat(t *testing.T) {
	var text strings.Builder
	const want = "BenchmarkTurnfold/game/actions=100/side=gnark-2\t1\t50000000000 ns/op\t6 peak-B\n" +
		"BenchmarkTurnfold/game/actions=100/side=ours-2\t1\t4000000000 ns/op\t5 peak-B\n" +
		"BenchmarkTurnfold/game/actions=100/side=ours-2\t1\t500000000 ns/op\t5 peak-B\n"
	if err := reportOf(4, 0.5).WriteBenchstat(&text); err != nil || !strings.HasSuffix(text.String(), want) {
		t.Errorf("got %v and\n%s", err, &text)
	}
}

func TestChart(t *testing.T) {
	var svg bytes.Buffer
	if err := reportOf(4).WriteChart(&svg); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(svg.Bytes(), new(struct{})); err != nil {
		t.Error(err)
	}
	for _, want := range []string{
		`<rect width="450.0" height="22" fill="#0072B2"`,
		">25%<",
		"10 actions: 5 s",
		">gnark-recursion<",
		"&lt;nim&gt;",
	} {
		if !strings.Contains(svg.String(), want) {
			t.Errorf("there is no %q in\n%s", want, &svg)
		}
	}
}

func TestReportWithoutTimesIsRefused(t *testing.T) {
	saved := must(reportOf(0).Marshal())
	if _, err := ReadReport(bytes.NewReader(saved)); !errors.Is(err, jsonfile.ErrMalformed) {
		t.Errorf("got %v", err)
	}
}
