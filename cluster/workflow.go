package cluster

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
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
	// maxRetryDelay bounds the pause between attempts, which doubles each time.
	maxRetryDelay = 15 * time.Second
)

// proofWorkflow has some worker prove a task, and tries others if that one fails.
func proofWorkflow(ctx workflow.Context, t task) (answer, error) {
	if len(t.Goals) == 0 {
		return answer{}, nil
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue:           t.activityQueue(workflow.GetInfo(ctx).TaskQueueName),
		StartToCloseTimeout: attemptTimeout,
		HeartbeatTimeout:    t.Patience,
		RetryPolicy: &temporal.RetryPolicy{
			MaximumInterval:        maxRetryDelay,
			MaximumAttempts:        maxAttempts,
			NonRetryableErrorTypes: []string{illegalInput, handedBack},
		},
	})
	var a answer
	err := workflow.ExecuteActivity(ctx, activityName, t).Get(ctx, &a)
	if reported, ok := errors.AsType[*temporal.ApplicationError](err); ok && reported.Type() == handedBack {
		// A new run queues the task again, with none of its attempts used and an empty history.
		return answer{}, workflow.NewContinueAsNewError(ctx, workflowName, t)
	}
	return a, err
}
