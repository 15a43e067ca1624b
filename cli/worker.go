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

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/cluster"
)

// metricsHeaderTime is how long a reader of the metrics may take to send its headers.
const metricsHeaderTime = 10 * time.Second

func (p *program) worker() *urfave.Command {
	return p.command(command{
		name:    "worker",
		summary: "make proofs for other machines, until stopped",
		proves:  true,
		example: "worker --temporal localhost:7233",
		flags: append(clusterFlags("take tasks from the Temporal server at `HOST:PORT`"),
			&urfave.StringFlag{Name: "keys-from", Usage: "fetch keys as they are needed from the server at `URL`"},
			&urfave.IntFlag{Name: "threads", Usage: "use `N` cores", Base: 10, DefaultText: "all"},
			&urfave.StringFlag{
				Name:        "max-memory",
				Usage:       "take only the work that fits `SIZE`, such as 8GB",
				DefaultText: "three quarters of all",
			},
			&urfave.StringFlag{
				Name:  "metrics",
				Usage: "serve Prometheus metrics at `HOST:PORT`",
				Value: "127.0.0.1:9464",
			},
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
	warnings := slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: slog.LevelWarn})
	workers, err := c.dial(slog.New(warnings))
	if err != nil {
		return err
	}
	defer workers.Close()
	listener, err := c.listenForMetrics()
	if err != nil {
		return err
	}
	stopMetrics := serveWorkerMetrics(listener, w.Metrics)
	defer stopMetrics()
	c.notice("Serving task queue %q with key set %q: %s. Metrics are at http://%s/metrics",
		c.String("task-queue"), w.Keys.Name(), describeCapacity(w.Capacity), listener.Addr())
	c.notice("%s", describeMerging(w))

	// A signal has the worker give its tasks back. If it is killed, they wait until it is missed.
	ctx, stop := signal.NotifyContext(c.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := workers.Serve(ctx, w); err != nil {
		return err
	}
	return report(c, map[string]bool{"stopped": true}, func(out io.Writer) {
		fmt.Fprintln(out, "Stopped.")
	})
}

func (c call) newWorker() (*cluster.Worker, error) {
	threads, badThreads := c.positive("threads")
	job, badJob := c.newJob()
	if err := errors.Join(badThreads, badJob); err != nil {
		return nil, err
	}
	if threads > 0 {
		runtime.GOMAXPROCS(min(threads, runtime.NumCPU()))
	}
	w := &cluster.Worker{Games: c.games, Keys: job.pipeline.Keys, Metrics: cluster.NewMetrics()}
	if err := c.setWorkerKeys(w); err != nil {
		return nil, err
	}
	memory := job.pipeline.MaxMemory
	if memory == 0 {
		memory = workerMemory()
	}
	c.limitMemory(memory)
	capacity, err := cluster.CapacityFor(w.Keys, runtime.GOMAXPROCS(0), memory)
	if err != nil {
		return nil, err
	}
	w.Capacity = capacity
	w.Prover = &aggregator.Local{Keys: w.Keys, MaxMemory: memory}
	return w, nil
}

func describeCapacity(capacity cluster.Capacity) string {
	folds := "no folds, for lack of memory"
	if len(capacity.Folds) > 0 {
		folds = "one fold of up to " + aggregator.FoldCircuit(slices.Max(capacity.Folds)).Name
	}
	return fmt.Sprintf("%s at once, and %s", countLeaves(capacity.Leaves), folds)
}

func describeMerging(w *cluster.Worker) string {
	switch {
	case !w.Capacity.Merges:
		return "It takes no lifts or joins, for lack of memory."
	case !w.HasMergeKeys():
		return "It takes lifts and joins too, once its key set has their proving keys."
	default:
		return "It takes lifts and joins too."
	}
}

// serveWorkerMetrics answers in the background. If that fails, the worker still goes on proving.
func serveWorkerMetrics(listener net.Listener, page http.Handler) (stop func()) {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", page)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: metricsHeaderTime}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }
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
