package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

const (
	adminToken  = "the-admin-token-of-these-tests"
	proverToken = "the-prover-token-of-these-tests"
)

// A site is a server on loopback, with a client for each role.
type site struct {
	testing.TB
	*Server
	url                   string
	public, admin, prover *client.Client
	log                   *lockedBuffer
	// stop returns what Serve did.
	stop func() error
}

type lockedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(p)
}

// configOf opens the store in a folder of a file system, or with nil of the machine's.
func configOf(files vfs.FS, dir string, log slog.Handler) Config {
	makeKeys()
	return Config{
		Home:       home,
		Store:      must(storage.Open(dir, storage.Options{FS: files})),
		Games:      games,
		Keys:       keySet,
		Executor:   executor,
		Tokens:     Tokens{Admin: adminToken, Prover: proverToken},
		Log:        slog.New(log),
		MaxBacklog: 10_000,
		// The tests share proofs, which are slow to make, and so must share a context.
		NewContext: func(id string) string { return id },
	}
}

// start serves a store, which is found as for [configOf].
func start(t testing.TB, files vfs.FS, dir string, changes ...func(*Config)) *site {
	t.Helper()
	s := &site{TB: t, log: new(lockedBuffer)}
	config := configOf(files, dir, slog.NewJSONHandler(s.log, nil))
	for _, change := range changes {
		change(&config)
	}
	s.Server = must(New(config))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s.url = "http://" + listener.Addr().String()
	s.public = must(client.New(s.url))
	s.admin = must(client.New(s.url))
	s.prover = must(client.New(s.url))
	s.admin.Token = adminToken
	s.prover.Token = proverToken

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, listener) }()
	s.stop = sync.OnceValue(func() error {
		http.DefaultClient.CloseIdleConnections() // Shutting down would wait for any that were never used.
		cancel()
		serveErr := <-served
		closeErr := config.Store.Close()
		return errors.Join(serveErr, closeErr)
	})
	t.Cleanup(func() {
		if err := s.stop(); err != nil && !errors.Is(err, storage.ErrFailed) {
			t.Error(err)
		}
	})
	return s
}

// startCup returns a server with a fresh store that has the cup.
func startCup(t testing.TB, changes ...func(*Config)) *site {
	t.Helper()
	s := start(t, nil, t.TempDir(), changes...)
	must(s.admin.Create(t.Context(), cupTerms()))
	return s
}

type answer struct {
	status int
	header http.Header
	body   string
}

// String gives the status, and the code of a refusal.
func (a answer) String() string {
	var body httpapi.ErrorBody
	if json.Unmarshal([]byte(a.body), &body) != nil || body.Error == nil {
		return fmt.Sprint(a.status)
	}
	return fmt.Sprint(a.status, " ", body.Error.Code)
}

// ask makes a request such as "GET /healthz", with pairs of a header and its value.
func (s *site) ask(route, body string, headers ...string) answer {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer func() { check(response.Body.Close()) }()
	return answer{status: response.StatusCode, header: response.Header, body: string(must(io.ReadAll(response.Body)))}
}

func (s *site) askAs(token, route, body string) answer {
	return s.ask(route, body, "Authorization", "Bearer "+token)
}

// amend gives one field of the cup's terms a value in JSON.
func (s *site) amend(field, value string) competition.Competition {
	return must(s.admin.Amend(s.Context(), cup, competition.Patch{field: jsontext.Value(value)}))
}

func (s *site) audit() *competition.Audit {
	auditor := competition.Auditor{Source: s.public, Verifier: verifier()}
	return must(auditor.Audit(s.Context(), cup))
}

// refusalIn returns the refusal that an error must be.
func refusalIn(err error) *httpapi.Error {
	refusal, ok := httpapi.AsError(err)
	if !ok {
		panic(fmt.Sprint("not a refusal: ", err))
	}
	return refusal
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (s *site) upload(proof *aggregator.Proof) answer {
	return s.ask("POST /v1/competitions/cup/proofs", fileOf(proof))
}

func (s *site) expect(got answer, want string) {
	s.Helper()
	if got.String() != want {
		s.Errorf("got %s, want %s: %.300s", got, want, got.body)
	}
}

func (s *site) expectOnPage(path string, texts ...string) {
	s.Helper()
	page := s.ask("GET /competitions/cup"+path, "").body
	for _, text := range texts {
		if !strings.Contains(page, text) {
			s.Errorf("the page %q lacks %q: %s", path, text, page)
		}
	}
}

// expectTable takes each row as name:wins-draws-losses.
func (s *site) expectTable(want string) {
	s.Helper()
	var rows []string
	for _, r := range must(s.public.Standings(s.Context(), cup)).Standings {
		if r.Played > 0 {
			rows = append(rows, fmt.Sprintf("%s:%d-%d-%d", r.Name, r.Wins, r.Draws, r.Losses))
		}
	}
	if got := strings.Join(rows, " "); got != want {
		s.Errorf("the table is %q, want %q", got, want)
	}
}

// await returns a job once it is in a state.
func (s *site) await(match game.Digest, state httpapi.JobState) client.Job {
	s.Helper()
	for {
		switch job := must(s.prover.Job(s.Context(), match)); job.State {
		case state:
			return job
		case client.Failed:
			s.Fatal(job.Failure)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// A heldExecutor proves nothing until it is released.
type heldExecutor struct {
	aggregator.Executor
	released chan struct{}
}

// hold returns the change that gives a server a heldExecutor, and the function that releases it.
func hold() (change func(*Config), release func()) {
	held := heldExecutor{Executor: executor, released: make(chan struct{})}
	change = func(c *Config) { c.Executor = held }
	release = func() { close(held.released) }
	return change, release
}

func (h heldExecutor) ProveLeaves(
	ctx context.Context, c keys.Circuit, w []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	select {
	case <-h.released:
		return h.Executor.ProveLeaves(ctx, c, w, done)
	case <-ctx.Done():
		return ctx.Err()
	}
}
