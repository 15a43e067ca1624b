package main_test

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/cluster"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

const (
	arenaAction = "arena/1/action"
	narrowFold  = "fold/15.5"
)

// A rig is a home with a match of six actions, and a task queue of its own.
type rig struct {
	*testing.T
	temporal, home string
	turnfold       func(args ...string) *exec.Cmd
}

func (r rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) onCluster(args ...string) *exec.Cmd {
	return r.turnfold(append(args, "--temporal", r.temporal, "--task-queue", r.Name())...)
}

func (r rig) worker(args ...string) workerProcess {
	return launchWorker(r.T, r.onCluster(append(args, "worker")...))
}

func (r rig) prove(args ...string) *process {
	return launch(r.T, r.onCluster(append(args, "prove", "match.json", "-o", "proof.json")...))
}

func TestCluster(t *testing.T) {
	t.Parallel()
	temporal := startTemporal(t)
	for name, scenario := range map[string]func(rig){
		"a worker is killed in mid-proof": killWorker,
		"the coordinator is restarted":    restartCoordinator,
		"a worker returns wrong proofs":   deceiveCoordinator,
		"a server's worker fetches keys":  workForServer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, turnfold := newHome(t)
			succeed(t, turnfold("simulate", "--actions", "6", "-o", "match.json"))
			scenario(rig{t, temporal, home, turnfold})
			succeed(t, turnfold("verify", "proof.json"))
		})
	}
	for name, scenario := range map[string]func(rig){
		"a worker takes one fold at a time": shareOutFolds,
		"a worker keeps to GOMEMLIMIT":      limitWorkersMemory,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, turnfold := newHome(t)
			scenario(rig{t, temporal, home, turnfold})
		})
	}
}

// The development server keeps nothing, so it comes back without the run's tasks.
func TestClusterOutlastsARestartOfTemporal(t *testing.T) {
	t.Parallel()
	temporal, stop := startTemporalAt(t, "")
	home, turnfold := newHome(t)
	r := rig{t, temporal, home, turnfold}
	succeed(t, turnfold("simulate", "--actions", "6", "-o", "match.json"))
	coordinator := r.prove()
	coordinator.says("No worker is serving")
	stop()
	startTemporalAt(t, temporal)
	r.worker()
	coordinator.succeeds()
	succeed(t, turnfold("verify", "proof.json"))
}

// shareOutFolds queues a fold of each of four classes, and then starts three workers, one
// at a time. Each stays at its first fold, waiting for keys, until the test fails that fold.
func shareOutFolds(r rig) {
	var running sync.WaitGroup
	ctx, stop := context.WithCancel(r.Context())
	workers, err := cluster.Dial(ctx, r.temporal, r.Name(), slog.New(slog.DiscardHandler))
	r.check(err)
	defer func() { stop(); running.Wait(); workers.Close() }()

	classes := fold.CoarseClasses()[:4]
	coordinator := workers.Coordinator(ctx, cluster.CoordinatorOptions{Patience: time.Minute, Notice: func(string) {}})
	for _, class := range classes {
		statement := aggregator.Statement{Fold: aggregator.KeyName{Circuit: aggregator.FoldCircuit(class).Name}}
		running.Go(func() { _, _ = coordinator.Fold(ctx, statement, nil) }) // It ends with the test.
	}
	claims := make(chan int, len(classes))
	failures := make(chan error)
	for number := range len(classes) - 1 {
		w := &cluster.Worker{
			Games: game.Games{arena.Game}, Capacity: aggregator.Capacity{Leaves: 1, Folds: classes},
			Metrics: cluster.NewMetrics(),
			Fetch: func(string, bool) error {
				claims <- number
				select {
				case err := <-failures:
					return err
				case <-ctx.Done():
					return ctx.Err()
				}
			},
		}
		running.Go(func() { _ = workers.Serve(ctx, w) })
		if claimant := <-claims; claimant != number {
			r.Fatalf("worker %d took a second fold", claimant)
		}
	}
	failures <- keys.ErrUnsatisfied // This is not retried, so the worker is free for the last fold.
	<-claims
}

func limitWorkersMemory(r rig) {
	work := r.onCluster("worker")
	work.Env = append(os.Environ(), "GOMEMLIMIT=500MiB")
	worker := launchWorker(r.T, work)
	worker.says("no folds, for lack of memory")
	if limit := memoryLimitIn(r.T, fetch(r.T, worker.metricsURL)); limit != 500<<20 {
		r.Errorf("the limit is %d bytes", limit)
	}
}

func killWorker(r rig) {
	coordinator := r.prove("--worker-timeout", "10s")
	coordinator.says("No worker is serving")
	victim := r.worker()
	survivor := r.worker()
	coordinator.until("a fold", func() bool {
		victim, survivor = survivor, victim
		return victim.isProving(narrowFold)
	})
	victim.kill()
	coordinator.succeeds()
	if survivor.proved(narrowFold) != 1 {
		r.Error("the other worker did not make the fold")
	}
}

func restartCoordinator(r rig) {
	a := r.worker()
	b := r.worker()
	for _, circuit := range []string{arenaAction, narrowFold} {
		coordinator := r.prove()
		coordinator.until("a proof of "+circuit, func() bool { return a.hasBegun(circuit) || b.hasBegun(circuit) })
		coordinator.kill()
	}
	r.prove().succeeds()
	if leaves, folds := a.proved(arenaAction)+b.proved(arenaAction), a.proved(narrowFold)+b.proved(narrowFold); leaves != 6 || folds != 1 {
		r.Errorf("the workers made %d leaves and %d folds", leaves, folds)
	}
}

func deceiveCoordinator(r rig) {
	coordinator := r.prove()
	r.lieOnce(nil)
	small := r.worker("--max-memory", "800MB")
	coordinator.says("returned a proof that does not verify")
	coordinator.says("has the memory for fold/17")
	r.lieOnce(fold.CoarseClasses())
	large := r.worker()
	coordinator.succeeds()
	if small.proved(arenaAction) != 6 || large.proved(narrowFold) != 1 {
		r.Error("the honest workers did not make every proof")
	}
}

// lieOnce is a worker that leaves as soon as it has given a wrong proof.
func (r rig) lieOnce(folds []fold.Class) {
	ctx, leave := context.WithCancel(r.Context())
	defer leave()
	set, err := keys.Open(r.home, keys.Local, keys.Options{})
	r.check(err)
	workers, err := cluster.Dial(ctx, r.temporal, r.Name(), slog.New(slog.DiscardHandler))
	r.check(err)
	defer workers.Close()
	r.check(workers.Serve(ctx, &cluster.Worker{
		Games: game.Games{arena.Game}, Keys: set, Prover: liar{leave},
		Capacity: aggregator.Capacity{Leaves: 1, Folds: folds}, Metrics: cluster.NewMetrics(),
	}))
}

type liar struct{ afterLying func() }

func (l liar) ProveLeaf(context.Context, keys.Circuit, game.Witness) (aggregator.Groth16, error) {
	defer l.afterLying()
	return make([]byte, 244), nil
}

func (l liar) Fold(_ context.Context, _ aggregator.Statement, leaves []aggregator.Leaf) (aggregator.Groth16, error) {
	defer l.afterLying()
	return leaves[0].Proof, nil
}

func workForServer(r rig) {
	const token = "a token for this test"
	serve := r.onCluster("serve", "--listen", "127.0.0.1:0")
	serve.Env = append(os.Environ(), "TURNFOLD_PROVER_TOKEN="+token)
	server := launch(r.T, serve)
	url := server.says(`Serving at (\S+)`)

	workerHome := r.TempDir()
	elsewhere := rig{r.T, r.temporal, workerHome, commandsIn(r.T, workerHome)}
	worker := elsewhere.worker("--keys-from", url)

	api, err := client.New(url)
	r.check(err)
	api.Token = token
	played, err := game.Simulation{Game: arena.Game, Actions: 6}.Play(r.Context(), nil)
	r.check(err)
	job, err := api.PostMatch(r.Context(), &played.Match)
	server.until("the job's end", func() bool {
		r.check(err)
		job, err = api.Job(r.Context(), job.Match)
		return job.State == client.Done || job.State == client.Failed
	})
	proof, err := api.JobProof(r.Context(), job.Match)
	r.check(err)
	file, err := proof.Marshal()
	r.check(err)
	r.check(os.WriteFile(filepath.Join(r.home, "proof.json"), file, 0o600))

	if worker.proved(arenaAction) != 6 || worker.proved(narrowFold) != 1 {
		r.Error("the worker did not make every proof")
	}
	if _, err := os.Stat(filepath.Join(workerHome, "store")); err == nil {
		r.Error("the worker opened a store")
	}
	worker.says("Fetching the proving key of " + narrowFold)
}

func TestClusterFlagsAreChecked(t *testing.T) {
	t.Parallel()
	_, turnfold := newHome(t)
	succeed(t, turnfold("simulate", "--actions", "6", "-o", "match.json"))
	for line, c := range map[string]struct {
		status int
		says   string
	}{
		"worker":                      {2, "needs --temporal"},
		"worker --temporal localhost": {2, "a host and a port"},
		"worker --temporal 127.0.0.1:0 --threads 0":                   {2, "1 or more"},
		"worker --temporal 127.0.0.1:0 --keyset none":                 {3, "has no proving keys"},
		"worker --temporal 127.0.0.1:0 --keys-from ftp":               {2, "--keys-from"},
		"prove match.json --temporal 127.0.0.1:0":                     {3, "connect to Temporal at 127.0.0.1:0"},
		"prove match.json --task-queue league":                        {2, "need --temporal"},
		"prove match.json --temporal 127.0.0.1:0 --worker-timeout 1s": {2, "3s or more"},
	} {
		cmd := turnfold(strings.Fields(line)...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(out), c.says) {
			t.Errorf("%s: status %d: %s", line, cmd.ProcessState.ExitCode(), out)
		}
	}
}
