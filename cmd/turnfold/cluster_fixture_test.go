package main_test

import (
	"io"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
)

// startTemporal returns the address of a server that lasts as long as the test.
func startTemporal(t testing.TB) string {
	address, _ := startTemporalAt(t, "")
	return address
}

// startTemporalAt takes any free port if it is given no address.
func startTemporalAt(t testing.TB, wanted string) (address string, stop func()) {
	path, err := exec.LookPath("temporal")
	if err != nil && os.Getenv("TURNFOLD_REQUIRE_TEMPORAL") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("temporal is not on PATH; .ci/temporal installs it")
	}
	silent := log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	server, err := testsuite.StartDevServer(t.Context(), testsuite.DevServerOptions{
		ExistingPath: path, LogLevel: "never", Stdout: io.Discard, Stderr: io.Discard,
		ClientOptions: &client.Options{HostPort: wanted, Logger: silent},
	})
	if err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(func() { server.Client().Close(); _ = server.Stop() })
	t.Cleanup(stop)
	return server.FrontendHostPort(), stop
}

// A process is a command that runs beside a test, and no longer.
type process struct {
	t     testing.TB
	cmd   *exec.Cmd
	log   string // the file that has all of its output
	ended chan struct{}
}

func launch(t testing.TB, cmd *exec.Cmd) *process {
	p := &process{t, cmd, filepath.Join(t.TempDir(), "log"), make(chan struct{})}
	out, err := os.Create(p.log)
	if err == nil {
		cmd.Stdout = out
		cmd.Stderr = out
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(timeLeft(t), p.kill)
	go func() {
		defer watchdog.Stop()
		_, _ = cmd.Wait(), out.Close()
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			t.Logf("%v:\n%s", cmd.Args, p.output())
		}
	})
	return p
}

// timeLeft ends just before the test's deadline, at which it would panic and leave
// its processes running. Any fixed time would be too short for some machine.
func timeLeft(t testing.TB) time.Duration {
	if test, ok := t.(*testing.T); ok {
		if deadline, ok := test.Deadline(); ok {
			return time.Until(deadline) - 10*time.Second
		}
	}
	return math.MaxInt64
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

func (p *process) output() string {
	text, err := os.ReadFile(p.log)
	if err != nil {
		p.t.Fatal(err)
	}
	return string(text)
}

// until waits for something that must happen while the process runs.
func (p *process) until(what string, happened func() bool) {
	p.t.Helper()
	for !happened() {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-p.ended:
			if !happened() {
				p.t.Fatalf("%v ended before %s", p.cmd.Args, what)
			}
		}
	}
}

// says waits for the process to print a pattern, and returns its last group.
func (p *process) says(pattern string) string {
	p.t.Helper()
	var groups []string
	p.until("saying "+pattern, func() bool {
		groups = regexp.MustCompile(pattern).FindStringSubmatch(p.output())
		return groups != nil
	})
	return groups[len(groups)-1]
}

func (p *process) succeeds() {
	p.t.Helper()
	<-p.ended
	if !p.cmd.ProcessState.Success() {
		p.t.Fatalf("%v: %v", p.cmd.Args, p.cmd.ProcessState)
	}
}

// A workerProcess is known by its metrics.
type workerProcess struct {
	*process
	metricsURL string
}

func launchWorker(t testing.TB, cmd *exec.Cmd) workerProcess {
	cmd.Args = append(cmd.Args, "--threads", "1", "--metrics", "127.0.0.1:0")
	p := launch(t, cmd)
	return workerProcess{p, p.says(`http://\S+/metrics`)}
}

func (w workerProcess) metric(series string) int {
	groups := regexp.MustCompile(regexp.QuoteMeta(series) + ` (\d+)`).FindStringSubmatch(fetch(w.t, w.metricsURL))
	if groups == nil {
		return 0
	}
	n, _ := strconv.Atoi(groups[1])
	return n
}

func (w workerProcess) isProving(circuit string) bool {
	return w.metric(`turnfold_worker_proofs_running{circuit="`+circuit+`"}`) > 0
}

// hasBegun cannot miss a proof that starts and ends between two looks.
func (w workerProcess) hasBegun(circuit string) bool {
	return w.isProving(circuit) || w.proved(circuit) > 0
}

func (w workerProcess) proved(circuit string) int {
	return w.metric(`turnfold_worker_proofs_total{circuit="` + circuit + `",outcome="proved"}`)
}
