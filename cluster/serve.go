package cluster

import (
	"context"
	"fmt"
	"time"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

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
	tuners, err := w.tunersByQueue(c.queue)
	if err != nil {
		return err
	}
	queues, ctx := errgroup.WithContext(ctx)
	for queue, tuner := range tuners {
		queues.Go(func() error { return c.serveQueue(ctx, w, queue, tuner) })
	}
	return queues.Wait()
}

// serveQueue takes the tasks of one queue, until ctx ends or Temporal refuses the worker.
func (c *Cluster) serveQueue(ctx context.Context, w *Worker, queue string, tuner worker.WorkerTuner) error {
	if queue == mergeQueue(c.queue) && !awaitKeys(ctx, w.HasMergeKeys) {
		return nil
	}
	if queue == seasonQueue(c.queue) && !awaitKeys(ctx, w.hasSeasonKeys) {
		return nil
	}
	fatal := make(chan error, 1) // Temporal's SDK reports only the first such error.
	poller := c.newPoller(queue, tuner, func(err error) { fatal <- err })
	w.register(poller, c.identity)
	if err := poller.Start(); err != nil {
		return fmt.Errorf("serve task queue %q: %w", queue, err)
	}
	defer poller.Stop()
	select {
	case err := <-fatal:
		return err
	case <-ctx.Done():
		return nil
	}
}

// newPoller returns Temporal's worker for one queue. The queues of folds hold no workflows.
func (c *Cluster) newPoller(queue string, tuner worker.WorkerTuner, onFatal func(error)) worker.Worker {
	isForLargeSteps := queue == mergeQueue(c.queue) || queue == seasonQueue(c.queue)
	runsWorkflows := queue == c.queue || isForLargeSteps
	poller := worker.New(c.client, queue, worker.Options{
		Tuner:                        tuner,
		DisableWorkflowWorker:        !runsWorkflows,
		WorkerStopTimeout:            stopTimeout,
		DeadlockDetectionTimeout:     deadlockTimeout,
		StickyScheduleToStartTimeout: stickyTimeout,
		OnFatalError:                 onFatal,
		// An eager activity goes to the worker that ran its workflow, even if that has a fold.
		DisableEagerActivities: isForLargeSteps,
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
	for _, queue := range w.stepQueues(base) {
		tuners[queue], err = newStepTuner(&w.largeStep)
		if err != nil {
			return nil, err
		}
	}
	return tuners, nil
}

// stepQueues names the queues of the large steps that the worker has room for.
func (w *Worker) stepQueues(base string) []string {
	var queues []string
	for _, class := range w.Capacity.Folds {
		queues = append(queues, foldQueue(base, aggregator.FoldCircuit(class).Name))
	}
	if w.Capacity.Merges {
		queues = append(queues, mergeQueue(base))
	}
	if w.Capacity.Seasons {
		queues = append(queues, seasonQueue(base))
	}
	return queues
}
