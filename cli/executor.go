package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/cluster"
)

const (
	defaultPatience = 20 * time.Second
	// With less, a busy worker's heartbeats could all be late.
	minPatience = 3 * time.Second
)

// executorFlags choose where a command's proofs are made.
func executorFlags() []urfave.Flag {
	return append(clusterFlags("have the workers of the Temporal server at `HOST:PORT` make the proofs"),
		&urfave.DurationFlag{Name: "worker-timeout", Usage: "with --temporal, take a worker for dead after `TIME` of silence", Value: defaultPatience},
	)
}

func clusterFlags(purpose string) []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "temporal", Usage: purpose},
		&urfave.StringFlag{Name: "task-queue", Usage: "with --temporal, use the task queue `NAME`", Value: cluster.DefaultQueue},
	}
}

// withExecutor gives a pipeline the executor that the flags choose, while use runs.
func (c call) withExecutor(pipeline *aggregator.Pipeline, use func() error) error {
	if !c.IsSet("temporal") {
		if c.IsSet("task-queue") || c.IsSet("worker-timeout") {
			return usage("--task-queue and --worker-timeout need --temporal")
		}
		pipeline.Executor = localExecutor(pipeline)
		return use()
	}
	patience := c.Duration("worker-timeout")
	if patience < minPatience {
		return usage("--worker-timeout must be %v or more, not %v", minPatience, patience)
	}
	// The coordinator's notices say all that the client's log would.
	workers, err := c.dial(slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer workers.Close()
	ctx, stop := context.WithCancel(c.Context.Context)
	defer stop()
	pipeline.Executor = workers.Coordinator(ctx, cluster.CoordinatorOptions{Keys: pipeline.Keys.Verifier(), Patience: patience, Notice: c.interject})
	return use()
}

// localExecutor returns the pipeline's executor in this process, which it may have already.
func localExecutor(pipeline *aggregator.Pipeline) *aggregator.Local {
	if local, ok := pipeline.Executor.(*aggregator.Local); ok {
		return local
	}
	return &aggregator.Local{Keys: pipeline.Keys, MaxMemory: pipeline.MaxMemory}
}

func (c call) dial(log *slog.Logger) (*cluster.Cluster, error) {
	address := c.String("temporal")
	queue := c.String("task-queue")
	if _, port, err := net.SplitHostPort(address); err != nil || port == "" || strings.ContainsAny(address, "/@") {
		return nil, usage("--temporal needs a host and a port, such as localhost:7233")
	}
	if queue == "" || len(queue) > 200 {
		return nil, usage("--task-queue needs a name of up to 200 bytes")
	}
	return cluster.Dial(c.Context.Context, address, queue, log)
}

// interject gives a notice, which may quote another machine, over any progress bar.
func (c call) interject(sentence string) {
	if term.IsTerminal(int(c.stderr.Fd())) {
		fmt.Fprint(c.stderr, clearLine)
	}
	c.notice("%s", printable(sentence))
}
