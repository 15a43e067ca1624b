package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

// A polledClient has a worker on each of some queues, and workflows with nothing pending.
type polledClient struct {
	client.Client
	queues []string
}

func (polledClient) DescribeWorkflow(context.Context, string, string) (*client.WorkflowExecutionDescription, error) {
	return new(client.WorkflowExecutionDescription), nil
}

func (c polledClient) DescribeTaskQueue(
	_ context.Context, queue string, _ enums.TaskQueueType,
) (*workflowservice.DescribeTaskQueueResponse, error) {
	response := new(workflowservice.DescribeTaskQueueResponse)
	if !slices.Contains(c.queues, queue) {
		return response, nil
	}
	polledNow := fmt.Appendf(nil, `{"pollers": [{"lastAccessTime": %q}]}`, time.Now().Format(time.RFC3339))
	err := temporalproto.CustomJSONUnmarshalOptions{}.Unmarshal(polledNow, response)
	return response, err
}

func TestAMergeThatNobodyTakesIsExplained(t *testing.T) {
	for _, c := range []struct {
		polled []string
		says   string
	}{
		{says: `No worker is serving task queue "league". Waiting for one: start it with "worker --temporal".`},
		{
			polled: []string{"league"},
			says: "No worker can merge, which takes 2.7 GB of memory and the proving keys of lift/1 and join/1. " +
				"Waiting for one.",
		},
		{polled: []string{"league", "league/merge"}},
	} {
		var said strings.Builder
		cluster := &Cluster{client: polledClient{queues: c.polled}, queue: "league"}
		watch := newWatch(cluster, func(sentence string) { said.WriteString(sentence) })
		err := watch.explain(t.Context(), openTask{task: taskOf(liftStep(foldOf(1)).goal())})
		if err != nil || said.String() != c.says {
			t.Errorf("with workers on %q it said %q: %v", c.polled, said.String(), err)
		}
	}
}
