package server

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/storage"
)

// cup is the ID of the competition that most tests use, and duel is its setup.
const (
	cup  = "cup"
	duel = `{"max_turns": 2, "pieces": [
		{"id": 1, "seat": 0, "x": 300, "y": 130, "unit": "archer"},
		{"id": 2, "seat": 1, "x": 300, "y": 410, "unit": "swordsman"}]}`
)

var games = game.Games{arena.Game, compass.Game, wolf.Game}

// The first three are on the cup's roster.
var (
	red      = keyOf(1)
	blue     = keyOf(2)
	green    = keyOf(3)
	stranger = keyOf(4)
	referee  = keyOf(5)
)

// All tests share one home's keys, and one executor that has them loaded.
var (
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

func skipIfShort(t testing.TB) {
	if testing.Short() {
		t.Skip("it takes about a second or more")
	}
}

func jsonOf[T any](value T) string {
	return string(must(json.Marshal(value, json.Deterministic(true))))
}

// fileOf returns the file of a match or a proof.
func fileOf(value interface{ Marshal() ([]byte, error) }) string {
	return string(must(value.Marshal()))
}

func newKey() *action.PrivateKey { return must(action.GenerateKey(rand.Reader)) }

// keyOf is the same in every run, as the fixtures that a home keeps need.
func keyOf(seed byte) *action.PrivateKey {
	return must(action.GenerateKey(mathrand.NewChaCha8([32]byte{seed})))
}

func cupTerms() competition.Terms {
	return competition.Terms{
		ID:      cup,
		Game:    "arena",
		Referee: new(referee.Public()),
		Setups:  []jsontext.Value{jsontext.Value(duel)},
		Roster: []competition.Entrant{
			{Name: "red", Key: red.Public()},
			{Name: "blue", Key: blue.Public()},
			{Name: "green", Key: green.Public()},
		},
	}
}

// seat starts a match that is eligible for the cup, unless it is changed.
func seat(a, b action.Signer, changes ...func(*game.Seating)) *game.Hotseat {
	seating := game.Seating{
		Game:    arena.Game,
		Options: jsontext.Value(duel),
		Context: cup,
		Players: []action.Signer{a, b},
		Referee: referee,
	}
	for _, change := range changes {
		change(&seating)
	}
	return must(game.NewHotseat(context.Background(), seating, rand.Reader))
}

func withOptions(options string) func(*game.Seating) {
	return func(s *game.Seating) { s.Options = jsontext.Value(options) }
}

// withDuelChanged replaces a text in the cup's setup.
func withDuelChanged(from, to string) func(*game.Seating) {
	return withOptions(strings.Replace(duel, from, to, 1))
}

func withContext(context string) func(*game.Seating) {
	return func(s *game.Seating) { s.Context = context }
}

func withReferee(referee action.Signer) func(*game.Seating) {
	return func(s *game.Seating) { s.Referee = referee }
}

var (
	move = action.Action{Seat: 0, Kind: "move", Params: map[string]int{"piece": 1, "x": 300, "y": 200}}
	shot = action.Action{Seat: 0, Kind: "ranged", Params: map[string]int{"piece": 1, "target": 2}, EndTurn: true}
)

func resign(seat int) action.Action  { return action.Action{Seat: seat, Kind: action.Resign} }
func timeout(seat int) action.Action { return action.Action{Seat: seat, Kind: action.Timeout} }
func pass(seat int) action.Action    { return action.Action{Seat: seat, Kind: "pass"} }

// play returns a continuation of a match, and leaves the match as it was.
func play(from *game.Hotseat, actions ...action.Action) *game.Match {
	h := *from
	h.Match.Actions = slices.Clone(h.Match.Actions)
	for _, a := range actions {
		must(h.Play(context.Background(), a))
	}
	return &h.Match
}

// firstActions returns a match cut after so many actions.
func firstActions(m *game.Match, n int) *game.Match {
	return &game.Match{Agreement: m.Agreement, Actions: m.Actions[:n]}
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

// proveFirst proves a match's first action. If that is its only one, this is a game proof that needs no fold.
func proveFirst(m *game.Match) *aggregator.Proof {
	return provePlan(planOf(m, aggregator.Selection{Action: 1}), executor)
}

// forfeit proves that a seat resigned at once.
func forfeit(h *game.Hotseat, loser int) *aggregator.Proof { return proveFirst(play(h, resign(loser))) }

func verifier() aggregator.Verifier {
	return aggregator.Verifier{Games: games, Keys: keySet.Verifier()}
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

// foreignKeys has another key for Arena's actions than the tests' servers have.
var foreignKeys = sync.OnceValue(func() *keys.Set {
	set := must(keys.Open(home, "foreign", keys.Options{Make: true}))
	must(set.Ensure(context.Background(), keys.ActionCircuit(arena.Game)))
	return set
})
