package cluster

import (
	"container/list"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
)

const (
	watchEvery = 2 * time.Second
	// repeatAfter keeps a notice that stays true from filling the screen.
	repeatAfter = time.Minute
	// An idle worker polls once a minute, and takes a workflow task within moments.
	pollerLife  = 90 * time.Second
	pickupDelay = 15 * time.Second
)

// A watch explains a wait. When no task has ended for a while, it asks Temporal
// about the oldest. Nothing that it learns decides anything.
type watch struct {
	*Cluster
	notice func(string)

	mu    sync.Mutex
	open  list.List // of openTask, oldest first
	moved time.Time // when a task last ended, or the first began
	said  map[string]time.Time
}

type openTask struct{ id, queue, circuit string }

func newWatch(c *Cluster, notice func(string)) *watch {
	return &watch{Cluster: c, notice: notice, said: map[string]time.Time{}}
}

// add watches a task until remove is called.
func (w *watch) add(t task) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open.Len() == 0 {
		w.moved = time.Now()
	}
	entry := w.open.PushBack(openTask{t.id(w.queue), t.queue(w.queue), t.circuit()})
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.open.Remove(entry)
		w.moved = time.Now()
	}
}

func (w *watch) say(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.said, func(_ string, at time.Time) bool { return time.Since(at) > repeatAfter })
	if sentence := fmt.Sprintf(format, args...); w.said[sentence].IsZero() {
		w.said[sentence] = time.Now()
		w.notice(sentence)
	}
}

func (w *watch) run(ctx context.Context) {
	for sleep(ctx, watchEvery) == nil {
		if t, ok := w.stalled(); ok {
			if err := w.explain(ctx, t); isOutage(err) && ctx.Err() == nil {
				w.say("Temporal is not answering. Waiting for it.")
			}
		}
	}
}

func (w *watch) stalled() (openTask, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open.Len() == 0 || time.Since(w.moved) < watchEvery {
		return openTask{}, false
	}
	return w.open.Front().Value.(openTask), true
}

func (w *watch) explain(ctx context.Context, t openTask) error {
	description, err := w.client.DescribeWorkflow(ctx, t.id, "")
	if err != nil {
		return err
	}
	state := description.RawResponse
	// Every worker polls for workflow tasks, however busy it is with proofs. One that
	// has just died is still listed, and shows by the workflow task left waiting.
	served, err := w.isPolled(ctx, w.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return err
	}
	if next := state.GetPendingWorkflowTask(); !served || next != nil && time.Since(next.GetScheduledTime().AsTime()) > pickupDelay {
		w.say(`No worker is serving task queue %q. Waiting for one: start it with "worker --temporal".`, w.queue)
		return nil
	}
	for _, proving := range state.GetPendingActivities() {
		switch failure := proving.GetLastFailure(); {
		case proving.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED:
		case failure.GetTimeoutFailureInfo() != nil:
			w.say("A worker has gone silent. Its tasks are waiting for another.")
		case failure != nil:
			w.say("A task failed, and will be tried again: %.300s.", failure.GetMessage())
		case t.queue != w.queue:
			served, err = w.isPolled(ctx, t.queue, enums.TASK_QUEUE_TYPE_ACTIVITY)
			if err == nil && !served {
				w.say("No worker is free and has the memory for %s. "+
					"Waiting for one; --max-memory asks for narrower folds.", coarseFold(t.circuit))
			}
		}
	}
	return err
}

func (w *watch) isPolled(ctx context.Context, queue string, kind enums.TaskQueueType) (bool, error) {
	description, err := w.client.DescribeTaskQueue(ctx, queue, kind)
	return slices.ContainsFunc(description.GetPollers(), func(p *taskqueue.PollerInfo) bool {
		return time.Since(p.GetLastAccessTime().AsTime()) < pollerLife
	}), err
}
