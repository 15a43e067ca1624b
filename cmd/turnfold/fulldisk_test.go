//go:build unix

package main_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
)

// commandOnSmallDisk prepares a command whose files cannot grow past 32 blocks, which stands
// in for a disk that fills. The limit on processor time ends a program that tries again for ever.
func (u user) commandOnSmallDisk(line string) *exec.Cmd {
	const limitAndRun = `ulimit -f 32; ulimit -t 120; exec "$@"`
	cmd := u.command(line)
	shellArgs := append([]string{"-c", limitAndRun, "sh"}, cmd.Args...)
	shell := exec.CommandContext(u.Context(), "sh", shellArgs...)
	shell.Dir = cmd.Dir
	shell.Env = cmd.Env
	return shell
}

// expectFullDisk checks that a command which has ended reported the full disk, and did not crash.
func expectFullDisk(t testing.TB, cmd *exec.Cmd, output string) {
	t.Helper()
	status := cmd.ProcessState.ExitCode()
	hasCrashed := strings.Contains(output, "goroutine")
	if status != statusMachine || !strings.Contains(output, "too large") || hasCrashed {
		t.Errorf("%v: status %d: %s", cmd.Args, status, output)
	}
}

func (u user) failsOnSmallDisk(line string) {
	u.Helper()
	cmd := u.commandOnSmallDisk(line)
	_, out := runToEnd(cmd)
	expectFullDisk(u, cmd, out)
}

func TestWritesThatFail(t *testing.T) {
	skipIfShort(t, "it proves actions of a long match, and makes keys")
	t.Parallel()
	u := newUser(t)
	u.succeeds("simulate --actions 200 -o match.json")
	u.succeeds("prove match.json --action 1")

	// A file that cannot be replaced stays as it was.
	before := u.read("match.json")
	u.failsOnSmallDisk("simulate --actions 201 -o match.json")
	if u.read("match.json") != before {
		t.Error("a failed write damaged the file that it was to replace")
	}

	// A store that cannot be written keeps what it had, and works again once there is room.
	u.failsOnSmallDisk("prove match.json --action 2 -o proof.json")
	if u.read("match.json") != before {
		t.Error("a failed proof damaged its match")
	}
	u.succeeds("prove match.json --action 2 -o proof.json")
	list := u.succeeds("list")
	if strings.Count(list, "arena") != 2 {
		t.Errorf("the store has:\n%s", list)
	}

	// Keys that cannot be written are not listed.
	newcomer := u.withHome("new")
	newcomer.failsOnSmallDisk("setup --game wolf")
	newcomer.succeeds("keys list", "no keys yet")
}

func TestServeStopsOnAFullDiskAndKeepsWhatItAcknowledged(t *testing.T) {
	skipIfShort(t, "it needs the keys of fold/17")
	t.Parallel()
	u := newUser(t)
	u.writeLargeRoster()

	// A competition needs keys, up to those of fold/17. They would fill the small disk by
	// themselves, so they are made while there is room.
	server := u.serve()
	u.succeeds(createCup(maxCups + 1))
	server.interrupt()
	u.succeeds("setup --max-actions 23")

	server = startServer(t, u.commandOnSmallDisk(serveCommand))
	created := u.createCupsUntilDiskIsFull()
	_ = server.cmd.Wait() // Its status is judged next.
	expectFullDisk(t, server.cmd, server.log.String())

	u.serve()
	for number := range created {
		u.succeeds(fmt.Sprintf("competition show cup%d", number))
	}
	// The write that failed was never acknowledged, so its name may or may not be taken.
	u.succeeds(createCup(created + 1))
}

// writeLargeRoster writes a roster with which each competition is a row of some 5 KB.
func (u user) writeLargeRoster() {
	const players = 32
	var roster strings.Builder
	roster.WriteString("name,key\n")
	for i := range players {
		key, err := action.GenerateKey(rand.NewChaCha8([32]byte{byte(i)}))
		u.check(err)
		fmt.Fprintf(&roster, "%080d,%s\n", i, key.Public())
	}
	u.write("roster.csv", roster.String())
}

// maxCups is far more competitions than fit on the small disk.
const maxCups = 100

// createCup returns the command that creates a competition with a number in its name.
func createCup(number int) string {
	return fmt.Sprintf("competition create cup%d --roster roster.csv --no-referee", number)
}

// createCupsUntilDiskIsFull returns how many competitions the server acknowledged, which must be at least one.
func (u user) createCupsUntilDiskIsFull() int {
	u.Helper()
	for created := range maxCups {
		status, out := runToEnd(u.command(createCup(created)))
		if status == statusMachine && created > 0 {
			return created
		}
		if status != statusOK {
			u.Fatalf("after %d writes, the status is %d: %s", created, status, out)
		}
	}
	u.Fatalf("after %d writes the disk is not full", maxCups)
	return 0
}
