package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

const (
	// Each open task holds a long poll, of which a Temporal front end allows a
	// namespace 1,200. Folds have their own allowance, so none waits behind leaves.
	maxOpenLeafTasks = 768
	maxOpenFolds     = 128
	// lookahead keeps the open leaves topped up, even as the widest batches end.
	lookahead = 2048

	// maxWrongProofs is how often one task may be answered wrongly.
	maxWrongProofs = 20
	redoDelay      = 250 * time.Millisecond
	reconnectDelay = 2 * time.Second
)

// A Coordinator is the [aggregator.Pool] of a cluster's workers.
type Coordinator struct {
	*Cluster
	CoordinatorOptions
	openLeaves, openFolds *semaphore.Weighted
	watch                 *watch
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

// Coordinator returns an executor that sends its work to the cluster. It gives
// notices until ctx ends.
func (c *Cluster) Coordinator(ctx context.Context, opts CoordinatorOptions) *Coordinator {
	w := newWatch(c, opts.Notice)
	go w.run(ctx)
	return &Coordinator{c, opts, semaphore.NewWeighted(maxOpenLeafTasks), semaphore.NewWeighted(maxOpenFolds), w}
}

// Lookahead implements [aggregator.Pool].
func (c *Coordinator) Lookahead() int { return lookahead }

// ProveLeaves implements [aggregator.Executor].
func (c *Coordinator) ProveLeaves(ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error) error {
	key, err := c.Keys.Key(circuit.Name)
	if err != nil || len(witnesses) == 0 {
		return err
	}
	advice := max(1, len(witnesses[0].Advice))
	if advice > maxAdvice {
		return fmt.Errorf("a witness of %s has %d numbers, and Temporal can carry %d", circuit.Name, advice, maxAdvice)
	}
	tasks, ctx := errgroup.WithContext(ctx)
	for first, group := range groups(witnesses, max(1, min(taskConstraints/key.Constraints, maxAdvice/advice))) {
		tasks.Go(func() error {
			if err := c.openLeaves.Acquire(ctx, 1); err != nil {
				return err
			}
			defer c.openLeaves.Release(1)
			var goals []goal
			for _, witness := range group {
				goals = append(goals, leafGoal(aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()}, witness))
			}
			proofs, err := c.prove(ctx, goals...)
			for i := 0; err == nil && i < len(proofs); i++ {
				err = done(first+i, proofs[i])
			}
			return err
		})
	}
	return tasks.Wait()
}

// Fold implements [aggregator.Executor].
func (c *Coordinator) Fold(ctx context.Context, s aggregator.Statement, leaves []aggregator.Leaf) (aggregator.Groth16, error) {
	if err := c.openFolds.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.openFolds.Release(1)
	proofs, err := c.prove(ctx, goal{Statement: s, Leaves: leaves})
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
		t := task{Patience: c.Patience}
		places := []int(nil)
		for i, g := range goals {
			if proofs[i] == nil {
				t.Goals = append(t.Goals, g)
				places = append(places, i)
			}
		}
		a, err := c.ask(ctx, t, round > 1)
		if err != nil {
			return nil, fmt.Errorf("prove %s on the cluster: %w", t.circuit(), err)
		}
		wrong := len(places)
		for i, proof := range a.Proofs[:min(len(a.Proofs), len(places))] {
			if err := t.Goals[i].Statement.Check(c.Keys, proof); err == nil {
				proofs[places[i]] = proof
				wrong = wrong - 1
			} else if !errors.Is(err, aggregator.ErrInvalid) {
				return nil, err
			}
		}
		switch {
		case wrong == 0:
			return proofs, nil
		case round == maxWrongProofs:
			return nil, fmt.Errorf("one proof of %s came back wrong %d times, last from worker %.80q; stop that worker and try again", t.circuit(), round, a.Worker)
		}
		c.watch.say("Worker %.80q returned a proof that does not verify. It is being redone.", a.Worker)
		// A worker that does not prove is the first to be free again. Let others finish.
		if err := sleep(ctx, time.Duration(round)*redoDelay); err != nil {
			return nil, err
		}
	}
}

// ask joins the task's workflow if one is running, and else takes the answer of one
// that has finished, unless that is known to be wrong. Failing both it starts one.
func (c *Coordinator) ask(ctx context.Context, t task, afresh bool) (a answer, err error) {
	defer c.watch.add(t)()
	options := client.StartWorkflowOptions{
		ID:                       t.id(c.queue),
		TaskQueue:                c.queue,
		WorkflowExecutionTimeout: taskTimeout,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		WorkflowIDReusePolicy:    enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}
	if afresh {
		options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE
	}
	var run client.WorkflowRun
	err = persist(ctx, func() error {
		if run == nil {
			started, err := c.client.ExecuteWorkflow(ctx, options, workflowName, t)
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
		return answer{Worker: "unknown"}, nil // as wrong as any other answer
	}
	return a, causeOf(err)
}

// persist outlasts an outage or a restart of Temporal. Its client gives up after a
// minute, which is too soon for a job of hours.
func persist(ctx context.Context, call func() error) error {
	for {
		if err := call(); !isOutage(err) && !isForgotten(err) {
			return err
		}
		if err := sleep(ctx, reconnectDelay); err != nil {
			return err
		}
	}
}

func isOutage(err error) bool {
	passing := []codes.Code{codes.Unavailable, codes.DeadlineExceeded, codes.ResourceExhausted, codes.Canceled}
	return errors.Is(err, context.DeadlineExceeded) || slices.Contains(passing, serviceerror.ToStatus(err).Code())
}

// isForgotten reports whether the server has no record of a workflow that it started.
func isForgotten(err error) bool {
	_, isUnknown := errors.AsType[*serviceerror.NotFound](err)
	return isUnknown
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
