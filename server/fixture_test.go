package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/storage"
)

const (
	cup         = "cup"
	adminToken  = "the-admin-token-of-these-tests"
	proverToken = "the-prover-token-of-these-tests"

	duel = `{"max_turns": 2, "pieces": [
		{"id": 1, "seat": 0, "x": 300, "y": 130, "unit": "archer"}, {"id": 2, "seat": 1, "x": 300, "y": 410, "unit": "swordsman"}]}`
)

var (
	games = game.Games{arena.Game, compass.Game, wolf.Game}

	red, blue, green, stranger, referee = keyOf(1), keyOf(2), keyOf(3), keyOf(4), keyOf(5)

	// All tests share one home's keys, and one executor that has them loaded.
	home     string
	keySet   *keys.Set
	executor *aggregator.Local
)

// TestMain uses the home in TURNFOLD_TEST_HOME, if set, which then keeps its keys and
// the benchmarks' fixtures for the next run.
func TestMain(m *testing.M) {
	home = os.Getenv("TURNFOLD_TEST_HOME")
	if home == "" {
		home = must(os.MkdirTemp("", "turnfold-server"))
		defer func() { _ = os.RemoveAll(home) }()
	}
	keySet = must(keys.Open(home, keys.Local, keys.Options{}))
	executor = &aggregator.Local{Keys: keySet}
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newKey() *action.PrivateKey { return must(action.GenerateKey(rand.Reader)) }

// keyOf is the same in every run, as the fixtures that a home keeps need.
func keyOf(seed byte) *action.PrivateKey {
	return must(action.GenerateKey(mathrand.NewChaCha8([32]byte{seed})))
}

func cupTerms() competition.Terms {
	return competition.Terms{
		ID: cup, Game: "arena", Referee: new(referee.Public()), Setups: []jsontext.Value{jsontext.Value(duel)},
		Roster: []competition.Entrant{
			{Name: "red", Key: red.Public()}, {Name: "blue", Key: blue.Public()}, {Name: "green", Key: green.Public()},
		},
	}
}

// seat starts a match that is eligible for the cup, unless it is changed.
func seat(a, b action.Signer, changes ...func(*game.Seating)) *game.Hotseat {
	seating := game.Seating{Game: arena.Game, Options: jsontext.Value(duel), Context: cup, Players: []action.Signer{a, b}, Referee: referee}
	for _, change := range changes {
		change(&seating)
	}
	return must(game.NewHotseat(context.Background(), seating, rand.Reader))
}

var (
	move = action.Action{Seat: 0, Kind: "move", Params: map[string]int{"piece": 1, "x": 300, "y": 200}}
	shot = action.Action{Seat: 0, Kind: "ranged", Params: map[string]int{"piece": 1, "target": 2}, EndTurn: true}
)

func resign(seat int) action.Action { return action.Action{Seat: seat, Kind: action.Resign} }

// play returns a continuation of a match, and leaves the match as it was.
func play(from *game.Hotseat, actions ...action.Action) *game.Match {
	h := *from
	h.Match.Actions = slices.Clone(h.Match.Actions)
	for _, a := range actions {
		must(h.Play(context.Background(), a))
	}
	return &h.Match
}

func idOf(m *game.Match) game.Digest { return must(m.Setup.Begin(games)).Match() }

func planOf(m *game.Match, s aggregator.Selection) *aggregator.Plan {
	return must(aggregator.NewPlan(games, nil, m, s))
}

func provePlan(plan *aggregator.Plan, with *aggregator.Local) *aggregator.Proof {
	store := must(storage.Open("", storage.Options{FS: vfs.NewMem()}))
	defer func() { check(store.Close()) }()
	pipeline := aggregator.Pipeline{Keys: with.Keys, Store: store, Executor: with, Packing: aggregator.PackNever}
	return must(pipeline.Prove(context.Background(), plan)).Proof
}

func prove(m *game.Match) *aggregator.Proof {
	return provePlan(planOf(m, aggregator.Selection{}), executor)
}

// forfeit proves that a seat resigned at once. The proof of that one action is a
// game proof too, and needs no fold.
func forfeit(h *game.Hotseat, loser int) *aggregator.Proof {
	return provePlan(planOf(play(h, resign(loser)), aggregator.Selection{Action: 1}), executor)
}

// The final is won by red, in three actions.
var (
	finalSeats = sync.OnceValue(func() *game.Hotseat { return seat(red, blue) })
	finalMatch = sync.OnceValue(func() *game.Match { return play(finalSeats(), move, shot, resign(1)) })
	finalProof = sync.OnceValue(func() *aggregator.Proof { return prove(finalMatch()) })
)

var makeKeys = sync.OnceFunc(func() {
	must(keySet.Ensure(context.Background(), keys.ActionCircuit(arena.Game)))
	// The tests' matches fit the narrowest fold, and a competition needs fold/17.
	must(keySet.Ensure(context.Background(), aggregator.FoldCircuit(fold.Classes()[0])))
	must(keySet.Ensure(context.Background(), aggregator.FoldCircuit(17)))
})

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

// A sharedExecutor hides its type, so that no server attaches its own metrics to it.
type sharedExecutor struct{ aggregator.Executor }

// configOf opens the store in a folder of a file system, or with nil of the machine's.
func configOf(files vfs.FS, dir string, log slog.Handler) Config {
	makeKeys()
	return Config{
		Home: home, Games: games, Keys: keySet, Executor: sharedExecutor{executor}, MaxBacklog: 10_000,
		Store:  must(storage.Open(dir, storage.Options{FS: files})),
		Tokens: Tokens{Admin: adminToken, Prover: proverToken}, Log: slog.New(log),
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
	s.public, s.admin, s.prover = must(client.New(s.url)), must(client.New(s.url)), must(client.New(s.url))
	s.admin.Token = adminToken
	s.prover.Token = proverToken

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, listener) }()
	s.stop = sync.OnceValue(func() error {
		http.DefaultClient.CloseIdleConnections() // shutting down waits for those never used
		cancel()
		return errors.Join(<-served, config.Store.Close())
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
	return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

func (s *site) askAs(token, route, body string) answer {
	return s.ask(route, body, "Authorization", "Bearer "+token)
}

func fileOf(proof *aggregator.Proof) string { return string(must(proof.Marshal())) }

func (s *site) upload(proof *aggregator.Proof) answer {
	return s.ask("POST /v1/competitions/cup/proofs", fileOf(proof))
}

func (s *site) expect(got answer, want string) {
	s.Helper()
	if got.String() != want {
		s.Errorf("got %s, want %s: %.300s", got, want, got.body)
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

func hold() (change func(*Config), release func()) {
	held := heldExecutor{executor, make(chan struct{})}
	return func(c *Config) { c.Executor = held }, func() { close(held.released) }
}

func (h heldExecutor) ProveLeaves(ctx context.Context, c keys.Circuit, w []game.Witness, done func(int, aggregator.Groth16) error) error {
	select {
	case <-h.released:
		return h.Executor.ProveLeaves(ctx, c, w, done)
	case <-ctx.Done():
		return ctx.Err()
	}
}
