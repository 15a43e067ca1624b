package cli

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/bench"
)

// notMeasured fills a cell of a benchmark's table that has no figure.
const notMeasured = "-"

func describeBench(w io.Writer, r *bench.Report) {
	m := r.Machine
	fmt.Fprintf(w, "%s, %s/%s, %d threads on %d cores, %s kernel\n",
		m.Processor, m.OS, m.Arch, m.Threads, m.Cores, m.Kernel)
	fmt.Fprintf(w, "%s with seed %d; commit %s, %s, gnark %s\n\n",
		r.Game, r.Seed, r.Build.Commit, r.Build.Go, r.Build.Gnark)
	printTable(w, benchCircuitRows(r.Circuits))
	for _, c := range r.Comparisons {
		describeComparison(w, c)
	}
	fmt.Fprintln(w)
	printTable(w, benchSummaryRows(r.Comparisons))
	fmt.Fprintf(w, "\nThe run took %v.\n", time.Duration(r.Seconds)*time.Second)
}

func describeComparison(w io.Writer, c bench.Comparison) {
	fmt.Fprintf(w, "\n%s: %s\n", c.Name, c.Method)
	printTable(w, benchSideRows(c))
	if c.BaselineActions > 0 {
		fmt.Fprintf(w, "  %s proved the first %d actions, which fill its domain. Its times are scaled to %d.\n",
			c.Baseline, c.BaselineActions, c.Actions)
	}
	if c.BaselineProofs > 0 {
		fmt.Fprintf(w, "  %s verified %d of the %d proofs. Its times are scaled to them all.\n",
			c.Baseline, c.BaselineProofs, c.Proofs)
	}
	printTable(w, benchStageRows(c))
	if len(c.Lengths) > 1 {
		printTable(w, benchLengthRows(c.Lengths))
	}
}

func benchCircuitRows(circuits []bench.Circuit) [][]string {
	rows := [][]string{{"CIRCUIT", "CONSTRAINTS", "SLOTS", "DIGEST"}}
	for _, c := range circuits {
		slots := notMeasured
		if c.Slots > 0 {
			slots = strconv.Itoa(c.Slots)
		}
		rows = append(rows, []string{c.Name, strconv.Itoa(c.Constraints), slots, c.Digest.Short()})
		for _, s := range c.Sections {
			rows = append(rows, []string{"  " + s.Name, strconv.Itoa(s.Constraints), "", ""})
		}
	}
	return rows
}

func benchSideRows(c bench.Comparison) [][]string {
	rows := [][]string{
		{"", "SIDE", "RUNS", "MIN", "MEDIAN", "SPREAD", "PEAK MEMORY"},
		benchSideRow("turnfold", c.Ours),
	}
	if c.Theirs != nil {
		rows = append(rows, benchSideRow(c.Baseline, *c.Theirs))
	}
	return rows
}

func benchSideRow(name string, t bench.Timing) []string {
	runs := strconv.Itoa(len(t.Runs))
	peak := humanize.Bytes(t.PeakBytes)
	return []string{"", name, runs, benchSeconds(t.Min), benchSeconds(t.Median), benchShare(t.Spread), peak}
}

func benchStageRows(c bench.Comparison) [][]string {
	rows := [][]string{{"", "STAGE", "SECONDS", "SHARE"}}
	for _, s := range c.Stages {
		rows = append(rows, []string{"", s.Name, benchSeconds(s.Seconds), benchShare(s.Seconds / c.Seconds)})
	}
	return rows
}

func benchLengthRows(lengths []bench.Length) [][]string {
	rows := [][]string{{"", "ACTIONS", "SECONDS"}}
	for _, l := range lengths {
		rows = append(rows, []string{"", strconv.Itoa(l.Actions), benchSeconds(l.Seconds)})
	}
	return rows
}

func benchSummaryRows(comparisons []bench.Comparison) [][]string {
	rows := [][]string{{"COMPARISON", "SECONDS", "BASELINE", "SECONDS", "SPEEDUP"}}
	for _, c := range comparisons {
		ours := benchSeconds(c.Seconds)
		theirs := benchSeconds(c.BaselineSeconds)
		rows = append(rows, []string{c.Name, ours, c.Baseline, theirs, benchSpeedup(c.Speedup)})
	}
	return rows
}

func describeBenchDifference(w io.Writer, d bench.Difference) {
	for _, note := range d.Notes {
		fmt.Fprintln(w, printable(note))
	}
	rows := [][]string{{"COMPARISON", "OLD", "NEW", "CHANGE", "VERDICT", "SPEEDUP"}}
	for _, c := range d.Changes {
		speedups := benchSpeedup(c.OldSpeedup) + " to " + benchSpeedup(c.NewSpeedup)
		rows = append(rows, benchChangeRow(c.Name, c.Delta, c.Verdict, speedups))
		for _, s := range c.Stages {
			rows = append(rows, benchChangeRow("  "+s.Name, s.Delta, "", ""))
		}
	}
	printTable(w, rows)
}

func benchChangeRow(name string, d bench.Delta, verdict, speedups string) []string {
	change := notMeasured
	if d.Old > 0 {
		change = fmt.Sprintf("%+.1f%%", 100*(d.New/d.Old-1))
	}
	return []string{printable(name), benchSeconds(d.Old), benchSeconds(d.New), change, verdict, speedups}
}

func benchSeconds(s float64) string { return ifMeasured("%.4f", s) }
func benchSpeedup(x float64) string { return ifMeasured("%.2fx", x) }
func benchShare(x float64) string   { return fmt.Sprintf("%.1f%%", 100*x) }

func ifMeasured(format string, x float64) string {
	if x == 0 {
		return notMeasured
	}
	return fmt.Sprintf(format, x)
}
