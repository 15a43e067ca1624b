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
	// minPatience is the least --worker-timeout. With less, a busy worker's heartbeats could all be late.
	minPatience = 3 * time.Second

	maxQueueNameBytes = 200
)

// executorFlags choose where a command's proofs are made.
func executorFlags() []urfave.Flag {
	flags := clusterFlags("have the workers of the Temporal server at `HOST:PORT` make the proofs")
	return append(flags, &urfave.DurationFlag{
		Name:  "worker-timeout",
		Usage: "with --temporal, take a worker for dead after `TIME` of silence",
		Value: defaultPatience,
	})
}

func clusterFlags(purpose string) []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "temporal", Usage: purpose},
		&urfave.StringFlag{
			Name:  "task-queue",
			Usage: "with --temporal, use the task queue `NAME`",
			Value: cluster.DefaultQueue,
		},
	}
}

// withExecutor gives a pipeline the executor that the flags choose, while use runs.
func (c call) withExecutor(pipeline *aggregator.Pipeline, use func() error) error {
	if !c.IsSet("temporal") {
		if c.IsSet("task-queue") || c.IsSet("worker-timeout") {
			return usage("--task-queue and --worker-timeout need --temporal")
		}
		useLocalExecutor(pipeline)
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
	pipeline.Executor = workers.Coordinator(ctx, cluster.CoordinatorOptions{
		Keys:     pipeline.Keys.Verifier(),
		Patience: patience,
		Notice:   c.interject,
	})
	return use()
}

// useLocalExecutor has a pipeline prove in this process. It keeps an executor that the
// pipeline was given before, which may have loaded keys.
func useLocalExecutor(pipeline *aggregator.Pipeline) {
	if pipeline.Executor == nil {
		pipeline.Executor = &aggregator.Local{Keys: pipeline.Keys, MaxMemory: pipeline.MaxMemory}
	}
}

// dial connects to the cluster that the flags name.
func (c call) dial(log *slog.Logger) (*cluster.Cluster, error) {
	address := c.String("temporal")
	_, port, err := net.SplitHostPort(address)
	looksLikeURL := strings.ContainsAny(address, "/@")
	if err != nil || port == "" || looksLikeURL {
		return nil, usage("--temporal needs a host and a port, such as localhost:7233")
	}
	queue := c.String("task-queue")
	if queue == "" || len(queue) > maxQueueNameBytes {
		return nil, usage("--task-queue needs a name of up to %d bytes", maxQueueNameBytes)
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
