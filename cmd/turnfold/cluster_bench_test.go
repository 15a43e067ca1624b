package main_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// A clusterWorkload is a tournament to prove.
type clusterWorkload struct {
	name             string
	matches, actions int
	packFlag         string
	leaves, folds    int // how many proofs it takes
}

// BenchmarkCluster proves the same work in one process of two threads, and then on
// two workers of one thread each. Both start with empty stores and no key loaded.
// The key set has no fold wider than fold/17, so there are folds for both workers.
func BenchmarkCluster(b *testing.B) {
	temporal := startTemporal(b, anyFreePort)
	owner := newUserWithoutKeys(b)
	stdoutOf(b, owner.commandWithThreads(2, "setup --max-actions 23"))

	workloads := []clusterWorkload{
		{name: "actions", matches: 4, actions: 46, packFlag: "--pack=false", leaves: 184, folds: 8},
		{name: "packs", matches: 23, actions: 64, packFlag: "--pack", leaves: 46, folds: 2},
	}
	for _, workload := range workloads {
		b.Run(workload.name, func(b *testing.B) {
			u := newUserWithoutKeys(b).withHome(owner.home)
			workload.benchmark(b, u, temporal)
		})
	}
}

func (w clusterWorkload) benchmark(b *testing.B, u user, temporal temporalServer) {
	u.check(os.Mkdir(u.path("matches"), 0o700))
	for seed := range w.matches {
		simulate := fmt.Sprintf("simulate --seed %d --actions %d -o matches/%d.json", seed, w.actions, seed)
		stdoutOf(b, u.commandWithThreads(2, simulate))
	}
	prove := "tournament prove matches " + w.packFlag

	var localTime, clusterTime, coordinatorCPU, workersCPU time.Duration
	for b.Loop() {
		elapsed, _ := u.timeWithEmptyStore(prove)
		localTime += elapsed

		// Each run has a new queue, as one that had seen these tasks would answer from its history.
		onCluster := " --temporal " + temporal.address + " --task-queue " + rand.Text()
		first := launchWorker(b, u.commandWithThreads(1, "worker"+onCluster))
		second := launchWorker(b, u.commandWithThreads(1, "worker"+onCluster))
		elapsed, cpu := u.timeWithEmptyStore(prove + onCluster)
		first.kill()
		second.kill()
		clusterTime += elapsed
		coordinatorCPU += cpu
		workersCPU += first.cpuTime() + second.cpuTime()
	}

	runs := float64(b.N)
	proofs := runs * float64(w.leaves+w.folds)
	b.ReportMetric(0, "ns/op") // Zero hides this metric, which would add the two ways of proving together.
	b.ReportMetric(localTime.Seconds()/runs, "local-s")
	b.ReportMetric(clusterTime.Seconds()/runs, "cluster-s")
	b.ReportMetric(100*localTime.Seconds()/clusterTime.Seconds(), "%-of-local")
	b.ReportMetric(1000*coordinatorCPU.Seconds()/proofs, "coordinator-ms/proof")
	b.ReportMetric(1000*workersCPU.Seconds()/proofs, "worker-ms/proof")
}

// commandWithThreads prepares a command that uses the benchmark's key set, and only so many threads.
func (u user) commandWithThreads(threads int, line string) *exec.Cmd {
	cmd := u.command(line + " --keyset narrow")
	cmd.Env = append(cmd.Env, "GOMAXPROCS="+strconv.Itoa(threads))
	return cmd
}

// timeWithEmptyStore runs a command on two threads, and returns its time by the clock and on the processor.
func (u user) timeWithEmptyStore(line string) (elapsed, cpu time.Duration) {
	u.check(os.RemoveAll(u.storeDir()))
	started := time.Now()
	p := launch(u.TB, u.commandWithThreads(2, line))
	p.waitForSuccess()
	return time.Since(started), p.cpuTime()
}
