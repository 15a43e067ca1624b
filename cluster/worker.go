package cluster

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Prover makes a worker's proofs. [aggregator.Local] is one.
type Prover interface {
	ProveLeaf(ctx context.Context, circuit keys.Circuit, witness game.Witness) (aggregator.Groth16, error)
	Fold(ctx context.Context, s aggregator.Statement, leaves []aggregator.Leaf) (aggregator.Groth16, error)
}

// A Worker proves a cluster's tasks. It keeps nothing between them but keys.
type Worker struct {
	Games game.Games
	// Keys are those that Prover uses. A worker never makes any.
	Keys     *keys.Set
	Prover   Prover
	Capacity aggregator.Capacity
	// Fetch, if set, adds a circuit's keys to Keys when a task needs them: the
	// verifying key, and if proving holds, the proving key.
	Fetch   func(circuit string, proving bool) error
	Metrics *Metrics

	folding foldLock
}

// Serve takes tasks until ctx ends, and then gives up those in hand to other workers.
func (c *Cluster) Serve(ctx context.Context, w *Worker) error {
	var serving sync.WaitGroup
	defer serving.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	tuners, err := w.tunersByQueue(c.queue)
	if err != nil {
		return err
	}
	var fatal atomic.Pointer[error]
	for queue, tuner := range tuners {
		poller := worker.New(c.client, queue, worker.Options{
			Tuner:                 tuner,
			DisableWorkflowWorker: queue != c.queue,
			WorkerStopTimeout:     5 * time.Second,
			// A workflow here shares its cores with proofs, and its worker may die.
			DeadlockDetectionTimeout:     10 * time.Second,
			StickyScheduleToStartTimeout: 2 * time.Second,
			OnFatalError:                 func(err error) { fatal.Store(&err); stop() },
		})
		w.register(poller, c.identity)
		if queue == c.queue {
			poller.RegisterWorkflowWithOptions(proofWorkflow, workflow.RegisterOptions{Name: workflowName})
		}
		if err := poller.Start(); err != nil {
			return fmt.Errorf("serve task queue %q: %w", queue, err)
		}
		serving.Go(func() { <-ctx.Done(); poller.Stop() })
	}
	<-ctx.Done()
	if err := fatal.Load(); err != nil {
		return *err
	}
	return nil
}

// tunersByQueue names each queue that the worker serves, with how many tasks it takes from it.
func (w *Worker) tunersByQueue(base string) (map[string]worker.WorkerTuner, error) {
	leaves, err := worker.NewFixedSizeTuner(worker.FixedSizeTunerOptions{NumActivitySlots: w.Capacity.Leaves})
	if err != nil {
		return nil, err
	}
	tuners := map[string]worker.WorkerTuner{base: leaves}
	for _, class := range w.Capacity.Folds {
		folds, err := newFoldTuner(&w.folding)
		if err != nil {
			return nil, err
		}
		tuners[foldQueue(base, aggregator.FoldCircuit(class).Name)] = folds
	}
	return tuners, nil
}

// register gives Temporal the activity, whose errors and answers bear the worker's name.
func (w *Worker) register(r activityRegistry, name string) {
	r.RegisterActivityWithOptions(func(ctx context.Context, t task) (answer, error) {
		if t.isFold() {
			if !w.folding.tryLock() {
				// A benign error is not logged.
				benign := temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign}
				return answer{}, temporal.NewApplicationErrorWithOptions("the worker has a fold", handedBack, benign)
			}
			defer w.folding.unlock()
		}
		ctx, end := context.WithCancel(ctx)
		defer end()
		go keepAlive(ctx, end)
		a := answer{Worker: name}
		for _, g := range t.Goals {
			proof, err := w.prove(ctx, g)
			if err != nil {
				return answer{}, temporal.NewApplicationError(fmt.Sprintf("worker %s: %v", name, err), faultOf(err))
			}
			a.Proofs = append(a.Proofs, proof)
		}
		return a, nil
	}, activity.RegisterOptions{Name: activityName})
}

type activityRegistry interface {
	RegisterActivityWithOptions(fn any, options activity.RegisterOptions)
}

func (w *Worker) prove(ctx context.Context, g goal) (proof aggregator.Groth16, err error) {
	circuit, err := w.circuit(g)
	ended := w.Metrics.begin(circuit.Name)
	defer func() { ended(err) }()
	if err != nil {
		return nil, err
	}
	if err := w.obtain(g.key(), true); err != nil {
		return nil, err
	}
	if g.Statement.IsFold() {
		if err := w.obtain(g.Statement.Leaf, false); err != nil {
			return nil, err
		}
		return w.Prover.Fold(ctx, g.Statement, g.Leaves)
	}
	if spans := len(g.Statement.Spans); spans != 1 {
		return nil, fmt.Errorf("%w: a leaf has one span, not %d", keys.ErrUnsatisfied, spans)
	}
	return w.Prover.ProveLeaf(ctx, circuit, g.witness())
}

// circuit finds a goal's circuit among those of the program.
func (w *Worker) circuit(g goal) (keys.Circuit, error) {
	for _, rules := range w.Games {
		for _, circuit := range aggregator.Circuits(rules, math.MaxInt) {
			if circuit.Name == g.key().Circuit {
				return circuit, nil
			}
		}
	}
	return keys.Circuit{Name: "unknown"}, fmt.Errorf("this program has no circuit %.128q", g.key().Circuit)
}

// obtain sees to it that the worker has the very key that a task names.
func (w *Worker) obtain(name aggregator.KeyName, proving bool) error {
	if w.Fetch != nil {
		if err := w.Fetch(name.Circuit, proving); err != nil {
			return err
		}
	}
	key, err := w.Keys.Verifier().Key(name.Circuit)
	if err == nil && key.Digest() != name.Key {
		return fmt.Errorf("%w: the task needs key %s for %s, and key set %q has %s", keys.ErrMismatch, name.Key.Short(), name.Circuit, w.Keys.Name(), key.Digest().Short())
	}
	return err
}
