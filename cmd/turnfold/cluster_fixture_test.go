package main_test

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
)

var silentLogger = slog.New(slog.DiscardHandler)

// A temporalServer is Temporal's development server. It is stopped when the test ends.
type temporalServer struct {
	address string
	stop    func()
}

// anyFreePort lets startTemporal choose an address on this machine.
const anyFreePort = ""

// startTemporal skips the test if Temporal is not installed, unless the environment requires it.
func startTemporal(t testing.TB, address string) temporalServer {
	t.Helper()
	path, err := exec.LookPath("temporal")
	if err != nil && os.Getenv("TURNFOLD_REQUIRE_TEMPORAL") == "" {
		t.Skip("temporal is not on PATH; .ci/tool installs it")
	}
	check(t, err)

	dev, err := testsuite.StartDevServer(t.Context(), testsuite.DevServerOptions{
		ExistingPath:  path,
		LogLevel:      "never",
		Stdout:        io.Discard,
		Stderr:        io.Discard,
		ClientOptions: &client.Options{HostPort: address, Logger: log.NewStructuredLogger(silentLogger)},
	})
	check(t, err)
	stop := sync.OnceFunc(func() {
		dev.Client().Close()
		_ = dev.Stop()
	})
	t.Cleanup(stop)
	return temporalServer{address: dev.FrontendHostPort(), stop: stop}
}

// A workerProcess is a running "turnfold worker". Its metrics tell what it is doing.
type workerProcess struct {
	*process
	metricsURL string
}

// launchWorker starts a worker with one thread, and returns once it serves its metrics.
func launchWorker(t testing.TB, cmd *exec.Cmd) workerProcess {
	t.Helper()
	cmd.Args = append(cmd.Args, "--threads", "1", "--metrics", "127.0.0.1:0")
	p := launch(t, cmd)
	return workerProcess{process: p, metricsURL: p.waitForOutput(`http://\S+/metrics`)}
}

// metric returns the value of a series, or 0 if the worker has not yet counted anything in it.
func (w workerProcess) metric(series string) int {
	pattern := regexp.MustCompile(regexp.QuoteMeta(series) + ` (\d+)`)
	groups := pattern.FindStringSubmatch(fetch(w.t, w.metricsURL))
	if groups == nil {
		return 0
	}
	value, err := strconv.Atoi(groups[1])
	check(w.t, err)
	return value
}

func (w workerProcess) isProving(circuit string) bool {
	return w.metric(fmt.Sprintf(`turnfold_worker_proofs_running{circuit=%q}`, circuit)) > 0
}

// proofsMade returns how many proofs of a circuit the worker has finished.
func (w workerProcess) proofsMade(circuit string) int {
	return w.metric(fmt.Sprintf(`turnfold_worker_proofs_total{circuit=%q,outcome="proved"}`, circuit))
}

// hasBegun also counts finished proofs, so that it cannot miss one that starts and ends
// between two calls.
func (w workerProcess) hasBegun(circuit string) bool {
	return w.isProving(circuit) || w.proofsMade(circuit) > 0
}
