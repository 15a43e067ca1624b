package main_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
)

// These are the program's exit statuses, as docs/commands.md gives them.
const (
	statusOK       = 0
	statusRejected = 1 // an illegal action, or a proof that does not hold
	statusBadInput = 2 // wrong usage, or a file that cannot be read
	statusMachine  = 3 // a problem with the machine, such as missing keys or a locked store
)

// A user runs the real program with one home. Users pass files to one another by working
// in the same folder.
type user struct {
	testing.TB
	dir  string // the working folder
	home string // absolute, or relative to dir
}

// newUserWithoutKeys returns a user who works in an empty home.
func newUserWithoutKeys(t testing.TB) user {
	home := t.TempDir()
	return user{TB: t, dir: home, home: home}
}

// newUser returns a user who works in a home that has only the shared keys.
func newUser(t testing.TB) user {
	u := newUserWithoutKeys(t)
	u.check(linkSharedKeys(u.home))
	return u
}

// withHome returns another user of the same working folder. The home need not exist yet.
func (u user) withHome(home string) user {
	u.home = home
	return u
}

// withNewHome returns another user of the same working folder, whose home has only the shared keys.
func (u user) withNewHome() user {
	return u.withHome(newUser(u.TB).home)
}

// command prepares the program with the arguments of a line, which is split at its spaces.
// The command talks to no server but the home's own, unless the line names one.
func (u user) command(line string) *exec.Cmd {
	args := append(strings.Fields(line), "--home", u.home)
	cmd := exec.CommandContext(u.Context(), binary, args...)
	cmd.Dir = u.dir
	cmd.Env = append(os.Environ(), "TURNFOLD_SERVER=", "TURNFOLD_ADMIN_TOKEN=", "TURNFOLD_PROVER_TOKEN="+proverToken)
	return cmd
}

// succeeds runs a command that must succeed and print each of the texts. It returns all
// that the command printed, to both streams.
func (u user) succeeds(line string, texts ...string) string {
	u.Helper()
	return u.exits(statusOK, line, texts...)
}

// exits is like succeeds, for a command that must end with the given status.
func (u user) exits(wantStatus int, line string, texts ...string) string {
	u.Helper()
	status, out := runToEnd(u.command(line))
	if status != wantStatus {
		u.Fatalf("%s: want status %d, got %d and:\n%s", line, wantStatus, status, out)
	}
	for _, text := range texts {
		if !strings.Contains(out, text) {
			u.Fatalf("%s: want %q, got:\n%s", line, text, out)
		}
	}
	return out
}

// stdout runs a command that must succeed, and returns its standard output alone.
func (u user) stdout(line string) string {
	u.Helper()
	return stdoutOf(u, u.command(line))
}

// stdoutOf runs any program, which must succeed, and returns its standard output alone.
func stdoutOf(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v: %s", cmd.Args, err, &stderr)
	}
	return string(stdout)
}

// runToEnd runs a command that may fail, and returns all that it printed. The status is -1
// if it did not start, or was killed.
func runToEnd(cmd *exec.Cmd) (status int, output string) {
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

func decodeJSON[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func (u user) check(err error) {
	u.Helper()
	check(u.TB, err)
}

// path resolves a file's name as the user's commands do.
func (u user) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(u.dir, name)
}

func (u user) exists(name string) bool {
	_, err := os.Stat(u.path(name))
	return err == nil
}

func (u user) read(name string) string {
	u.Helper()
	data, err := os.ReadFile(u.path(name))
	u.check(err)
	return string(data)
}

func (u user) write(name, text string) {
	u.Helper()
	u.check(os.WriteFile(u.path(name), []byte(text), 0o600))
}

func (u user) writeProof(name string, proof *aggregator.Proof) {
	u.Helper()
	file, err := proof.Marshal()
	u.check(err)
	u.write(name, string(file))
}

// findOne returns the path of the one file that matches a pattern.
func (u user) findOne(pattern string) string {
	u.Helper()
	found, err := filepath.Glob(u.path(pattern))
	u.check(err)
	if len(found) != 1 {
		u.Fatalf("%s matches %v", pattern, found)
	}
	return found[0]
}

// copyExamples puts the files of the repository's examples folder in one of the user's folders.
func (u user) copyExamples(folder string) {
	u.Helper()
	examples := os.DirFS(filepath.Join(repositoryRoot, "examples"))
	u.check(os.CopyFS(u.path(folder), examples))
}

// storedID returns the short form of the id under which "prove" says that it stored a proof.
func storedID(t testing.TB, proveOutput string) string {
	t.Helper()
	const length = 12
	_, id, _ := strings.Cut(proveOutput, "Stored as ")
	if len(id) < length {
		t.Fatalf("no proof was stored:\n%s", proveOutput)
	}
	return id[:length]
}
