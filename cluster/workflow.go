package cluster

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/keys"
)

// Running workflows hold these names, so a change to a task's form needs new ones.
const (
	workflowName = "turnfold.proof.v1"
	activityName = "turnfold.prove.v1"
)

const (
	// attemptTimeout is for a worker that lives and never finishes. It allows for the
	// download of the widest fold's key, and its proof on one slow core.
	attemptTimeout = time.Hour
	// taskTimeout clears away tasks that no worker ever came for.
	taskTimeout = 7 * 24 * time.Hour
	// maxAttempts is how many workers may fail at a task, or die of it.
	maxAttempts = 10
)

// proofWorkflow has some worker prove a task, and tries others if that one fails.
func proofWorkflow(ctx workflow.Context, t task) (a answer, err error) {
	if len(t.Goals) == 0 {
		return a, nil
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue:           t.queue(workflow.GetInfo(ctx).TaskQueueName),
		StartToCloseTimeout: attemptTimeout,
		HeartbeatTimeout:    t.Patience,
		RetryPolicy: &temporal.RetryPolicy{
			MaximumInterval:        15 * time.Second,
			MaximumAttempts:        maxAttempts,
			NonRetryableErrorTypes: []string{illegalInput, handedBack},
		},
	})
	err = workflow.ExecuteActivity(ctx, activityName, t).Get(ctx, &a)
	if reported, ok := errors.AsType[*temporal.ApplicationError](err); ok && reported.Type() == handedBack {
		// A new run queues the task again, with none of its attempts used and an empty history.
		return answer{}, workflow.NewContinueAsNewError(ctx, workflowName, t)
	}
	return a, err
}

// handedBack is a worker's answer to a fold that it is given while it has another.
const handedBack = "handed_back"

// illegalInput is the one fault that no other worker could put right.
const illegalInput = "illegal_input"

// faults are the errors that keep their identity from worker to coordinator.
var faults = []struct {
	name string
	err  error
}{
	{illegalInput, keys.ErrUnsatisfied},
	{"key_mismatch", keys.ErrMismatch},
	{"missing_keys", keys.ErrMissing},
	{"damaged_keys", keys.ErrDamaged},
}

// faultOf names an error, for Temporal's retry policy and for metrics.
func faultOf(err error) string {
	for _, fault := range faults {
		if errors.Is(err, fault.err) {
			return fault.name
		}
	}
	return "failed"
}

// A workerError is an error that was met on a worker.
type workerError struct {
	message string
	fault   error // or nil
}

func (e workerError) Error() string { return e.message }
func (e workerError) Unwrap() error { return e.fault }

// causeOf strips what Temporal wraps around the reason that a workflow failed.
func causeOf(err error) error {
	if timeout, ok := errors.AsType[*temporal.TimeoutError](err); ok {
		return errors.New("its workers died or ran out of time: " + timeout.Message())
	}
	reported, ok := errors.AsType[*temporal.ApplicationError](err)
	if !ok {
		return err
	}
	cause := workerError{message: reported.Message()}
	for _, fault := range faults {
		if fault.name == reported.Type() {
			cause.fault = fault.err
		}
	}
	return cause
}
