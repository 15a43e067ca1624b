package bench

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// WriteBenchstat writes each run as a line of Go's benchmark format. The sides
// differ in the key "side", so "benchstat -col /side" sets them beside each other.
func (r *Report) WriteBenchstat(w io.Writer) error {
	var text strings.Builder
	m := r.Machine
	fmt.Fprintf(&text, "goos: %s\ngoarch: %s\ncpu: %s\npkg: turnfold/%s\n", m.OS, m.Arch, m.Processor, r.Game)
	// benchstat puts results in separate tables if their settings differ, and these four are
	// what people want to compare. So they go in a comment, which benchstat skips.
	fmt.Fprintf(&text, "# commit %s, %s, gnark %s, %s kernel\n", r.Build.Commit, r.Build.Go, r.Build.Gnark, m.Kernel)
	for _, c := range r.Comparisons {
		if c.Theirs != nil {
			writeRuns(&text, benchmarkName(c, "gnark", m.Threads), *c.Theirs)
		}
		writeRuns(&text, benchmarkName(c, "ours", m.Threads), c.Ours)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func benchmarkName(c Comparison, side string, threads int) string {
	name := "BenchmarkTurnfold/" + c.Name
	if c.Actions > 0 {
		name += fmt.Sprintf("/actions=%d", c.Actions)
	}
	return fmt.Sprintf("%s/side=%s-%d", name, side, threads)
}

func writeRuns(text *strings.Builder, name string, t Timing) {
	for _, seconds := range t.Runs {
		nanoseconds := seconds * float64(time.Second)
		fmt.Fprintf(text, "%s\t1\t%.0f ns/op\t%d peak-B\n", name, nanoseconds, t.PeakBytes)
	}
}
