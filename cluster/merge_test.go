package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// A tree of two turns has a join of joins. No lift is answered here until two have been asked for.
func TestATreeIsProvedWithItsLiftsSentTogether(t *testing.T) {
	if testing.Short() {
		t.Skip("it proves a match")
	}
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	defer stop()
	server := newClient(newMergingWorker())
	var lifts atomic.Int32
	together := make(chan struct{})
	server.onStart = func(options client.StartWorkflowOptions) {
		isLift := strings.Contains(options.ID, "/lift/")
		isMerge := isLift || strings.Contains(options.ID, "/join/")
		if isMerge != (options.TaskQueue == "turnfold/merge") {
			t.Errorf("%s went to %q", options.ID, options.TaskQueue)
		}
		if !isLift {
			return
		}
		if lifts.Add(1) == 2 {
			close(together)
		}
		select {
		case <-together:
		case <-ctx.Done():
			t.Error("the first lift was sent alone")
		}
	}

	store := must(storage.Open("", storage.Options{FS: vfs.NewMem()}))
	defer func() { _ = store.Close() }()
	match := &must(game.Simulation{Game: nim.Game, Actions: 6}.Play(ctx, nil)).Match
	verifier := aggregator.Verifier{Games: games, Keys: mergeSet().Verifier()}
	coordinator := server.mergingCoordinator(func(sentence string) { t.Error(sentence) })
	pipeline := aggregator.Pipeline{Keys: mergeSet(), Store: store, Executor: coordinator, Shape: aggregator.Tree}
	result, err := pipeline.Prove(ctx, must(aggregator.NewPlan(games, verifier.Keys, match, aggregator.Selection{})))
	if err != nil {
		t.Fatal(err)
	}
	if err := verifier.Verify(result.Proof); err != nil || result.Proof.Statements[0].Role() != keys.RoleJoin {
		t.Errorf("it proved %+v: %v", result.Proof.Statements, err)
	}
}

// The worker's first answer is a valid proof under the right key, but of another statement.
func TestAWrongLiftOrJoinIsRedone(t *testing.T) {
	for circuit, step := range aLiftAndAJoin() {
		attempts := 0
		w := newMergingWorker()
		w.Prover = standInProver{spoil: func(witness *aggregator.MergeWitness) {
			attempts++
			if attempts == 1 {
				witness.Children[0].Inputs[1] = aggregator.Number{1}
				witness.Content = aggregator.Number{1}
			}
		}}
		var notices []string
		coordinator := newClient(w).mergingCoordinator(func(sentence string) { notices = append(notices, sentence) })
		proof := must(coordinator.ProveStep(t.Context(), step.statement, step.children))
		if err := step.statement.Check(mergeSet().Verifier(), proof); err != nil || attempts != 2 {
			t.Errorf("%s, after %d attempts: %v", circuit, attempts, err)
		}
		if len(notices) != 1 || !strings.Contains(notices[0], `"tester" returned a proof that does not verify`) {
			t.Errorf("of %s it said %q", circuit, notices)
		}
	}
}

func TestALiftOrJoinIsHandedBackByAWorkerWithAnotherStep(t *testing.T) {
	for circuit, step := range aLiftAndAJoin() {
		w := newMergingWorker()
		w.largeStep.tryLock()
		env := newEnvironment(w)
		env.ExecuteWorkflow(workflowName, taskOf(step.goal()))
		if err := env.GetWorkflowError(); !workflow.IsContinueAsNewError(err) {
			t.Errorf("%s: got %v", circuit, err)
		}
	}
}

func TestEachTaskFetchesOnlyItsOwnProvingKey(t *testing.T) {
	steps := aLiftAndAJoin()
	for _, c := range []struct {
		goal             goal
		proving, besides []string
	}{
		{goal: nimGoal(), proving: []string{"nim/1/action"}},
		{goal: goal{Statement: foldOf(1)}, proving: []string{"fold/15.5"}, besides: []string{"nim/1/action"}},
		{goal: steps["lift/1"].goal(), proving: []string{"lift/1"}, besides: []string{"fold/15.5"}},
		{goal: steps["join/1"].goal(), proving: []string{"join/1"}, besides: []string{"fold/15.5", "lift/1"}},
	} {
		fetched := map[bool][]string{}
		w := newMergingWorker()
		w.Fetch = func(circuit string, proving bool) error {
			fetched[proving] = append(fetched[proving], circuit)
			return nil
		}
		if !w.HasMergeKeys() {
			t.Error("a worker that fetches keys would take no lift")
		}
		must(w.prove(t.Context(), c.goal))
		if !slices.Equal(fetched[true], c.proving) || !slices.Equal(fetched[false], c.besides) {
			t.Errorf("for %s it fetched %q, and the verifying keys %q", c.proving, fetched[true], fetched[false])
		}
	}
}

func TestOnlyAWorkerWithTheMemoryTakesMerges(t *testing.T) {
	small := newMergingWorker()
	small.Capacity.Merges = false
	small.Fetch = func(circuit string, _ bool) error { return fmt.Errorf("it fetched %s", circuit) }
	if queues := small.stepQueues("league"); len(queues) > 0 {
		t.Errorf("with too little memory it polls %q", queues)
	}
	_, err := small.prove(t.Context(), liftStep(foldOf(1)).goal())
	if err == nil || !strings.Contains(err.Error(), "takes no lifts") {
		t.Errorf("with too little memory: got %v", err)
	}
	if queues := newMergingWorker().stepQueues("league"); !slices.Equal(queues, []string{"league/merge"}) {
		t.Errorf("with both it polls %q", queues)
	}
}

func TestAWorkerTakesMergesOnceItHasBothProvingKeys(t *testing.T) {
	w := newMergingWorker()
	w.Keys = must(keys.Open(t.TempDir(), "league", keys.Options{}))
	must(w.Keys.Import(t.Context(), strings.NewReader(exportOf(mergeSet())), nil))
	arrived := make(chan bool, 1)
	go func() { arrived <- awaitKeys(t.Context(), w.HasMergeKeys) }()

	for _, circuit := range aggregator.MergeCircuits() {
		if w.HasMergeKeys() || len(arrived) > 0 {
			t.Fatalf("it would merge without the proving key of %s", circuit.Name)
		}
		file := must(mergeSet().OpenProvingKey(keyOf(circuit.Name).ProvingKeyDigest))
		err := w.Keys.ImportProvingKey(t.Context(), circuit.Name, file)
		_ = file.Close()
		if err != nil {
			t.Fatal(err)
		}
	}
	if !<-arrived {
		t.Error("it did not see the keys")
	}
}

func TestTheLiftIsNotTakenForALargeLeaf(t *testing.T) {
	entry := keys.Entry{Circuit: aggregator.LiftCircuit().Name, Constraints: 10 * usualPackConstraints}
	if got := largestLeaf(&keys.Listing{Keys: []keys.ListedKey{{Entry: entry}}}); got != usualPackConstraints {
		t.Errorf("it expects a leaf of %d constraints", got)
	}
}

// The real prover refuses each of these before it would load a key.
func TestAMalformedMergeIsRefused(t *testing.T) {
	type witness = aggregator.MergeWitness
	for name, c := range map[string]struct {
		circuit string
		spoil   func(*witness)
		fault   error
	}{
		"a lift of nothing": {"lift/1", func(w *witness) { w.Children = nil }, keys.ErrUnsatisfied},
		"a join of nothing": {"join/1", func(w *witness) { w.Children = nil }, keys.ErrUnsatisfied},
		"no proof":          {"lift/1", func(w *witness) { w.Children[0].Proof = nil }, keys.ErrUnsatisfied},
		"another lift":      {"join/1", func(w *witness) { w.Lift.Key[0]++ }, keys.ErrMismatch},
		"another fold":      {"lift/1", func(w *witness) { w.Children[0].Key.Key[0]++ }, keys.ErrMismatch},
		"no folds":          {"join/1", func(w *witness) { w.Folds = nil }, aggregator.ErrInvalid},
	} {
		w := newMergingWorker()
		w.Prover = &aggregator.Local{Keys: w.Keys}
		spoiled := aLiftAndAJoin()[c.circuit].goal()
		c.spoil(spoiled.Merge)
		if _, err := w.prove(t.Context(), spoiled); !errors.Is(err, c.fault) {
			t.Errorf("%s: got %v, want %v", name, err, c.fault)
		}
	}
}

func TestALeafCannotNameTheLift(t *testing.T) {
	leaf := nimGoal()
	leaf.Statement.Leaf = nameOf(aggregator.LiftCircuit())
	_, err := newMergingWorker().prove(t.Context(), leaf)
	if err == nil || !strings.Contains(err.Error(), "no circuit") {
		t.Errorf("got %v", err)
	}
}

func TestEachLiftAndJoinHasAnIDOfItsOwn(t *testing.T) {
	a := foldOf(1)
	b := foldOf(2)
	c := foldOf(3)
	otherLeaves := a
	otherLeaves.Leaf.Key[0]++
	otherFolds := joinOf(a, b)
	otherFolds.Join.Folds[0].Key[0]++
	otherLift := joinOf(a, b)
	otherLift.Join.Lift.Key[0]++
	otherJoin := joinOf(a, b)
	otherJoin.Join.Key.Key[0]++
	joins := []aggregator.Statement{
		joinOf(a, b), joinOf(b, a), joinOf(a, c), joinOf(a, b, c), joinOf(joinOf(a, b), c), joinOf(a, joinOf(b, c)),
		joinOf(otherLeaves, b), otherFolds, otherLift, otherJoin,
	}
	statements := slices.Clone(joins)
	for _, s := range append(joins, a, b, otherLeaves) {
		underOtherKey := liftOf(s)
		underOtherKey.Lift.Key[0]++
		statements = append(statements, liftOf(s), underOtherKey)
	}

	isTaken := map[string]bool{taskOf(goal{Statement: a}).id("a"): true}
	for i, s := range statements {
		// The witness is almost empty, since an ID must not depend on the evidence.
		id := taskOf(goal{Merge: &aggregator.MergeWitness{Key: s.Key()}, mergeStatement: s}).id("a")
		if isTaken[id] {
			t.Errorf("statement %d has the ID of an earlier one", i)
		}
		isTaken[id] = true
	}

	step := joinStep(a, b)
	id := taskOf(step.goal()).id("a")
	step.children[0].Proof = nil
	if !isTaken[id] || taskOf(step.goal()).id("a") != id {
		t.Error("the ID of a join depends on its evidence")
	}
}

// wideJoin returns a join of so many runs, which must be a power of [fold.JoinSlots].
func wideJoin(runs int) aggregator.Statement {
	s := foldOf(1)
	for ; runs > 1; runs /= fold.JoinSlots {
		s = joinOf(slices.Repeat([]aggregator.Statement{s}, fold.JoinSlots)...)
	}
	return s
}

// A tree enters a task only as digests, so the bound holds for any that a proof file can have.
func TestAMergeTaskDoesNotGrowWithItsTree(t *testing.T) {
	const (
		refusedAt = 2 << 20
		bound     = 32 << 10
	)
	runs := 4096
	if testing.Short() {
		runs = 64
	}
	merged := append(slices.Repeat([]aggregator.Statement{wideJoin(runs)}, 3), wideJoin(8), wideJoin(8))
	merged = append(merged, slices.Repeat([]aggregator.Statement{foldOf(2)}, fold.JoinSlots-len(merged))...)
	top := joinStep(merged...)
	if size := len(must(json.Marshal(top.statement))); size < refusedAt && !testing.Short() {
		t.Fatalf("the statement has only %d bytes", size)
	}
	for _, step := range []mergeStep{top, liftStep(top.statement)} {
		widest := step.goal()
		// Nothing else in a witness varies but the lists of folds, which are filled here.
		mostFolds := slices.Repeat([]aggregator.KeyName{nameOf(narrowestFold)}, fold.MaxFoldKeys)
		widest.Merge.Folds = mostFolds
		for i := range widest.Merge.Children {
			widest.Merge.Children[i].Folds = mostFolds
		}
		if got := payloadBytes(widest); got > bound {
			t.Errorf("a task of %s has %d bytes", widest.circuit(), got)
		}
	}
}
