// Package cluster makes proofs on many machines, through Temporal.
//
// Start with [Dial]. [Cluster.Coordinator] then gives the executor of a pipeline, and
// [Cluster.Serve] runs a [Worker], which makes the proofs that the coordinator asks for.
//
// A task is a few leaves, or one step of another role. It is one workflow of one activity,
// whose ID is a digest of the statements. So a history is a dozen events however large the
// job, and to ask for a task again, from any process, is to join the work already done on it.
// The queue, the retries and the finding of dead workers are all Temporal's.
//
// Workers are not trusted, and are told nothing that a match file or a proof file does not hold.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/BurntSushi/toml"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

// DefaultQueue is the task queue of a cluster that names no other.
const DefaultQueue = "turnfold"

const dialTimeout = 10 * time.Second

// A Cluster is a connection to Temporal, and the name of a task queue there.
type Cluster struct {
	client   client.Client
	queue    string
	identity string
}

// Dial connects to the Temporal server at a host and port. The namespace, TLS and
// the API key come from Temporal's own environment variables and configuration file.
func Dial(ctx context.Context, address, queue string, logger *slog.Logger) (*Cluster, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		// The parser's own account would quote the line, which may hold an API key.
		return nil, fmt.Errorf("line %d of Temporal's configuration file is not valid TOML", syntax.Position.Line)
	}
	if err != nil {
		return nil, fmt.Errorf("configure Temporal: %w", err)
	}
	options.HostPort = address
	options.Logger = log.NewStructuredLogger(logger)
	options.Identity = identity()

	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	connection, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("connect to Temporal at %s: %w", address, err)
	}
	// A wrong namespace or key should show before any long work.
	if _, err := connection.DescribeTaskQueue(ctx, queue, enums.TASK_QUEUE_TYPE_WORKFLOW); err != nil {
		connection.Close()
		return nil, fmt.Errorf("use task queue %.80q of Temporal at %s: %w", queue, address, err)
	}
	return &Cluster{client: connection, queue: queue, identity: options.Identity}, nil
}

// Close ends the connection. Tasks that were started go on without it.
func (c *Cluster) Close() { c.client.Close() }

// identity names this process in Temporal, and in messages about its work.
func identity() string {
	host, _ := os.Hostname() // The process ID alone will do.
	return fmt.Sprintf("%d@%s", os.Getpid(), host)
}
