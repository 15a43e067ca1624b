package cluster

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/converter"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/compass"
)

func TestWrongProofsAreRedoneAndRightOnesAreNot(t *testing.T) {
	match := &must(game.Simulation{Game: nim.Game, Actions: 2}.Play(t.Context(), nil)).Match
	w, prover := newWorker(
		func() (aggregator.Groth16, error) { return local.ProveLeaf(t.Context(), nimAction, nimWitnesses()[1]) },
		func() (aggregator.Groth16, error) { return aggregator.Groth16("no proof"), nil },
	)
	var notices []string
	server := newClient(w)
	for range 2 {
		proveAction(t, server.coordinator(func(s string) { notices = append(notices, s) }), match, 1)
	}
	if prover.calls != 3 || len(notices) != 1 || !strings.Contains(notices[0], `"tester" returned a proof that does not verify`) {
		t.Errorf("it took %d proofs, and said %q", prover.calls, notices)
	}
}

func TestOnlyTheWrongLeafOfATaskIsRedone(t *testing.T) {
	w, prover := newWorker(func() (aggregator.Groth16, error) { return nil, nil })
	first := nimGoal()
	goals := []goal{first, leafGoal(first.Statement.Key(), nimWitnesses()[1])}
	for i, proof := range must(newClient(w).coordinator(func(string) {}).prove(t.Context(), goals...)) {
		if err := goals[i].Statement.Check(set.Verifier(), proof); err != nil || prover.calls != 3 {
			t.Errorf("leaf %d, after %d proofs: %v", i+1, prover.calls, err)
		}
	}
}

func TestAStoredLeafShiftsFewTasks(t *testing.T) {
	const size = 8
	var witnesses []game.Witness
	must(game.Simulation{Game: nim.Game, Actions: 200}.Play(t.Context(), func(step *game.Transition) error {
		witnesses = append(witnesses, step.Witness)
		return nil
	}))
	started := map[aggregator.Span]bool{}
	covered := 0
	for first, group := range groups(witnesses, size) {
		if first != covered || len(group) > size {
			t.Fatalf("after %d leaves come %d from %d", covered, len(group), first)
		}
		started[aggregator.Span{From: group[0].From, To: group[len(group)-1].To}] = true
		covered = covered + len(group)
	}
	redone := 0
	for _, group := range groups(witnesses[1:], size) {
		if !started[aggregator.Span{From: group[0].From, To: group[len(group)-1].To}] {
			redone += len(group)
		}
	}
	if covered != len(witnesses) || len(started) > covered/3 || redone > 4*size {
		t.Errorf("%d tasks cover %d leaves, of which a restart redoes %d", len(started), covered, redone)
	}
}

func TestAnOutageIsOutlastedAndARefusalIsNot(t *testing.T) {
	w, _ := newWorker()
	server := newClient(w)
	refusal := serviceerror.NewPermissionDenied("no", "")
	server.outages = []error{refusal, serviceerror.NewUnavailable("restarting")}
	if _, err := server.coordinator(nil).prove(t.Context(), nimGoal()); !errors.Is(err, refusal) {
		t.Errorf("refused: got %v", err)
	}
	if _, err := server.coordinator(nil).prove(t.Context(), nimGoal()); err != nil {
		t.Errorf("after an outage: got %v", err)
	}
}

func TestNoSecretReachesTemporal(t *testing.T) {
	var public, private []game.Witness
	played := must(game.Simulation{Game: compass.Game, Actions: 6, Keys: set}.Play(t.Context(), nil))
	// With no keys the same match is a rehearsal, which keeps its secret witnesses.
	must(game.Simulation{Game: compass.Game, Actions: 6}.Play(t.Context(), func(step *game.Transition) error {
		private = append(private, step.Witness)
		return nil
	}))
	must(played.Match.Replay(games, set.Verifier(), func(step *game.Transition) error {
		if kind, _ := compass.Game.Kind(step.Signed.Kind); kind.Secret == rules.Public {
			public = append(public, step.Witness)
		}
		return nil
	}))
	holdsASalt := func(g goal) bool {
		return slices.ContainsFunc(g.Advice, func(number []byte) bool {
			return slices.ContainsFunc(played.Players, func(p game.Party) bool {
				return bytes.Equal(number, p.Seed.Salt(1).Big().Bytes()) || bytes.Equal(number, p.Seed.Salt(2).Big().Bytes())
			})
		})
	}
	if !holdsASalt(leafGoal(aggregator.KeyName{}, private[0])) {
		t.Fatal("a secret witness would go unnoticed")
	}

	w, _ := newWorker()
	server := newClient(w)
	for i := range played.Match.Actions {
		proveAction(t, server.coordinator(nil), &played.Match, i+1)
	}
	if len(server.tasks) != len(public) || len(public) == 0 || len(public) == len(private) {
		t.Fatalf("%d of %d actions were sent, and %d are public", len(server.tasks), len(private), len(public))
	}
	for i, sent := range server.tasks {
		if holdsASalt(sent.Goals[0]) || !slices.EqualFunc(sent.Goals[0].Advice, leafGoal(aggregator.KeyName{}, public[i]).Advice, bytes.Equal) {
			t.Errorf("task %d holds more than the match file does", i+1)
		}
	}
}

func TestTheLargestTasksFitAPayload(t *testing.T) {
	const refusedAt, warnedAt = 2 << 20, 512 << 10
	size := func(g goal) int { return must(converter.GetDefaultDataConverter().ToPayload(taskOf(g))).Size() }
	leaf := nimGoal()
	leaf.Advice = slices.Repeat([][]byte{make([]byte, fr.Bytes)}, maxAdvice)
	if got := size(leaf); got > refusedAt {
		t.Errorf("the largest leaf has %d bytes", got)
	}
	slots := slices.Max(fold.Classes()).Slots()
	widest := goal{Statement: leaf.Statement, Leaves: slices.Repeat([]foldedLeaf{{Proof: make([]byte, 244)}}, slots)}
	widest.Statement.Spans = make([]aggregator.Span, slots)
	if got := size(widest); got > warnedAt {
		t.Errorf("the widest fold has %d bytes", got)
	}
	oversized := []game.Witness{{Advice: make([]game.Advice, maxAdvice+1)}}
	if err := newClient(nil).coordinator(nil).ProveLeaves(t.Context(), nimAction, oversized, nil); err == nil || !strings.Contains(err.Error(), "Temporal can carry") {
		t.Errorf("a larger leaf: got %v", err)
	}
}

func TestATaskIsKnownByItsStatement(t *testing.T) {
	id := taskOf(nimGoal()).id("a")
	for name, c := range map[string]struct {
		change func(*goal)
		same   bool
	}{
		"its evidence": {func(g *goal) { g.Advice = nil }, true},
		"its key":      {func(g *goal) { g.Statement.Leaf.Key[31]++ }, false},
		"its fold key": {func(g *goal) { g.Statement.Fold.Key[31]++ }, false},
		"its start":    {func(g *goal) { g.Statement.Spans[0].From[0]++ }, false},
		"its end":      {func(g *goal) { g.Statement.Spans[0].To[0]++ }, false},
	} {
		changed := nimGoal()
		c.change(&changed)
		if (taskOf(changed).id("a") == id) != c.same {
			t.Errorf("with a change to %s, the ID is %s", name, taskOf(changed).id("a"))
		}
	}
	if taskOf(nimGoal()).id("b") == id {
		t.Error("two queues share an ID")
	}
}

func TestABadConfigurationFileIsNotQuoted(t *testing.T) {
	file := filepath.Join(t.TempDir(), "temporal.toml")
	must(0, os.WriteFile(file, []byte("[profile.default]\napi_key = opensesame\n"), 0o600))
	t.Setenv("TEMPORAL_CONFIG_FILE", file)
	_, err := Dial(t.Context(), "127.0.0.1:0", DefaultQueue, slog.Default())
	if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "opensesame") {
		t.Errorf("got %v", err)
	}
}
