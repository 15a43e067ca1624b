package cluster

import (
	"context"
	"fmt"
	"math"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Prover makes a worker's proofs. [aggregator.Local] is one.
type Prover interface {
	ProveLeaf(ctx context.Context, circuit keys.Circuit, witness game.Witness) (aggregator.Groth16, error)
	ProveStep(ctx context.Context, s aggregator.Statement, children []aggregator.Child) (aggregator.Groth16, error)
	ProveMerge(ctx context.Context, witness *aggregator.MergeWitness) (aggregator.Groth16, error)
}

// A Worker proves a cluster's tasks. It keeps nothing between them but keys.
type Worker struct {
	Games game.Games
	// Keys are those that Prover uses. A worker never makes any.
	Keys     *keys.Set
	Prover   Prover
	Capacity Capacity
	// Fetch, if set, adds a circuit's keys to Keys when a task needs them: the
	// verifying key, and if proving holds, the proving key.
	Fetch   func(circuit string, proving bool) error
	Metrics *Metrics

	largeStep stepLock
}

// unknownCircuit stands in the metrics for any name that the program does not have, so
// that tasks cannot add series without bound.
const unknownCircuit = "unknown"

type activityRegistry interface {
	RegisterActivityWithOptions(fn any, options activity.RegisterOptions)
}

// register gives Temporal the activity, whose errors and answers bear the worker's name.
func (w *Worker) register(r activityRegistry, name string) {
	perform := func(ctx context.Context, t task) (answer, error) { return w.perform(ctx, t, name) }
	r.RegisterActivityWithOptions(perform, activity.RegisterOptions{Name: activityName})
}

// perform is the activity. It proves each goal of a task in turn.
func (w *Worker) perform(ctx context.Context, t task, name string) (answer, error) {
	if len(t.Goals) > 0 && (t.isFold() || t.isMerge() || t.isSeason()) {
		if !w.largeStep.tryLock() {
			// A benign error is not logged.
			benign := temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign}
			return answer{}, temporal.NewApplicationErrorWithOptions("the worker is busy", handedBack, benign)
		}
		defer w.largeStep.unlock()
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	go keepAlive(ctx, abandon)

	a := answer{Worker: name}
	for _, g := range t.Goals {
		proof, err := w.prove(ctx, g)
		if err != nil {
			return answer{}, temporal.NewApplicationError(fmt.Sprintf("worker %s: %v", name, err), faultOf(err))
		}
		a.Proofs = append(a.Proofs, proof)
	}
	return a, nil
}

// prove makes one goal's proof, and counts the attempt.
func (w *Worker) prove(ctx context.Context, g goal) (aggregator.Groth16, error) {
	circuit, err := w.findCircuit(g)
	if err != nil {
		end := w.Metrics.begin(unknownCircuit)
		end(err)
		return nil, err
	}
	end := w.Metrics.begin(circuit.Name)
	proof, err := w.proveWith(ctx, circuit, g)
	end(err)
	return proof, err
}

func (w *Worker) proveWith(ctx context.Context, circuit keys.Circuit, g goal) (aggregator.Groth16, error) {
	switch {
	case g.Merge != nil:
		return w.proveMerge(ctx, g.Merge)
	case g.Whole != nil:
		return w.proveWhole(ctx, circuit, g.Whole)
	}
	if err := w.obtainKeys(g.keyNames()); err != nil {
		return nil, err
	}
	if g.Statement.Role() != keys.RoleLeaf {
		return w.Prover.ProveStep(ctx, g.Statement, g.children())
	}
	witness, err := g.witness()
	if err != nil {
		return nil, err
	}
	return w.Prover.ProveLeaf(ctx, circuit, witness)
}

// findCircuit looks a goal's circuit up among those of the program.
func (w *Worker) findCircuit(g goal) (keys.Circuit, error) {
	name := g.circuit()
	for _, circuit := range w.circuitsFor(g) {
		if circuit.Name == name {
			return circuit, nil
		}
	}
	return keys.Circuit{}, fmt.Errorf("this program has no circuit %.128q", name)
}

// circuitsFor returns those that a goal of this form may name. So a leaf cannot bring in the lift's keys.
func (w *Worker) circuitsFor(g goal) []keys.Circuit {
	switch {
	case g.Merge != nil:
		return aggregator.MergeCircuits()
	case g.Whole != nil:
		return w.seasonCircuits()
	}
	var circuits []keys.Circuit
	for _, rules := range w.Games {
		circuits = append(circuits, aggregator.Circuits(rules, math.MaxInt)...)
	}
	return circuits
}

// obtainKeys gets the proving key of the last name, and the verifying keys of those before it.
func (w *Worker) obtainKeys(names []aggregator.KeyName) error {
	last := len(names) - 1
	if err := w.obtain(names[last], true); err != nil {
		return err
	}
	for _, below := range names[:last] {
		if err := w.obtain(below, false); err != nil {
			return err
		}
	}
	return nil
}

// obtain fetches a key if need be, and fails unless it is the very key that a task names.
func (w *Worker) obtain(name aggregator.KeyName, proving bool) error {
	if w.Fetch != nil {
		if err := w.Fetch(name.Circuit, proving); err != nil {
			return err
		}
	}
	key, err := w.Keys.Verifier().Key(name.Circuit)
	if err != nil {
		return err
	}
	if key.Digest() != name.Key {
		return fmt.Errorf("%w: the task needs key %s for %s, and key set %q has %s",
			keys.ErrMismatch, name.Key.Short(), name.Circuit, w.Keys.Name(), key.Digest().Short())
	}
	return nil
}
