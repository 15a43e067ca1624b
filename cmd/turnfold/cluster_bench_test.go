package main_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// BenchmarkCluster proves the same work in one process of two threads, and then on
// two workers of one thread each. Both start with empty stores and no key loaded.
// The key set has no fold wider than fold/17, so there are folds for both workers.
func BenchmarkCluster(b *testing.B) {
	temporal := startTemporal(b)
	home := b.TempDir()
	turnfold := func(threads int, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(b.Context(), binary, append(args, "--home", home, "--keyset", "narrow")...)
		cmd.Dir = home
		cmd.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(threads))
		return cmd
	}
	// timed returns a command's time by the clock, and on the processor.
	timed := func(b *testing.B, cmd *exec.Cmd) (wall, cpu float64) {
		if err := os.RemoveAll(filepath.Join(home, "store")); err != nil {
			b.Fatal(err)
		}
		started := time.Now()
		launch(b, cmd).succeeds()
		return time.Since(started).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	launch(b, turnfold(2, "setup", "--max-actions", "23")).succeeds()

	for _, c := range []struct {
		name                     string
		matches, actions, proofs int
		packing                  string
	}{
		{"actions", 4, 46, 184 + 8, "--pack=false"},
		{"packs", 23, 64, 46 + 2, "--pack"},
	} {
		b.Run(c.name, func(b *testing.B) {
			matches := b.TempDir()
			for seed := range c.matches {
				file := filepath.Join(matches, fmt.Sprint(seed, ".json"))
				launch(b, turnfold(2, "simulate", "--seed", strconv.Itoa(seed), "--actions", strconv.Itoa(c.actions), "-o", file)).succeeds()
			}
			var runs, local, clustered, coordinating, working float64
			for b.Loop() {
				runs++
				prove := []string{"tournament", "prove", matches, c.packing}
				wall, _ := timed(b, turnfold(2, prove...))
				local += wall

				// A queue that had seen these tasks would answer from its history.
				queue := []string{"--temporal", temporal, "--task-queue", rand.Text()}
				work := append([]string{"worker"}, queue...)
				workers := []workerProcess{launchWorker(b, turnfold(1, work...)), launchWorker(b, turnfold(1, work...))}
				wall, cpu := timed(b, turnfold(2, append(prove, queue...)...))
				clustered = clustered + wall
				coordinating = coordinating + cpu
				for _, w := range workers {
					w.kill()
					working += (w.cmd.ProcessState.UserTime() + w.cmd.ProcessState.SystemTime()).Seconds()
				}
			}
			proofs := runs * float64(c.proofs)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(local/runs, "local-s")
			b.ReportMetric(clustered/runs, "cluster-s")
			b.ReportMetric(100*local/clustered, "%-of-local")
			b.ReportMetric(1000*coordinating/proofs, "coordinator-ms/proof")
			b.ReportMetric(1000*working/proofs, "worker-ms/proof")
		})
	}
}
