//go:build slow

package browser_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// routine matches the lines of a log that would not help to explain a failure.
var routine = regexp.MustCompile(`"status":[23]`)

// A server is a running "turnfold serve" on loopback. It is killed when the test ends.
type server struct {
	testing.TB
	home, url string
	flags     []string
	cmd       *exec.Cmd
	// log is safe to read only after the command has ended.
	log *bytes.Buffer
}

// serve starts a server of the built package. All such servers share their keys, which are slow to make.
func serve(t testing.TB, flags ...string) *server {
	s := &server{TB: t, home: t.TempDir(), flags: append(flags, "--rate", "0", "--browser", builtPackage())}
	sharedKeys := filepath.Join(shared, "keys")
	check(t, os.MkdirAll(sharedKeys, 0o700))
	check(t, os.Symlink(sharedKeys, filepath.Join(s.home, "keys")))
	s.start(s.command(binary(), "127.0.0.1:0"))
	return s
}

func (s *server) command(program, address string) *exec.Cmd {
	args := append([]string{"serve", "--home", s.home, "--listen", address}, s.flags...)
	return exec.CommandContext(s.Context(), program, args...)
}

// start returns once the server has said where it is.
func (s *server) start(cmd *exec.Cmd) {
	s.Helper()
	log := new(bytes.Buffer)
	cmd.Stderr = log
	s.cmd = cmd
	s.log = log
	stdout := must(cmd.StdoutPipe())
	check(s, cmd.Start())
	// The test's context ends before any cleanup runs, and that kills the command.
	s.Cleanup(func() {
		_ = cmd.Wait()
		for line := range strings.Lines(log.String()) {
			if s.Failed() && !routine.MatchString(line) {
				s.Log(strings.TrimSpace(line))
			}
		}
	})
	firstLine, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		s.Fatalf("the server did not start: %v", cmd.Wait())
	}
	s.url = strings.TrimSpace(strings.TrimPrefix(firstLine, "Serving at "))
}

func (s *server) kill() {
	check(s, s.cmd.Process.Kill())
	_ = s.cmd.Wait() // The error says only that it was killed.
}

// restart starts a server that was killed, at the address that it had.
func (s *server) restart() { s.start(s.command(binary(), strings.TrimPrefix(s.url, "http://"))) }

// create makes an open competition that is named after its game. The setup may be empty, for the fair one.
func (s *server) create(game, clock, setup string) {
	args := []string{"competition", "create", game, "--game", game, "--signup", "open", "--clock", clock, "--to", s.url}
	if setup != "" {
		file := filepath.Join(s.TempDir(), "setup.json")
		check(s, os.WriteFile(file, []byte(setup), 0o600))
		args = append(args, "--setup", file)
	}
	turnfold(s, s.home, args...)
}

// get returns the status and the body at a path. It asks again for as long as it is told to.
func (s *server) get(path string) (status int, body string) {
	for {
		response, err := http.Get(s.url + path)
		check(s, err)
		text := must(io.ReadAll(response.Body))
		check(s, response.Body.Close())
		if response.Header.Get("Retry-After") == "" {
			return response.StatusCode, string(text)
		}
	}
}
