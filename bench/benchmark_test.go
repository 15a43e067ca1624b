package bench

import (
	"strings"
	"testing"

	"github.com/turnfold/turnfold/rules/arena"
)

// BenchmarkArena is our side of each comparison, with its stages as metrics. The
// layers below have their benchmarks in internal/snark and internal/msm.
func BenchmarkArena(b *testing.B) {
	r := must(newRunner(b.Context(), Options{Game: arena.Game}, b.TempDir()))
	for _, j := range jobs {
		b.Run(j.name, func(b *testing.B) {
			ours := must(j.prepare(r)).ours
			totalByUnit := map[string]float64{}
			for b.Loop() {
				w := must(runOnce(b.Context(), ourLabel, ours))
				// This replaces the loop's own figure, which counts getting ready.
				totalByUnit["ns/op"] += float64(w.took.Nanoseconds())
				for _, stage := range w.stages() {
					unit := strings.ReplaceAll(stage.Name, " ", "-") + "-ms/op"
					totalByUnit[unit] += 1000 * stage.Seconds
				}
			}
			for unit, total := range totalByUnit {
				b.ReportMetric(total/float64(b.N), unit)
			}
		})
	}
}
