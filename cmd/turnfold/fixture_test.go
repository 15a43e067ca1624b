package main_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// newHome returns a home with the shared keys, and the program's command in it.
func newHome(t *testing.T) (home string, turnfold func(args ...string) *exec.Cmd) {
	home = t.TempDir()
	keys, err := sharedKeys()
	if err == nil {
		err = os.Symlink(keys, filepath.Join(home, "keys"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return home, commandsIn(t, home)
}

func commandsIn(t *testing.T, home string) func(args ...string) *exec.Cmd {
	return func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), binary, append(args, "--home", home)...)
		cmd.Dir = home
		return cmd
	}
}

func succeed(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v: %s", cmd.Args, err, &stderr)
	}
	return stdout
}

func fetch(t testing.TB, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

const proverToken = "prover-token-of-the-test"

// A desk runs the real program in one home, from a folder that homes share.
type desk struct {
	*testing.T
	dir, home string
}

// newDesk returns a desk in a home that has the shared keys.
func newDesk(t *testing.T) desk {
	home, _ := newHome(t)
	return desk{t, home, home}
}

func (d desk) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(d.Context(), binary, append(strings.Fields(line), "--home", d.home)...)
	cmd.Dir = d.dir
	cmd.Env = append(os.Environ(), "TURNFOLD_SERVER=", "TURNFOLD_ADMIN_TOKEN=", "TURNFOLD_PROVER_TOKEN="+proverToken)
	return cmd
}

// expect runs a command, whose output must have each of some texts.
func (d desk) expect(status int, line string, texts ...string) string {
	d.Helper()
	cmd := d.command(line)
	out, _ := cmd.CombinedOutput()
	for _, text := range append(texts, "") {
		if cmd.ProcessState.ExitCode() != status || !bytes.Contains(out, []byte(text)) {
			d.Fatalf("%s: want status %d and %q, got %d and:\n%s", line, status, text, cmd.ProcessState.ExitCode(), out)
		}
	}
	return string(out)
}

func (d desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) write(name, text string) {
	d.check(os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600))
}

func (d desk) read(name string) []byte {
	d.Helper()
	data, err := os.ReadFile(filepath.Join(d.dir, name))
	d.check(err)
	return data
}

const serveLine = "serve --listen 127.0.0.1:0 --rate 0"

func (d desk) serve() (server *exec.Cmd, url string) {
	d.Helper()
	server = d.command(serveLine)
	return server, d.listen(server)
}

// listen starts a server, and returns its address once it has one.
func (d desk) listen(server *exec.Cmd) (url string) {
	d.Helper()
	server.Stderr = new(bytes.Buffer)
	stdout, err := server.StdoutPipe()
	d.check(errors.Join(err, server.Start()))
	d.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		d.Fatal(server.Wait(), server.Stderr)
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "Serving at "))
}
