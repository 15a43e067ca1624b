package bench

import (
	"strings"
	"testing"

	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

// BenchmarkArena is our side of each comparison, with its stages as metrics. The
// layers below have their benchmarks in internal/snark and internal/msm.
func BenchmarkArena(b *testing.B) {
	run := &bench{Options: Options{Game: arena.Game}, ctx: b.Context(), scratch: b.TempDir()}
	run.keys = must(run.openKeys(keys.Options{}))
	for _, c := range contests {
		b.Run(c.name, func(b *testing.B) {
			ours := must(c.prepare(run)).ours
			spent := map[string]float64{}
			for b.Loop() {
				w := must(alternate(b.Context(), 1, ours))[0][0]
				// This replaces the loop's own figure, which counts getting ready.
				spent["ns/op"] += float64(w.took.Nanoseconds())
				for _, stage := range w.stages() {
					spent[strings.ReplaceAll(stage.Name, " ", "-")+"-ms/op"] += 1000 * stage.Seconds
				}
			}
			for unit, total := range spent {
				b.ReportMetric(total/float64(b.N), unit)
			}
		})
	}
}
