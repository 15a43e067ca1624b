package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// This file times a pipeline and its store, for the jobs that stand for a whole command.

// These are the stages of any such job, besides those of its proofs. A proof's stages
// start with its role, as in "leaf solve".
const (
	keyLoadStage = "key load"
	storeStage   = "store"
)

// asNewProcess returns the side that times work, which is given a path for its store.
func (r *runner) asNewProcess(work func(w *stopwatch, storeDir string) error) side {
	return func(w *stopwatch) error {
		// It takes a second collection to empty a sync.Pool.
		debug.FreeOSMemory()
		debug.FreeOSMemory()
		storeDir := filepath.Join(r.scratch, "store")
		if err := w.time(func() error { return work(w, storeDir) }); err != nil {
			return err
		}
		return os.RemoveAll(storeDir)
	}
}

// timedPipeline returns a pipeline that has no keys loaded, and records its stages in w.
func (r *runner) timedPipeline(w *stopwatch) (aggregator.Pipeline, error) {
	set, err := r.openKeys(keys.Options{
		OnLoad: func(circuit string, took time.Duration) { w.record(loadStageOf(circuit), took) },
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
		Executor:   &aggregator.Local{Keys: set, Options: keys.ProveOptions{Trace: trace}},
		OnProgress: func(p aggregator.Progress) { currentRole.Store(int64(p.Current)) },
	}, nil
}

// loadStageOf names the stage of loading a circuit's keys. The lift and the join have one each.
func loadStageOf(circuit string) string {
	for _, c := range aggregator.MergeCircuits() {
		if c.Name == circuit {
			return c.Role.String() + " " + keyLoadStage
		}
	}
	return keyLoadStage
}

// proveIntoEmptyStore proves a plan, and saves its proof in a new store.
func (r *runner) proveIntoEmptyStore(
	w *stopwatch, pipeline aggregator.Pipeline, plan *aggregator.Plan, storeDir string,
) (_ *aggregator.Proof, err error) {
	store, err := openTimedStore(storeDir, w)
	if err != nil {
		return nil, err
	}
	defer func() {
		closeErr := store.close()
		err = errors.Join(err, closeErr)
	}()
	pipeline.Store = store
	result, err := pipeline.Prove(r.ctx, plan)
	if err != nil {
		return nil, err
	}
	reused := 0
	for _, count := range result.Counts {
		reused += count.Reused
	}
	if reused > 0 {
		return nil, fmt.Errorf("%d proofs came from a store that should have been empty", reused)
	}
	return result.Proof, store.save(plan, result.Proof)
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
