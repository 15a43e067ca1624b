package cluster

import (
	"container/list"
	"context"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/cost"
)

const (
	watchEvery = 2 * time.Second
	// repeatAfter keeps a notice that stays true from filling the screen.
	repeatAfter = time.Minute
	// pollerLife is how long a worker counts as present. An idle one polls once a minute.
	pollerLife = 90 * time.Second
	// pickupDelay is far longer than a live worker leaves a workflow task waiting.
	pickupDelay = 15 * time.Second
)

// A watch explains a wait. When no task has ended for a while, it asks Temporal
// about the oldest. What it learns is used only for notices.
type watch struct {
	*Cluster
	notice func(string)

	mu    sync.Mutex
	open  list.List            // of openTask, oldest first
	moved time.Time            // when a task last ended, or the first began
	said  map[string]time.Time // when each recent notice was given
}

type openTask struct {
	task
	workflowID string
}

func newWatch(c *Cluster, notice func(string)) *watch {
	return &watch{Cluster: c, notice: notice, said: map[string]time.Time{}}
}

// add watches a task until remove is called.
func (w *watch) add(t task) (remove func()) {
	open := openTask{task: t, workflowID: t.id(w.queue)}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open.Len() == 0 {
		w.moved = time.Now()
	}
	entry := w.open.PushBack(open)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.open.Remove(entry)
		w.moved = time.Now()
	}
}

// say gives a notice, unless it gave the same one lately.
func (w *watch) say(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.said, func(_ string, at time.Time) bool { return time.Since(at) > repeatAfter })
	sentence := fmt.Sprintf(format, args...)
	if _, isRecent := w.said[sentence]; isRecent {
		return
	}
	w.said[sentence] = time.Now()
	w.notice(sentence)
}

func (w *watch) run(ctx context.Context) {
	for sleep(ctx, watchEvery) == nil {
		oldest, isStalled := w.stalled()
		if !isStalled {
			continue
		}
		err := w.explain(ctx, oldest)
		if isOutage(err) && ctx.Err() == nil {
			w.say("Temporal is not answering. Waiting for it.")
		}
	}
}

// stalled returns the oldest open task, if none has ended since the last look.
func (w *watch) stalled() (oldest openTask, isStalled bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open.Len() == 0 || time.Since(w.moved) < watchEvery {
		return openTask{}, false
	}
	return w.open.Front().Value.(openTask), true
}

// explain says what a task is waiting for, unless a worker is proving it.
func (w *watch) explain(ctx context.Context, t openTask) error {
	description, err := w.client.DescribeWorkflow(ctx, t.workflowID, "")
	if err != nil {
		return err
	}
	state := description.RawResponse
	// Every worker polls for workflow tasks, however busy it is with proofs. One that
	// has just died is still listed, and shows by the workflow task left waiting.
	isServed, err := w.isPolled(ctx, t.workflowQueue(w.queue), enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return err
	}
	next := state.GetPendingWorkflowTask()
	isLeftWaiting := next != nil && time.Since(next.GetScheduledTime().AsTime()) > pickupDelay
	if !isServed || isLeftWaiting {
		return w.explainAbsence(ctx, t)
	}
	for _, activity := range state.GetPendingActivities() {
		if err := w.explainActivity(ctx, t, activity); err != nil {
			return err
		}
	}
	return nil
}

// explainAbsence says which worker is missing, when none runs a task's workflow.
func (w *watch) explainAbsence(ctx context.Context, t openTask) error {
	hasOtherWorkers := false
	if t.isMerge() || t.isSeason() {
		var err error
		hasOtherWorkers, err = w.isPolled(ctx, w.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
		if err != nil {
			return err
		}
	}
	switch {
	case !hasOtherWorkers:
		w.say(`No worker is serving task queue %q. Waiting for one: start it with "worker --temporal".`, w.queue)
	case t.isMerge():
		w.say("No worker can merge, which takes %s and the proving keys of %s and %s. Waiting for one.",
			memoryInWords(cost.MergeMemory), aggregator.LiftCircuit().Name, aggregator.JoinCircuit().Name)
	default:
		w.say(`No worker can prove a season, which takes %s beside its leaves, and the keys of "rollup setup". `+
			"Waiting for one.", memoryInWords(cost.SeasonMemory))
	}
	return nil
}

// memoryInWords rounds up, so that the figure is enough for a worker's --max-memory.
func memoryInWords(bytes float64) string {
	const tenthOfGB = 1e8
	return fmt.Sprintf("%.1f GB of memory", math.Ceil(bytes/tenthOfGB)/10)
}

func (w *watch) explainActivity(ctx context.Context, t openTask, activity *workflow.PendingActivityInfo) error {
	if activity.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED {
		return nil
	}
	failure := activity.GetLastFailure()
	switch {
	case failure.GetTimeoutFailureInfo() != nil:
		w.say("A worker has gone silent. Its tasks are waiting for another.")
	case failure != nil:
		w.say("A task failed, and will be tried again: %.300s.", failure.GetMessage())
	case t.isFold(): // Every worker runs its workflow, but not every one takes the fold.
		isServed, err := w.isPolled(ctx, t.activityQueue(w.queue), enums.TASK_QUEUE_TYPE_ACTIVITY)
		if err != nil || isServed {
			return err
		}
		w.say("No worker is free and has the memory for %s. Waiting for one; --max-memory asks for narrower folds.",
			coarseFold(t.circuit()))
	}
	return nil
}

// isPolled reports whether some worker has lately asked a queue for tasks.
func (w *watch) isPolled(ctx context.Context, queue string, kind enums.TaskQueueType) (bool, error) {
	description, err := w.client.DescribeTaskQueue(ctx, queue, kind)
	if err != nil {
		return false, err
	}
	for _, poller := range description.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < pollerLife {
			return true, nil
		}
	}
	return false, nil
}
