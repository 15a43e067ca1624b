package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/bench"
)

func describeBench(w io.Writer, r *bench.Report) {
	m := r.Machine
	b := r.Build
	fmt.Fprintf(w, "%s, %s/%s, %d threads on %d cores, %s kernel\n", m.Processor, m.OS, m.Arch, m.Threads, m.Cores, m.Kernel)
	fmt.Fprintf(w, "%s with seed %d; commit %s, %s, gnark %s\n\n", r.Game, r.Seed, b.Commit, b.Go, b.Gnark)
	describeCircuits(w, r.Circuits)
	for _, c := range r.Comparisons {
		fmt.Fprintf(w, "\n%s: %s\n", c.Name, c.Method)
		describeComparison(w, c)
	}
	rows := [][]string{{"COMPARISON", "SECONDS", "BASELINE", "SECONDS", "SPEEDUP"}}
	for _, c := range r.Comparisons {
		rows = append(rows, []string{c.Name, benchSeconds(c.Seconds), c.Baseline, benchSeconds(c.BaselineSeconds), benchSpeedup(c.Speedup)})
	}
	fmt.Fprintln(w)
	printTable(w, rows)
	fmt.Fprintf(w, "\nThe run took %v.\n", time.Duration(r.Seconds)*time.Second)
}

func describeCircuits(w io.Writer, circuits []bench.Circuit) {
	rows := [][]string{{"CIRCUIT", "CONSTRAINTS", "SLOTS", "DIGEST"}}
	for _, c := range circuits {
		slots := "-"
		if c.Slots > 0 {
			slots = strconv.Itoa(c.Slots)
		}
		rows = append(rows, []string{c.Name, strconv.Itoa(c.Constraints), slots, c.Digest.Short()})
		for _, s := range c.Sections {
			rows = append(rows, []string{"  " + s.Name, strconv.Itoa(s.Constraints), "", ""})
		}
	}
	printTable(w, rows)
}

func describeComparison(w io.Writer, c bench.Comparison) {
	side := func(name string, t bench.Timing) []string {
		return []string{"", name, strconv.Itoa(len(t.Runs)), benchSeconds(t.Min), benchSeconds(t.Median), benchShare(t.Spread), humanize.Bytes(t.PeakBytes)}
	}
	rows := [][]string{{"", "SIDE", "RUNS", "MIN", "MEDIAN", "SPREAD", "PEAK MEMORY"}, side("turnfold", c.Ours)}
	if c.Theirs != nil {
		rows = append(rows, side(c.Baseline, *c.Theirs))
	}
	printTable(w, rows)
	if c.BaselineActions > 0 {
		fmt.Fprintf(w, "  %s proved the first %d actions, which fill its domain. Its times are scaled to %d.\n", c.Baseline, c.BaselineActions, c.Actions)
	}
	rows = [][]string{{"", "STAGE", "SECONDS", "SHARE"}}
	for _, s := range c.Stages {
		rows = append(rows, []string{"", s.Name, benchSeconds(s.Seconds), benchShare(s.Seconds / c.Seconds)})
	}
	printTable(w, rows)
	if len(c.Lengths) > 1 {
		rows = [][]string{{"", "ACTIONS", "SECONDS"}}
		for _, l := range c.Lengths {
			rows = append(rows, []string{"", strconv.Itoa(l.Actions), benchSeconds(l.Seconds)})
		}
		printTable(w, rows)
	}
}

func (c call) compareBenches(oldPath, newPath string) error {
	before, badOld := readFile(oldPath, bench.ReadReport)
	after, badNew := readFile(newPath, bench.ReadReport)
	if err := errors.Join(badOld, badNew); err != nil {
		return err
	}
	difference := bench.Compare(before, after)
	return report(c, difference, func(w io.Writer) {
		for _, note := range difference.Notes {
			fmt.Fprintln(w, printable(note))
		}
		row := func(name string, d bench.Delta, more ...string) []string {
			change := "-"
			if d.Old > 0 {
				change = fmt.Sprintf("%+.1f%%", 100*(d.New/d.Old-1))
			}
			return append([]string{printable(name), benchSeconds(d.Old), benchSeconds(d.New), change}, more...)
		}
		rows := [][]string{{"COMPARISON", "OLD", "NEW", "CHANGE", "VERDICT", "SPEEDUP"}}
		for _, c := range difference.Changes {
			rows = append(rows, row(c.Name, c.Delta, c.Verdict, benchSpeedup(c.OldSpeedup)+" to "+benchSpeedup(c.NewSpeedup)))
			for _, s := range c.Stages {
				rows = append(rows, row("  "+s.Name, s.Delta, "", ""))
			}
		}
		printTable(w, rows)
	})
}

func benchSeconds(s float64) string { return ifMeasured("%.4f", s) }
func benchSpeedup(x float64) string { return ifMeasured("%.2fx", x) }
func benchShare(x float64) string   { return fmt.Sprintf("%.1f%%", 100*x) }

func ifMeasured(format string, x float64) string {
	if x == 0 {
		return "-"
	}
	return fmt.Sprintf(format, x)
}
