package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

const (
	// Each open task holds a long poll, of which a Temporal front end allows a namespace
	// 1,200. The steps above leaves have their own allowance, so none waits behind leaves.
	maxOpenLeafTasks = 768
	maxOpenStepTasks = 128
	// lookahead keeps the open leaves topped up, even as those of the widest folds end.
	lookahead = 2048

	// maxWrongProofs is how often one task may be answered wrongly.
	maxWrongProofs = 20
	redoDelay      = 250 * time.Millisecond
)

// A Coordinator is the [aggregator.Executor] that sends its work to a cluster's workers.
type Coordinator struct {
	cluster  *Cluster
	keys     *keys.Verifier
	patience time.Duration
	watch    *watch

	openLeafTasks, openStepTasks *semaphore.Weighted
}

// CoordinatorOptions must all be set.
type CoordinatorOptions struct {
	// Keys check every proof that comes back.
	Keys *keys.Verifier
	// Patience is how long a worker may be silent before its tasks go to others.
	Patience time.Duration
	// Notice is told, a sentence at a time, what is holding up the work.
	Notice func(string)
}

// Coordinator returns an executor for the cluster. It gives notices until ctx ends.
func (c *Cluster) Coordinator(ctx context.Context, opts CoordinatorOptions) *Coordinator {
	watch := newWatch(c, opts.Notice)
	go watch.run(ctx)
	return &Coordinator{
		cluster:       c,
		keys:          opts.Keys,
		patience:      opts.Patience,
		watch:         watch,
		openLeafTasks: semaphore.NewWeighted(maxOpenLeafTasks),
		openStepTasks: semaphore.NewWeighted(maxOpenStepTasks),
	}
}

// Lookahead implements [aggregator.Executor].
func (c *Coordinator) Lookahead() int { return lookahead }

// Preload implements [aggregator.Executor]. It does nothing, as any worker may get the task.
func (c *Coordinator) Preload(context.Context, keys.Circuit) {}

// ProveLeaves implements [aggregator.Executor].
func (c *Coordinator) ProveLeaves(
	ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	key, err := c.keys.Key(circuit.Name)
	if err != nil || len(witnesses) == 0 {
		return err
	}
	size, err := leavesPerTask(key, witnesses[0])
	if err != nil {
		return err
	}
	name := aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()}
	tasks, ctx := errgroup.WithContext(ctx)
	for first, group := range groups(witnesses, size) {
		doneInGroup := func(i int, proof aggregator.Groth16) error { return done(first+i, proof) }
		tasks.Go(func() error { return c.proveGroup(ctx, name, group, doneInGroup) })
	}
	return tasks.Wait()
}

// proveGroup proves some leaves as one task.
func (c *Coordinator) proveGroup(
	ctx context.Context, key aggregator.KeyName, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	if err := c.openLeafTasks.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.openLeafTasks.Release(1)
	goals := make([]goal, len(witnesses))
	for i, witness := range witnesses {
		goals[i] = leafGoal(key, witness)
	}
	return c.proveEach(ctx, goals, done)
}

// proveEach proves some goals as one task, and calls done with each proof.
func (c *Coordinator) proveEach(ctx context.Context, goals []goal, done func(int, aggregator.Groth16) error) error {
	proofs, err := c.prove(ctx, goals...)
	if err != nil {
		return err
	}
	for i, proof := range proofs {
		if err := done(i, proof); err != nil {
			return err
		}
	}
	return nil
}

// ProveStep implements [aggregator.Executor].
func (c *Coordinator) ProveStep(
	ctx context.Context, s aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	if err := c.openStepTasks.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.openStepTasks.Release(1)
	g, err := stepGoal(c.keys, s, children)
	if err != nil {
		return nil, err
	}
	proofs, err := c.prove(ctx, g)
	if err != nil {
		return nil, err
	}
	return proofs[0], nil
}

// prove returns a proof of each goal that it has verified. It asks again for just
// those that come back wrong.
func (c *Coordinator) prove(ctx context.Context, goals ...goal) ([]aggregator.Groth16, error) {
	proofs := make([]aggregator.Groth16, len(goals))
	for round := 1; ; round++ {
		t := task{Patience: c.patience}
		var asked []*aggregator.Groth16 // where the proof of each of the task's goals belongs
		for i, g := range goals {
			if proofs[i] == nil {
				t.Goals = append(t.Goals, g)
				asked = append(asked, &proofs[i])
			}
		}
		a, err := c.ask(ctx, t, round > 1)
		if err != nil {
			return nil, fmt.Errorf("prove %s on the cluster: %w", t.circuit(), err)
		}
		accepted, err := c.accept(t, a, asked)
		if err != nil {
			return nil, err
		}
		if accepted == len(asked) {
			return proofs, nil
		}
		if round == maxWrongProofs {
			return nil, fmt.Errorf("one proof of %s came back wrong %d times, last from worker %.80q; "+
				"stop that worker and try again", t.circuit(), round, a.Worker)
		}
		c.watch.say("Worker %.80q returned a proof that does not verify. It is being redone.", a.Worker)
		// A worker that does not really prove is the first to be free again. The pause lets
		// others finish, so that one of them may take the task.
		if err := sleep(ctx, time.Duration(round)*redoDelay); err != nil {
			return nil, err
		}
	}
}

// accept puts each proof of an answer that verifies in its place, and counts those. An
// answer may have any number of proofs.
func (c *Coordinator) accept(t task, a answer, places []*aggregator.Groth16) (accepted int, err error) {
	for i := range min(len(a.Proofs), len(t.Goals)) {
		err := t.Goals[i].check(c.keys, a.Proofs[i])
		if errors.Is(err, aggregator.ErrInvalid) {
			continue
		}
		if err != nil {
			return 0, err
		}
		*places[i] = a.Proofs[i]
		accepted++
	}
	return accepted, nil
}

// ask returns a worker's answer to a task. It waits out any outage of Temporal.
func (c *Coordinator) ask(ctx context.Context, t task, lastWasWrong bool) (answer, error) {
	stopWatching := c.watch.add(t)
	defer stopWatching()

	var run client.WorkflowRun
	var a answer
	err := persist(ctx, func() error {
		if run == nil {
			started, err := c.cluster.client.ExecuteWorkflow(ctx, c.startOptions(t, lastWasWrong), workflowName, t)
			if err != nil {
				return err
			}
			run = started
		}
		err := run.Get(ctx, &a)
		if isForgotten(err) {
			c.watch.say("Temporal has lost its tasks, as it does if it restarts with no database. Sending them again.")
			run = nil
		}
		return err
	})
	if errors.Is(err, converter.ErrUnableToDecode) {
		// An answer that cannot be read is treated as any other wrong one.
		return answer{Worker: "unknown"}, nil
	}
	return a, causeOf(err)
}

// startOptions have Temporal join the task's workflow if one is running. Otherwise it takes the
// answer of one that has finished, unless that is known to be wrong. Failing both it starts one.
func (c *Coordinator) startOptions(t task, lastWasWrong bool) client.StartWorkflowOptions {
	options := client.StartWorkflowOptions{
		ID:                       t.id(c.cluster.queue),
		TaskQueue:                t.workflowQueue(c.cluster.queue),
		WorkflowExecutionTimeout: taskTimeout,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		WorkflowIDReusePolicy:    enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}
	if lastWasWrong {
		options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE
	}
	return options
}
