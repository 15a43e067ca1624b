package aggregator_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/storage"
)

// Keys and folds take seconds, so the tests share one key set, one executor, and
// one store in which each fold is made once.
var (
	games    = game.Games{nim.Game, wolf.Game}
	home     string
	set      *keys.Set
	verifier aggregator.Verifier
	shared   aggregator.Pipeline
)

func TestMain(m *testing.M) {
	flag.Parse()
	// An example cannot skip itself, and these make keys in homes of their own.
	if testing.Short() && flag.Lookup("test.skip").Value.String() == "" {
		check(flag.Set("test.skip", "^Example"))
	}
	home = must(os.MkdirTemp("", "aggregator"))
	set = must(keys.Open(home, keys.Local, keys.Options{}))
	verifier = aggregator.Verifier{Games: games, Keys: set.Verifier()}
	shared = aggregator.Pipeline{Keys: set, Store: newStore(), Executor: &aggregator.Local{Keys: set}}
	m.Run()
	if err := os.RemoveAll(home); err != nil {
		fmt.Println(err)
	}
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

// skipIfShort is for a test that makes keys or folds of its own.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes seconds")
	}
}

func newStore() *storage.Store { return must(storage.Open("", storage.Options{FS: vfs.NewMem()})) }

// wholeGame selects all of a match.
var wholeGame aggregator.Selection

func play(simulation game.Simulation) *game.Match {
	return &must(simulation.Play(context.Background(), nil)).Match
}

// actionsPerTurn is the length of a turn of nimMatch, which is two takes and a grab.
const actionsPerTurn = 3

func nimMatch(seed int64, actions int) *game.Match {
	return play(game.Simulation{Game: nim.Game, Seed: seed, Actions: actions})
}

var sevenActions = sync.OnceValue(func() *game.Match { return nimMatch(1, 7) })

// transitionsOf returns each action of a match that has no secrets.
func transitionsOf(m *game.Match) []*game.Transition {
	var transitions []*game.Transition
	must(m.Replay(games, nil, func(t *game.Transition) error {
		transitions = append(transitions, t)
		return nil
	}))
	return transitions
}

func planOf(m *game.Match, s aggregator.Selection) *aggregator.Plan {
	return must(aggregator.NewPlan(games, verifier.Keys, m, s))
}

// planOfLength returns the plan of a whole game of so many actions.
func planOfLength(actions int) *aggregator.Plan { return planOf(nimMatch(1, actions), wholeGame) }

func proofOf(m *game.Match, s aggregator.Selection) *aggregator.Proof {
	return must(shared.Prove(context.Background(), planOf(m, s))).Proof
}

// within returns the shared pipeline, with too little memory for a wider fold than class.
func within(class fold.Class) aggregator.Pipeline {
	p := shared
	p.Packing = aggregator.PackNever
	p.MaxMemory = must(p.Estimate(planOfLength(class.Slots()))).MemoryBytes
	return p
}

func newKeySet(t *testing.T) *keys.Set {
	return must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
}

func nameOf(key *keys.VerifyingKey) aggregator.KeyName {
	return aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()}
}

// summarize returns what follows from the states of a claim, whatever else that says.
func summarize(claim aggregator.MatchClaim) game.Summary {
	start := must(claim.Begin(slices.Concat(games, sampleGames), nil))
	return must(start.Summarize(claim.From, claim.To))
}

func spanOf(claim aggregator.MatchClaim) aggregator.Span {
	summary := summarize(claim)
	return aggregator.Span{From: summary.From, To: summary.To}
}

// reread returns a copy of a proof that has been through its file.
func reread(p *aggregator.Proof) *aggregator.Proof {
	return must(aggregator.ReadProof(bytes.NewReader(must(p.Marshal()))))
}

// wolfMatch has secrets, so its players prove some of its actions.
func wolfMatch() *game.Match { return play(game.Simulation{Game: wolf.Game, Seed: 3, Keys: set}) }

// mergeWith returns one proof of them all, which has been through its file.
func mergeWith(p aggregator.Pipeline, v aggregator.Verifier, proofs ...*aggregator.Proof) *aggregator.Proof {
	plan := must(v.PlanMerge(proofs...))
	return reread(must(p.Prove(context.Background(), plan)).Proof)
}
