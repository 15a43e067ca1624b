package main_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// A process is a command that runs in the background, until its test ends at the latest.
type process struct {
	t       testing.TB
	cmd     *exec.Cmd
	logFile string // all that it has printed, to both streams
	ended   chan struct{}
}

// launch starts a command in the background. If the test fails, it shows what the command printed.
func launch(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, logFile: filepath.Join(t.TempDir(), "log"), ended: make(chan struct{})}
	log, err := os.Create(p.logFile)
	check(t, err)
	cmd.Stdout = log
	cmd.Stderr = log
	check(t, cmd.Start())

	watchdog := time.AfterFunc(timeLeft(t), p.kill)
	go func() {
		_ = cmd.Wait() // The status stays in cmd.ProcessState.
		_ = log.Close()
		watchdog.Stop()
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

// timeLeft returns how long a process may run. A test that reaches its deadline panics and
// leaves its processes running, so they are killed just before that. Any fixed time would be
// too short for some machine.
func timeLeft(t testing.TB) time.Duration {
	const (
		margin    = 10 * time.Second
		unlimited = time.Duration(math.MaxInt64)
	)
	test, isTest := t.(*testing.T)
	if !isTest {
		return unlimited
	}
	deadline, hasDeadline := test.Deadline()
	if !hasDeadline {
		return unlimited
	}
	return time.Until(deadline) - margin
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.ended
}

func (p *process) output() string {
	text, err := os.ReadFile(p.logFile)
	check(p.t, err)
	return string(text)
}

// waitUntil waits for something that must happen before the process ends.
func (p *process) waitUntil(what string, hasHappened func() bool) {
	p.t.Helper()
	for !hasHappened() {
		select {
		case <-time.After(pollInterval):
		case <-p.ended:
			if !hasHappened() {
				p.t.Fatalf("%v ended before %s", p.cmd.Args, what)
			}
		}
	}
}

// waitForOutput waits for the process to print a pattern. It returns what the pattern's last
// group matched, or the whole match if there is no group.
func (p *process) waitForOutput(pattern string) string {
	p.t.Helper()
	compiled := regexp.MustCompile(pattern)
	p.waitUntil("saying "+pattern, func() bool { return compiled.MatchString(p.output()) })
	groups := compiled.FindStringSubmatch(p.output())
	return groups[len(groups)-1]
}

func (p *process) waitForSuccess() {
	p.t.Helper()
	<-p.ended
	if !p.cmd.ProcessState.Success() {
		p.t.Fatalf("%v: %v", p.cmd.Args, p.cmd.ProcessState)
	}
}

// cpuTime returns the time that the process spent on the processor. It must have ended.
func (p *process) cpuTime() time.Duration {
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}
