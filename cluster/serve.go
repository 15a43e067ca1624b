package cluster

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/aggregator"
)

const (
	// stopTimeout is how long a worker that is stopping waits to give its tasks back.
	stopTimeout = 5 * time.Second
	// deadlockTimeout is longer than Temporal's, as a workflow shares its cores with proofs.
	deadlockTimeout = 10 * time.Second
	// stickyTimeout is how long a workflow waits for the worker that last ran it, which may have died.
	stickyTimeout = 2 * time.Second
)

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
	onFatal := func(err error) {
		fatal.Store(&err)
		stop()
	}
	for queue, tuner := range tuners {
		poller := c.newPoller(queue, tuner, onFatal)
		w.register(poller, c.identity)
		if err := poller.Start(); err != nil {
			return fmt.Errorf("serve task queue %q: %w", queue, err)
		}
		serving.Go(func() {
			<-ctx.Done()
			poller.Stop()
		})
	}
	<-ctx.Done()
	if err := fatal.Load(); err != nil {
		return *err
	}
	return nil
}

// newPoller returns Temporal's worker for one queue. Workflows run only on the cluster's
// own queue, and the others hold just their activities.
func (c *Cluster) newPoller(queue string, tuner worker.WorkerTuner, onFatal func(error)) worker.Worker {
	runsWorkflows := queue == c.queue
	poller := worker.New(c.client, queue, worker.Options{
		Tuner:                        tuner,
		DisableWorkflowWorker:        !runsWorkflows,
		WorkerStopTimeout:            stopTimeout,
		DeadlockDetectionTimeout:     deadlockTimeout,
		StickyScheduleToStartTimeout: stickyTimeout,
		OnFatalError:                 onFatal,
	})
	if runsWorkflows {
		poller.RegisterWorkflowWithOptions(proofWorkflow, workflow.RegisterOptions{Name: workflowName})
	}
	return poller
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
