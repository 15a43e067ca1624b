package client_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server"
	"github.com/turnfold/turnfold/storage"
)

const (
	cup = "cup"
	// token is both the admin's and the prover's.
	token = "the-token-of-these-tests"
)

var (
	games = game.Games{nim.Game}
	heap  = jsontext.Value(`{"heap": 2}`)

	red  = must(action.GenerateKey(rand.Reader))
	blue = must(action.GenerateKey(rand.Reader))

	// home holds the keys that all of the tests share.
	home string
)

func TestMain(m *testing.M) {
	home = must(os.MkdirTemp("", "turnfold-client"))
	defer func() { _ = os.RemoveAll(home) }()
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

// serverKeys has the narrowest fold. It is an imported set, so that no server spends time making a wider one.
var serverKeys = sync.OnceValue(func() *keys.Set {
	ctx := context.Background()
	made := must(keys.Open(home, keys.Local, keys.Options{}))
	must(made.Ensure(ctx, keys.ActionCircuit(nim.Game)))
	must(made.Ensure(ctx, aggregator.FoldCircuit(fold.Classes()[0])))
	var file bytes.Buffer
	must(made.Export(ctx, &file, keys.AllKeys))
	imported := must(keys.Open(home, "server", keys.Options{}))
	must(imported.Import(ctx, &file, nil))
	return imported
})

func verifier() aggregator.Verifier {
	return aggregator.Verifier{Games: games, Keys: serverKeys().Verifier()}
}

func openStore() *storage.Store { return must(storage.Open("", storage.Options{FS: vfs.NewMem()})) }

// startCup serves the cup on loopback until the test ends, and returns a client that has the token.
func startCup(t *testing.T) *client.Client {
	store := openStore()
	s := must(server.New(server.Config{
		Store:      store,
		Games:      games,
		Keys:       serverKeys(),
		Executor:   &aggregator.Local{Keys: serverKeys()},
		Tokens:     server.Tokens{server.Admin: token, server.Prover: token},
		Log:        slog.New(slog.DiscardHandler),
		NewContext: func(id string) string { return id },
		MaxBacklog: 100,
	}))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	served := make(chan error, 1)
	go func() { served <- s.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		check(<-served)
		check(store.Close())
	})

	api := must(client.New("http://" + listener.Addr().String() + "/"))
	api.Token = token
	must(api.Create(t.Context(), competition.Terms{
		ID:        cup,
		Game:      "nim",
		NoReferee: true,
		Roster:    []competition.Entrant{{Name: "red", Key: red.Public()}, {Name: "blue", Key: blue.Public()}},
		Setups:    []jsontext.Value{heap},
	}))
	return api
}

// seat starts a match of red against blue in the cup.
func seat() *game.Hotseat {
	seating := game.Seating{Game: nim.Game, Options: heap, Context: cup, Players: []action.Signer{red, blue}}
	return must(game.NewHotseat(context.Background(), seating, rand.Reader))
}

// play returns a continuation of a match, and leaves the match as it was.
func play(from *game.Hotseat, actions ...action.Action) *game.Match {
	h := *from
	h.Match.Actions = slices.Clone(h.Match.Actions)
	for _, a := range actions {
		must(h.Play(context.Background(), a))
	}
	return &h.Match
}

// forfeit returns a match in which a seat resigns at once, with its proof, which needs no fold.
func forfeit(h *game.Hotseat, loser int) (*game.Match, *aggregator.Proof) {
	match := play(h, action.Action{Seat: loser, Kind: action.Resign})
	store := openStore()
	defer func() { check(store.Close()) }()
	pipeline := aggregator.Pipeline{Keys: serverKeys(), Store: store, Executor: &aggregator.Local{Keys: serverKeys()}}
	plan := must(aggregator.NewPlan(games, nil, match, aggregator.Selection{Action: 1}))
	return match, must(pipeline.Prove(context.Background(), plan)).Proof
}

func expectCode(t *testing.T, err error, want string) {
	t.Helper()
	if !httpapi.HasCode(err, want) || !httpapi.HasStatus(err, httpapi.StatusOf(want)) {
		t.Errorf("got %#v, want the code %q", err, want)
	}
}
