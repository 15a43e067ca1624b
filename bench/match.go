package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// This file has the jobs of a whole match. Our side does all that the prove command does,
// from a match file and keys on disk to a proof in an empty store.

// These are the stages of proving a match, besides those of its proofs. A proof's stages
// start with its role, as in "leaf solve".
const (
	replayStage  = "replay"
	keyLoadStage = "key load"
	storeStage   = "store"
)

// anyLength lets the bots play a match of whatever length they like.
const anyLength = 0

// A matchJob is one way to prove a whole match.
type matchJob struct {
	actions int
	packing aggregator.Packing
	// how describes the packing, for the report.
	how             string
	prepareBaseline func(actions int) (baseline, error)
}

func (r *runner) prepareGame() (sides, error) {
	return r.prepareMatch(matchJob{
		actions:         cmp.Or(r.Actions, defaultActions),
		packing:         aggregator.PackNever,
		how:             "one proof each",
		prepareBaseline: r.prepareRecursion,
	})
}

func (r *runner) preparePackedGame() (sides, error) {
	return r.prepareMatch(matchJob{
		actions:         cmp.Or(r.Actions, defaultPackedActions),
		packing:         aggregator.PackAlways,
		how:             "in packs",
		prepareBaseline: r.prepareMonolith,
	})
}

func (r *runner) prepareMatch(j matchJob) (sides, error) {
	ours, played, err := r.prepareOurMatch(j.actions, j.packing)
	if err != nil {
		return sides{}, err
	}
	method := fmt.Sprintf("%d actions, %s, from match file to stored proof with keys on disk", played, j.how)
	return sides{
		method:          method,
		ours:            ours,
		prepareBaseline: func() (baseline, error) { return j.prepareBaseline(j.actions) },
		actions:         played,
		prepareLength:   func(actions int) (side, int, error) { return r.prepareOurMatch(actions, j.packing) },
	}, nil
}

// play has the bots play a match of about so many actions. They prove their secret actions
// under the set's keys.
func (r *runner) play(set *keys.Set, actions int) (*game.Match, []*game.Transition, error) {
	var transitions []*game.Transition
	simulation := game.Simulation{Game: r.Game, Seed: r.Seed, Actions: actions, Keys: set}
	hotseat, err := simulation.Play(r.ctx, func(t *game.Transition) error {
		transitions = append(transitions, t)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return &hotseat.Match, transitions, nil
}

// prepareOurMatch writes a match file, makes its keys, and returns the side that proves it.
func (r *runner) prepareOurMatch(actions int, packing aggregator.Packing) (ours side, played int, err error) {
	match, _, err := r.play(r.keys, actions)
	if err != nil {
		return nil, 0, err
	}
	text, err := match.Marshal()
	if err != nil {
		return nil, 0, err
	}
	matchPath := filepath.Join(r.scratch, fmt.Sprintf("match-%d.json", actions))
	if err := os.WriteFile(matchPath, text, 0o600); err != nil {
		return nil, 0, err
	}
	if err := r.prepareKeys(matchPath, packing); err != nil {
		return nil, 0, err
	}

	ours = func(w *stopwatch) error {
		// Start as a new process would. It takes a second collection to empty a sync.Pool.
		debug.FreeOSMemory()
		debug.FreeOSMemory()
		storeDir := filepath.Join(r.scratch, "store")
		if err := w.time(func() error { return r.proveMatch(w, matchPath, storeDir, packing) }); err != nil {
			return err
		}
		return os.RemoveAll(storeDir)
	}
	return ours, len(match.Actions), nil
}

// prepareKeys leaves on disk the keys and tables that an earlier proof of such a match would have left.
func (r *runner) prepareKeys(matchPath string, packing aggregator.Packing) error {
	plan, err := r.plan(matchPath, aggregator.Pipeline{Keys: r.keys})
	if err != nil {
		return err
	}
	estimate, err := aggregator.Pipeline{Keys: r.keys, Packing: packing}.Estimate(plan)
	if err != nil {
		return err
	}
	proofsByCircuit := make(map[string]int)
	for _, needed := range estimate.Keys {
		proofsByCircuit[needed.Circuit] = needed.Proofs
	}

	widestFold := slices.Max(fold.Classes())
	for _, c := range aggregator.Circuits(r.Game, widestFold.Slots()) {
		proofs, isNeeded := proofsByCircuit[c.Name]
		if !isNeeded {
			continue
		}
		if _, err := r.countConstraints(c); err != nil {
			return err
		}
		prover, err := r.keys.Prover(r.ctx, c)
		if err != nil {
			return err
		}
		if err := prover.Expect(r.ctx, proofs); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) plan(matchPath string, pipeline aggregator.Pipeline) (*aggregator.Plan, error) {
	f, err := os.Open(matchPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	match, err := game.ReadMatch(f)
	if err != nil {
		return nil, err
	}
	return pipeline.NewPlan(r.ctx, game.Games{r.Game}, match, aggregator.Selection{})
}

// proveMatch is the part that is timed.
func (r *runner) proveMatch(w *stopwatch, matchPath, storeDir string, packing aggregator.Packing) (err error) {
	pipeline, err := r.timedPipeline(w, packing)
	if err != nil {
		return err
	}
	started := time.Now()
	plan, err := r.plan(matchPath, pipeline)
	if err != nil {
		return err
	}
	w.recordSince(replayStage, started)

	store, err := openTimedStore(storeDir, w)
	if err != nil {
		return err
	}
	defer func() {
		closeErr := store.close()
		err = errors.Join(err, closeErr)
	}()
	pipeline.Store = store
	result, err := pipeline.Prove(r.ctx, plan)
	if err != nil {
		return err
	}
	reused := 0
	for _, count := range result.Counts {
		reused += count.Reused
	}
	if reused > 0 {
		return fmt.Errorf("%d proofs came from a store that should have been empty", reused)
	}
	return store.save(plan, result.Proof)
}

// timedPipeline returns a pipeline that has no keys loaded, and records its stages in w.
func (r *runner) timedPipeline(w *stopwatch, packing aggregator.Packing) (aggregator.Pipeline, error) {
	set, err := r.openKeys(keys.Options{
		OnLoad: func(_ string, took time.Duration) { w.record(keyLoadStage, took) },
	})
	if err != nil {
		return aggregator.Pipeline{}, err
	}
	// The prover does not say what it is proving, so the pipeline's progress gives the role.
	var currentRole atomic.Int64
	trace := func(stage keys.Stage, took time.Duration) {
		role := keys.Role(currentRole.Load())
		w.record(role.String()+" "+string(stage), took)
	}
	return aggregator.Pipeline{
		Keys:       set,
		Packing:    packing,
		Executor:   &aggregator.Local{Keys: set, Options: keys.ProveOptions{Trace: trace}},
		OnProgress: func(p aggregator.Progress) { currentRole.Store(int64(p.Current)) },
	}, nil
}

// A timedStore records how long it takes to open, write and close.
type timedStore struct {
	*storage.Store
	watch *stopwatch
}

func openTimedStore(dir string, w *stopwatch) (timedStore, error) {
	defer w.recordSince(storeStage, time.Now())
	store, err := storage.Open(dir, storage.Options{})
	return timedStore{Store: store, watch: w}, err
}

// PutGroth16 implements [aggregator.Store].
func (s timedStore) PutGroth16(statement aggregator.Statement, proof aggregator.Groth16) error {
	defer s.watch.recordSince(storeStage, time.Now())
	return s.Store.PutGroth16(statement, proof)
}

func (s timedStore) save(plan *aggregator.Plan, proof *aggregator.Proof) error {
	defer s.watch.recordSince(storeStage, time.Now())
	_, err := s.Save(plan, proof)
	return err
}

func (s timedStore) close() error {
	defer s.watch.recordSince(storeStage, time.Now())
	return s.Close()
}
