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

// This file is the contests of a whole match. Our side does all that the prove
// command does, from a match file and keys on disk to a proof in an empty store.

func proveGame(b *bench) (sides, error) {
	return b.wholeMatch(cmp.Or(b.Actions, 120), aggregator.PackNever, "one proof each", b.recursion)
}

func provePackedGame(b *bench) (sides, error) {
	return b.wholeMatch(cmp.Or(b.Actions, 250), aggregator.PackAlways, "in packs", b.monolith)
}

func (b *bench) wholeMatch(actions int, packing aggregator.Packing, how string, theirs func(actions int) (baseline, error)) (sides, error) {
	atLength := func(actions int) (side, int, error) { return b.pipeline(actions, packing) }
	ours, played, err := atLength(actions)
	return sides{
		method:  fmt.Sprintf("%d actions, %s, from match file to stored proof with keys on disk", played, how),
		actions: played, ours: ours, atLength: atLength,
		baseline: func() (baseline, error) { return theirs(actions) },
	}, err
}

// play has the bots play a match of about that many actions, or with 0 of any.
func (b *bench) play(actions int) (*game.Match, []*game.Transition, error) {
	return b.playWith(b.keys, actions)
}

// playWith is play, with the keys under which the bots prove their secret actions.
func (b *bench) playWith(set *keys.Set, actions int) (_ *game.Match, transitions []*game.Transition, _ error) {
	simulation := game.Simulation{Game: b.Game, Seed: b.Seed, Actions: actions, Keys: set}
	table, err := simulation.Play(b.ctx, func(t *game.Transition) error {
		transitions = append(transitions, t)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return &table.Match, transitions, nil
}

// pipeline writes a match file, makes its keys, and returns the side that proves it.
func (b *bench) pipeline(actions int, packing aggregator.Packing) (_ side, played int, _ error) {
	match, _, err := b.play(actions)
	if err != nil {
		return nil, 0, err
	}
	text, err := match.Marshal()
	if err != nil {
		return nil, 0, err
	}
	path := filepath.Join(b.scratch, fmt.Sprintf("match-%d.json", actions))
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return nil, 0, err
	}
	if err := b.readyKeys(path, packing); err != nil {
		return nil, 0, err
	}
	return func(w *stopwatch) error {
		dir := filepath.Join(b.scratch, "store")
		// Start as a new process would. The second collection empties the pools.
		debug.FreeOSMemory()
		debug.FreeOSMemory()
		return errors.Join(w.time(func() error { return b.prove(w, path, dir, packing) }), os.RemoveAll(dir))
	}, len(match.Actions), nil
}

// readyKeys leaves on disk what an earlier proof of such a match would have left.
func (b *bench) readyKeys(matchPath string, packing aggregator.Packing) error {
	plan, err := b.plan(matchPath, aggregator.Pipeline{Keys: b.keys})
	if err != nil {
		return err
	}
	estimate, err := aggregator.Pipeline{Keys: b.keys, Packing: packing}.Estimate(plan)
	if err != nil {
		return err
	}
	for _, c := range aggregator.Circuits(b.Game, slices.Max(fold.Classes()).Slots()) {
		i := slices.IndexFunc(estimate.Keys, func(k aggregator.KeysNeeded) bool { return k.Circuit == c.Name })
		if i < 0 {
			continue
		}
		if err := b.survey(c.Name); err != nil {
			return err
		}
		prover, err := b.keys.Prover(b.ctx, c)
		if err != nil {
			return err
		}
		if err := prover.Expect(b.ctx, estimate.Keys[i].Proofs); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) plan(matchPath string, pipeline aggregator.Pipeline) (*aggregator.Plan, error) {
	f, err := os.Open(matchPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	match, err := game.ReadMatch(f)
	if err != nil {
		return nil, err
	}
	return pipeline.NewPlan(b.ctx, game.Games{b.Game}, match, aggregator.Selection{})
}

// prove is the timed part.
func (b *bench) prove(w *stopwatch, matchPath, storeDir string, packing aggregator.Packing) (err error) {
	set, err := b.openKeys(keys.Options{OnLoad: func(_ string, took time.Duration) { w.record("key load", took) }})
	if err != nil {
		return err
	}
	var folding atomic.Bool
	options := b.proveOptions(w, func(stage keys.Stage) string {
		if folding.Load() {
			return foldPrefix + string(stage)
		}
		return leafPrefix + string(stage)
	})
	pipeline := aggregator.Pipeline{
		Keys: set, Packing: packing, Executor: &aggregator.Local{Keys: set, Options: options},
		OnProgress: func(p aggregator.Progress) { folding.Store(p.Folding) },
	}

	var plan *aggregator.Plan
	if err := w.lap("replay", func() (err error) { plan, err = b.plan(matchPath, pipeline); return err }); err != nil {
		return err
	}
	store := timedStore{watch: w}
	if err := w.lap(storeStage, func() (err error) { store.Store, err = storage.Open(storeDir, storage.Options{}); return err }); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.lap(storeStage, store.Close)) }()

	pipeline.Store = store
	result, err := pipeline.Prove(b.ctx, plan)
	if err != nil {
		return err
	}
	if reused := result.Leaves.Reused + result.Folds.Reused; reused > 0 {
		return fmt.Errorf("%d proofs came from a store that should have been empty", reused)
	}
	return w.lap(storeStage, func() error { _, err := store.Save(plan, result.Proof); return err })
}

// A proof's stages are named by the kind of proof too.
const (
	leafPrefix = "leaf "
	foldPrefix = "fold "
	storeStage = "store"
)

// A timedStore records how long its writes take.
type timedStore struct {
	*storage.Store
	watch *stopwatch
}

func (s timedStore) PutGroth16(statement aggregator.Statement, proof aggregator.Groth16) error {
	return s.watch.lap(storeStage, func() error { return s.Store.PutGroth16(statement, proof) })
}
