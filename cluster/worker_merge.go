package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/turnfold/turnfold/aggregator"
)

// lookForKeysEvery is well under [watchEvery], so that a coordinator which has just made the keys
// does not say that no worker has them.
const lookForKeysEvery = 500 * time.Millisecond

// HasMergeKeys reports whether the worker has the proving keys of the lift and the join, or
// can fetch them. It takes neither step until then. To ask loads and fetches nothing.
func (w *Worker) HasMergeKeys() bool {
	if w.Fetch != nil {
		return true
	}
	listing, err := w.Keys.List()
	if err != nil {
		return false // Its other tasks will report the error.
	}
	for _, circuit := range aggregator.MergeCircuits() {
		key, isListed := listing.Find(circuit.Name)
		if !isListed || !key.HasProvingKey {
			return false
		}
	}
	return true
}

// awaitMergeKeys reports whether the keys came before ctx ended. They may be imported at any
// time, or be made by a coordinator that shares the worker's home.
func (w *Worker) awaitMergeKeys(ctx context.Context) bool {
	for !w.HasMergeKeys() {
		if err := sleep(ctx, lookForKeysEvery); err != nil {
			return false
		}
	}
	return true
}

func (w *Worker) proveMerge(ctx context.Context, witness *aggregator.MergeWitness) (aggregator.Groth16, error) {
	if !w.Capacity.Merges {
		return nil, errors.New("it takes no lifts or joins")
	}
	if err := w.obtainKeys(witness.Keys()); err != nil {
		return nil, err
	}
	return w.Prover.ProveMerge(ctx, witness)
}
