package main_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
)

const (
	// serveCommand takes any free port, and lifts the limit on the rate of requests.
	serveCommand = "serve --listen 127.0.0.1:0 --rate 0"
	// proverToken is in the environment of every user's commands.
	proverToken = "prover-token-of-the-test"
	// pollInterval is the time between two looks at something that a test waits for.
	pollInterval = 20 * time.Millisecond
)

// A server is a running "turnfold serve". It is killed when the test ends.
type server struct {
	t   testing.TB
	cmd *exec.Cmd
	url string
	// log is its standard error, which is safe to read only after it has ended.
	log bytes.Buffer
}

// serve starts a server on the user's home.
func (u user) serve() *server {
	u.Helper()
	return startServer(u, u.command(serveCommand))
}

// startServer starts a command that serves, and returns once it has said where.
func startServer(t testing.TB, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, cmd: cmd}
	cmd.Stderr = &s.log
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	// The test's context ends before any cleanup runs, and that kills the command.
	t.Cleanup(func() { _ = cmd.Wait() })

	firstLine, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		exit := cmd.Wait()
		t.Fatalf("the server did not start: %v: %s", exit, &s.log)
	}
	s.url = strings.TrimSpace(strings.TrimPrefix(firstLine, "Serving at "))
	return s
}

// interrupt does what Ctrl-C does, after which the server must end with success.
func (s *server) interrupt() {
	s.t.Helper()
	signalErr := s.cmd.Process.Signal(os.Interrupt)
	exit := s.cmd.Wait()
	if signalErr != nil || exit != nil {
		s.t.Fatalf("the interrupt gave %v, and the server ended with %v: %s", signalErr, exit, &s.log)
	}
}

func (s *server) kill() {
	s.t.Helper()
	check(s.t, s.cmd.Process.Kill())
	_ = s.cmd.Wait() // The error says only that it was killed.
}

// proverClient returns a client that may use the server's proving service.
func (s *server) proverClient() *client.Client {
	s.t.Helper()
	return newClient(s.t, s.url, proverToken)
}

func newClient(t testing.TB, url, token string) *client.Client {
	t.Helper()
	api, err := client.New(url)
	check(t, err)
	api.Token = token
	return api
}

// saveJobProof downloads the proof that a server has made of a match.
func (u user) saveJobProof(api *client.Client, match game.Digest, file string) {
	u.Helper()
	proof, err := api.JobProof(u.Context(), match)
	u.check(err)
	u.writeProof(file, proof)
}

// fetch returns the body of a page, whatever its status.
func fetch(t testing.TB, url string) string {
	t.Helper()
	response, err := http.Get(url)
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	check(t, err)
	return string(page)
}
