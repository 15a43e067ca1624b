//go:build unix

package main_test

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// killUntilDone runs a command again and again, and kills each run at a random moment. The
// moments come later and later, until one run finishes. It calls afterKill between runs.
func (u user) killUntilDone(seed uint64, line string, afterKill func()) {
	u.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for earliest := 25 * time.Millisecond; ; earliest *= 2 {
		var stderr bytes.Buffer
		cmd := u.command(line)
		cmd.Stderr = &stderr
		u.check(cmd.Start())

		delay := earliest + time.Duration(random.Int64N(int64(earliest)))
		killer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		killer.Stop()
		if err == nil {
			return
		}
		if cmd.ProcessState.Exited() { // It failed by itself, and not by the signal.
			u.Fatalf("with seed %d, a run after a kill failed: %s", seed, &stderr)
		}
		afterKill()
	}
}

// startUntilLogged starts a command, and returns once it has logged a line with the text.
func startUntilLogged(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		if strings.Contains(lines.Text(), text) {
			return
		}
	}
	t.Fatalf("%v never logged %q", cmd.Args, text)
}

// This test also runs under -short, where it is the one that proves, folds and verifies a whole match.
func TestProveExcludesOthersAndResumesAfterAKill(t *testing.T) {
	t.Parallel()
	const prove = "prove match.json -o proof.json"
	u := newUser(t)
	u.succeeds("simulate --actions 6 -o match.json")

	// The first run is paused after its leaves, so it holds the store for however long the others take.
	first := u.command(prove)
	startUntilLogged(t, first, "Folding")
	u.check(first.Process.Signal(syscall.SIGSTOP))
	for _, line := range []string{prove, "list", "prune", serveCommand} {
		u.exits(statusMachine, line+" --json", `"store_locked"`, "use another --home")
	}
	u.succeeds("replay match.json") // This needs no store.

	u.check(first.Process.Kill())
	if err := first.Wait(); err == nil {
		t.Fatal("it was not killed")
	}
	if u.exists("proof.json") {
		t.Error("a killed run left a proof file")
	}

	u.succeeds(prove+" --json", `"leaves": 6,`, `"reused": 6,`)
	u.succeeds("verify proof.json")
}
