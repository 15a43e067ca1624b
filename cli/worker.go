package cli

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/cluster"
	"github.com/turnfold/turnfold/keys"
)

func (p *program) worker() *urfave.Command {
	return p.command(command{
		name: "worker", summary: "make proofs for other machines, until stopped",
		proves:  true,
		example: "worker --temporal localhost:7233",
		flags: append(clusterFlags("take tasks from the Temporal server at `HOST:PORT`"),
			&urfave.StringFlag{Name: "keys-from", Usage: "fetch keys as they are needed from the server at `URL`"},
			&urfave.IntFlag{Name: "threads", Usage: "use `N` cores", Base: 10, DefaultText: "all"},
			&urfave.StringFlag{Name: "max-memory", Usage: "take only the work that fits `SIZE`, such as 8GB", DefaultText: "three quarters of all"},
			&urfave.StringFlag{Name: "metrics", Usage: "serve Prometheus metrics at `HOST:PORT`", Value: "127.0.0.1:9464"},
		),
		run: work,
	})
}

func work(c call) error {
	if !c.IsSet("temporal") {
		return usage("worker needs --temporal, as in: worker --temporal localhost:7233")
	}
	w, err := c.newWorker()
	if err != nil {
		return err
	}
	workers, err := c.dial(slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		return err
	}
	defer workers.Close()
	listener, err := c.listenForMetrics()
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", w.Metrics)
	metrics := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = metrics.Serve(listener) }() // Proofs matter more than their counts.
	defer func() { _ = metrics.Close() }()

	folds := "no folds, for lack of memory"
	if classes := w.Capacity.Folds; len(classes) > 0 {
		folds = "one fold of up to " + aggregator.FoldCircuit(slices.Max(classes)).Name
	}
	c.notice("Serving task queue %q with key set %q: %s at once, and %s. Metrics are at http://%s/metrics",
		c.String("task-queue"), w.Keys.Name(), english.Plural(w.Capacity.Leaves, "leaf", "leaves"), folds, listener.Addr())

	// A worker may be killed too, but then its tasks wait until it is missed.
	ctx, stop := signal.NotifyContext(c.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := workers.Serve(ctx, w); err != nil {
		return err
	}
	return report(c, map[string]bool{"stopped": true}, func(out io.Writer) { fmt.Fprintln(out, "Stopped.") })
}

func (c call) newWorker() (*cluster.Worker, error) {
	threads, badThreads := c.positive("threads")
	job, badJob := c.newJob()
	if err := errors.Join(badThreads, badJob); err != nil {
		return nil, err
	}
	runtime.GOMAXPROCS(min(threads, runtime.NumCPU())) // 0 changes nothing
	w := &cluster.Worker{Games: c.games, Keys: job.pipeline.Keys, Metrics: cluster.NewMetrics()}
	if err := c.equip(w); err != nil {
		return nil, err
	}
	listing, err := w.Keys.List()
	if err != nil {
		return nil, err
	}
	local := &aggregator.Local{Keys: w.Keys, MaxMemory: job.pipeline.MaxMemory}
	if local.MaxMemory == 0 {
		local.MaxMemory = workerMemory()
	}
	c.limitMemory(local.MaxMemory)
	w.Prover = local
	w.Capacity = local.Capacity(largestLeaf(listing))
	return w, nil
}

// largestLeaf returns the most constraints to expect of a leaf. A set can
// gain keys, so it allows at least for a pack of the usual size.
func largestLeaf(listing *keys.Listing) int {
	largest := 1 << 18
	for _, key := range listing.Keys {
		if key.Curve == "bls12-377" {
			largest = max(largest, key.Constraints)
		}
	}
	return largest
}

// listenForMetrics takes any free port if another worker has the default.
func (c call) listenForMetrics() (net.Listener, error) {
	address := c.String("metrics")
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, usage("--metrics needs a host and a port, such as 127.0.0.1:9464, not %.40q", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil && !c.IsSet("metrics") {
		return net.Listen("tcp", "127.0.0.1:0")
	}
	return listener, err
}
