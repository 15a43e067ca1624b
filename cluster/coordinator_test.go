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

	"go.temporal.io/api/serviceerror"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/compass"
)

func TestWrongProofsAreRedoneAndRightOnesAreNot(t *testing.T) {
	match := &must(game.Simulation{Game: nim.Game, Actions: 2}.Play(t.Context(), nil)).Match
	ofAnotherLeaf := func() (aggregator.Groth16, error) {
		return local.ProveLeaf(t.Context(), nimAction, nimWitnesses()[1])
	}
	junk := func() (aggregator.Groth16, error) { return aggregator.Groth16("no proof"), nil }
	w, prover := newWorker(ofAnotherLeaf, junk)
	var notices []string
	notice := func(sentence string) { notices = append(notices, sentence) }

	// The second coordinator takes the right answer that the first was given in the end.
	server := newClient(w)
	for range 2 {
		proveAction(t, server.coordinator(notice), match, 1)
	}
	if prover.calls != 3 {
		t.Errorf("it took %d proofs", prover.calls)
	}
	if len(notices) != 1 || !strings.Contains(notices[0], `"tester" returned a proof that does not verify`) {
		t.Errorf("it said %q", notices)
	}
}

func TestOnlyTheWrongLeafOfATaskIsRedone(t *testing.T) {
	w, prover := newWorker(func() (aggregator.Groth16, error) { return nil, nil })
	first := nimGoal()
	goals := []goal{first, leafGoal(first.Statement.Leaf, nimWitnesses()[1])}
	coordinator := newClient(w).coordinator(func(string) {})
	for i, proof := range must(coordinator.prove(t.Context(), goals...)) {
		if err := goals[i].Statement.Check(set.Verifier(), proof); err != nil || prover.calls != 3 {
			t.Errorf("leaf %d, after %d proofs: %v", i+1, prover.calls, err)
		}
	}
}

func TestAnOutageIsOutlastedAndARefusalIsNot(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits to reconnect")
	}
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

// holdsASalt reports whether a goal has either of the first two salts of some party.
func holdsASalt(g goal, parties []game.Party) bool {
	for _, party := range parties {
		for _, salt := range [][]byte{party.Seed.Salt(1).Big().Bytes(), party.Seed.Salt(2).Big().Bytes()} {
			if slices.ContainsFunc(g.Advice, func(number []byte) bool { return bytes.Equal(number, salt) }) {
				return true
			}
		}
	}
	return false
}

func TestNoSecretReachesTemporal(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a second game's keys")
	}
	goalOf := func(w game.Witness) goal { return leafGoal(aggregator.KeyName{}, w) }
	played := must(game.Simulation{Game: compass.Game, Actions: 6, Keys: set}.Play(t.Context(), nil))
	// With no keys the same match is a rehearsal, which keeps its secret witnesses.
	rehearsed := witnessesOf(game.Simulation{Game: compass.Game, Actions: 6})
	if !holdsASalt(goalOf(rehearsed[0]), played.Players) {
		t.Fatal("a secret witness would go unnoticed")
	}
	var public []game.Witness
	must(played.Match.Replay(games, set.Verifier(), func(step *game.Transition) error {
		if kind, _ := compass.Game.Kind(step.Signed.Kind); kind.Secret == rules.Public {
			public = append(public, step.Witness)
		}
		return nil
	}))

	w, _ := newWorker()
	server := newClient(w)
	for i := range played.Match.Actions {
		proveAction(t, server.coordinator(nil), &played.Match, i+1)
	}
	if len(server.tasks) != len(public) || len(public) == 0 || len(public) == len(rehearsed) {
		t.Fatalf("%d of %d actions were sent, and %d are public", len(server.tasks), len(rehearsed), len(public))
	}
	for i, task := range server.tasks {
		sent := task.Goals[0]
		isFromTheFile := slices.EqualFunc(sent.Advice, goalOf(public[i]).Advice, bytes.Equal)
		if holdsASalt(sent, played.Players) || !isFromTheFile {
			t.Errorf("task %d holds more than the match file does", i+1)
		}
	}
}

func TestABadConfigurationFileIsNotQuoted(t *testing.T) {
	file := filepath.Join(t.TempDir(), "temporal.toml")
	if err := os.WriteFile(file, []byte("[profile.default]\napi_key = opensesame\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TEMPORAL_CONFIG_FILE", file)
	_, err := Dial(t.Context(), "127.0.0.1:0", DefaultQueue, slog.Default())
	if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "opensesame") {
		t.Errorf("got %v", err)
	}
}
