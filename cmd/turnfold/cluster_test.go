package main_test

import (
	"context"
	"fmt"
	"os/exec"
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

// The match that these tests prove takes one leaf for each action, and one fold.
const (
	clusterActions = 6
	leafCircuit    = "arena/1/action"
	foldCircuit    = "fold/15.5"
)

// A clusterUser is a user with a Temporal server, on which the test's name is the task queue.
type clusterUser struct {
	user
	temporal string
}

// newClusterUser returns a user who has a match to prove in match.json.
func newClusterUser(t *testing.T, temporal temporalServer) clusterUser {
	u := clusterUser{user: newUser(t), temporal: temporal.address}
	u.succeeds(fmt.Sprintf("simulate --actions %d -o match.json", clusterActions))
	return u
}

func (u clusterUser) clusterCommand(line string) *exec.Cmd {
	return u.command(line + " --temporal " + u.temporal + " --task-queue " + u.Name())
}

func (u clusterUser) startWorker(flags string) workerProcess {
	return launchWorker(u.TB, u.clusterCommand("worker "+flags))
}

// startCoordinator starts to prove match.json on the cluster, into proof.json.
func (u clusterUser) startCoordinator(flags string) *process {
	return launch(u.TB, u.clusterCommand("prove match.json -o proof.json "+flags))
}

func TestCluster(t *testing.T) {
	skipIfShort(t, "it starts Temporal, and proves a match four times")
	t.Parallel()
	temporal := startTemporal(t, anyFreePort)
	scenarios := []struct {
		name string
		run  func(clusterUser)
	}{
		{"a worker is killed in mid-proof", testWorkerIsKilled},
		{"the coordinator is restarted", testCoordinatorIsRestarted},
		{"a worker returns wrong proofs", testWorkerReturnsWrongProofs},
		{"a server's worker fetches keys", testServersWorkerFetchesKeys},
		{"a worker takes one fold at a time", testWorkerTakesOneFold},
		{"a worker keeps to GOMEMLIMIT", testWorkerKeepsToMemoryLimit},
	}
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) {
			t.Parallel()
			scenario.run(newClusterUser(t, temporal))
		})
	}
}

func testWorkerIsKilled(u clusterUser) {
	coordinator := u.startCoordinator("--worker-timeout 10s")
	coordinator.waitForOutput("No worker is serving")
	victim := u.startWorker("")
	survivor := u.startWorker("")

	// Either worker may get the fold, so each look is at the other one.
	coordinator.waitUntil("a fold", func() bool {
		victim, survivor = survivor, victim
		return victim.isProving(foldCircuit)
	})
	victim.kill()

	coordinator.waitForSuccess()
	if survivor.proofsMade(foldCircuit) != 1 {
		u.Error("the other worker did not make the fold")
	}
	u.succeeds("verify proof.json")
}

// The coordinator is killed among the leaves, and again during the fold. No proof may be made twice.
func testCoordinatorIsRestarted(u clusterUser) {
	first := u.startWorker("")
	second := u.startWorker("")
	for _, circuit := range []string{leafCircuit, foldCircuit} {
		coordinator := u.startCoordinator("")
		coordinator.waitUntil("a proof of "+circuit, func() bool {
			return first.hasBegun(circuit) || second.hasBegun(circuit)
		})
		coordinator.kill()
	}
	u.startCoordinator("").waitForSuccess()

	leaves := first.proofsMade(leafCircuit) + second.proofsMade(leafCircuit)
	folds := first.proofsMade(foldCircuit) + second.proofsMade(foldCircuit)
	if leaves != clusterActions || folds != 1 {
		u.Errorf("the workers made %d leaves and %d folds", leaves, folds)
	}
	u.succeeds("verify proof.json")
}

// A faulty worker answers first for a leaf, and then for the fold. Honest workers must redo both.
func testWorkerReturnsWrongProofs(u clusterUser) {
	coordinator := u.startCoordinator("")
	u.serveUntilWrongProof(cluster.Capacity{Leaves: 1})

	// This worker has too little memory for a fold, which leaves that to the next faulty one.
	small := u.startWorker("--max-memory 800MB")
	coordinator.waitForOutput("returned a proof that does not verify")
	coordinator.waitForOutput("has the memory for fold/17")
	u.serveUntilWrongProof(cluster.Capacity{Leaves: 1, Folds: fold.CoarseClasses()})

	large := u.startWorker("")
	coordinator.waitForSuccess()
	if small.proofsMade(leafCircuit) != clusterActions || large.proofsMade(foldCircuit) != 1 {
		u.Error("the honest workers did not make every proof")
	}
	u.succeeds("verify proof.json")
}

// serveUntilWrongProof acts as a worker, and returns as soon as it has given a wrong proof.
func (u clusterUser) serveUntilWrongProof(capacity cluster.Capacity) {
	ctx, stopServing := context.WithCancel(u.Context())
	defer stopServing()
	set, err := keys.Open(u.home, keys.Local, keys.Options{})
	u.check(err)
	queue, err := cluster.Dial(ctx, u.temporal, u.Name(), silentLogger)
	u.check(err)
	defer queue.Close()

	faulty := &cluster.Worker{
		Games:    game.Games{arena.Game},
		Keys:     set,
		Prover:   wrongProver{afterProof: stopServing},
		Capacity: capacity,
		Metrics:  cluster.NewMetrics(),
	}
	u.check(queue.Serve(ctx, faulty))
}

// A wrongProver is a [cluster.Prover] whose proofs never verify.
type wrongProver struct {
	afterProof func()
}

func (p wrongProver) ProveLeaf(context.Context, keys.Circuit, game.Witness) (aggregator.Groth16, error) {
	const leafProofBytes = 244
	p.afterProof()
	return make([]byte, leafProofBytes), nil
}

func (p wrongProver) ProveStep(
	_ context.Context, _ aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	p.afterProof()
	return children[0].Proof, nil
}

func (p wrongProver) ProveMerge(_ context.Context, w *aggregator.MergeWitness) (aggregator.Groth16, error) {
	p.afterProof()
	return w.Children[0].Proof, nil
}

// A worker with an empty home, and no token, proves a server's job with keys from that server.
func testServersWorkerFetchesKeys(u clusterUser) {
	const token = "a token for this test"
	serve := u.clusterCommand("serve --listen 127.0.0.1:0")
	serve.Env = append(serve.Env, "TURNFOLD_PROVER_TOKEN="+token)
	serving := launch(u.TB, serve)
	url := serving.waitForOutput(`Serving at (\S+)`)

	remote := clusterUser{user: newUserWithoutKeys(u.TB), temporal: u.temporal}
	work := remote.clusterCommand("worker --keys-from " + url)
	work.Env = append(work.Env, "TURNFOLD_PROVER_TOKEN=")
	worker := launchWorker(u.TB, work)

	played, err := game.Simulation{Game: arena.Game, Actions: clusterActions}.Play(u.Context(), nil)
	u.check(err)
	api := newClient(u, url, token)
	posted, err := api.PostMatch(u.Context(), &played.Match)
	u.check(err)
	serving.waitUntil("the job's end", func() bool {
		job, err := api.Job(u.Context(), posted.Match)
		u.check(err)
		return job.State == client.Done || job.State == client.Failed
	})
	u.saveJobProof(api, posted.Match, "proof.json")

	if worker.proofsMade(leafCircuit) != clusterActions || worker.proofsMade(foldCircuit) != 1 {
		u.Error("the worker did not make every proof")
	}
	if remote.exists("store") {
		u.Error("the worker opened a store")
	}
	worker.waitForOutput("Fetching the proving key of " + foldCircuit)
	u.succeeds("verify proof.json")
}

// Four folds are queued, each of another class, and three workers start one after another.
// No fold is ever proved: a worker that takes one asks for its keys, and the test keeps it
// waiting there. Each new fold must go to the new worker, and the last to whichever is freed.
func testWorkerTakesOneFold(u clusterUser) {
	const folds = 4
	ctx, stop := context.WithCancel(u.Context())
	defer stop()
	queue, err := cluster.Dial(ctx, u.temporal, u.Name(), silentLogger)
	u.check(err)
	var background sync.WaitGroup
	defer func() {
		stop()
		background.Wait()
		queue.Close()
	}()

	classes := fold.CoarseClasses()[:folds]
	coordinator := queue.Coordinator(ctx, cluster.CoordinatorOptions{Patience: time.Minute, Notice: func(string) {}})
	for _, class := range classes {
		statement := aggregator.Statement{Fold: aggregator.KeyName{Circuit: aggregator.FoldCircuit(class).Name}}
		background.Go(func() {
			_, _ = coordinator.ProveStep(ctx, statement, nil) // It can only fail, or end with the test.
		})
	}

	takers := make(chan int, folds) // the number of each worker that takes a fold
	failures := make(chan error)    // what a waiting worker gets in place of its keys
	for number := range folds - 1 {
		waitForKeys := func(string, bool) error {
			takers <- number
			select {
			case err := <-failures:
				return err
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		worker := &cluster.Worker{
			Games:    game.Games{arena.Game},
			Capacity: cluster.Capacity{Leaves: 1, Folds: classes},
			Fetch:    waitForKeys,
			Metrics:  cluster.NewMetrics(),
		}
		background.Go(func() { _ = queue.Serve(ctx, worker) })
		if taker := <-takers; taker != number {
			u.Fatalf("worker %d took a second fold", taker)
		}
	}

	// A fold that fails in this way is not tried again, so its worker is free for the last one.
	failures <- keys.ErrUnsatisfied
	<-takers
}

func testWorkerKeepsToMemoryLimit(u clusterUser) {
	work := u.clusterCommand("worker")
	work.Env = append(work.Env, "GOMEMLIMIT=500MiB")
	worker := launchWorker(u.TB, work)
	worker.waitForOutput("no folds, for lack of memory")
	if limit := fetchMemoryLimit(u, worker.metricsURL); limit != 500*mebibyte {
		u.Errorf("the limit is %d bytes", limit)
	}
}

// The development server keeps nothing, so it comes back without the coordinator's tasks.
func TestClusterOutlastsARestartOfTemporal(t *testing.T) {
	skipIfShort(t, "it starts Temporal twice, and proves a match")
	t.Parallel()
	temporal := startTemporal(t, anyFreePort)
	u := newClusterUser(t, temporal)
	coordinator := u.startCoordinator("")
	coordinator.waitForOutput("No worker is serving")

	temporal.stop()
	startTemporal(t, temporal.address)

	u.startWorker("")
	coordinator.waitForSuccess()
	u.succeeds("verify proof.json")
}

// Nothing can listen at port 0, so this needs no Temporal server.
func TestClusterFlagsAreChecked(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.succeeds("simulate --actions 6 -o match.json")

	u.exits(statusBadInput, "worker", "needs --temporal")
	u.exits(statusBadInput, "worker --temporal localhost", "a host and a port")
	u.exits(statusBadInput, "worker --temporal 127.0.0.1:0 --threads 0", "1 or more")
	u.exits(statusMachine, "worker --temporal 127.0.0.1:0 --keyset none", "has no proving keys")
	u.exits(statusBadInput, "worker --temporal 127.0.0.1:0 --keys-from ftp", "--keys-from")

	u.exits(statusMachine, "prove match.json --temporal 127.0.0.1:0", "connect to Temporal at 127.0.0.1:0")
	u.exits(statusBadInput, "prove match.json --task-queue league", "need --temporal")
	u.exits(statusBadInput, "prove match.json --temporal 127.0.0.1:0 --worker-timeout 1s", "3s or more")
}
