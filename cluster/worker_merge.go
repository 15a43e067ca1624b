package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

// lookForKeysEvery is well under [watchEvery], so that a coordinator which has just made the keys
// does not say that no worker has them.
const lookForKeysEvery = 500 * time.Millisecond

// HasMergeKeys reports whether the worker has the proving keys of the lift and the join, or
// can fetch them. It takes neither step until then. To ask loads and fetches nothing.
func (w *Worker) HasMergeKeys() bool { return w.hasKeys(aggregator.MergeCircuits()) }

func (w *Worker) hasKeys(circuits []keys.Circuit) bool {
	if w.Fetch != nil {
		return true
	}
	listing, err := w.Keys.List()
	if err != nil {
		return false // Its other tasks will report the error.
	}
	for _, circuit := range circuits {
		key, isListed := listing.Find(circuit.Name)
		if !isListed || !key.HasProvingKey {
			return false
		}
	}
	return true
}

// awaitKeys reports whether the keys came before ctx ended. They may be imported at any
// time, or be made by a coordinator that shares the worker's home.
func awaitKeys(ctx context.Context, haveCome func() bool) bool {
	for !haveCome() {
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
