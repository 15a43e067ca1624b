package cluster

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/storage"
)

var (
	games     = game.Games{nim.Game, compass.Game}
	nimAction = keys.ActionCircuit(nim.Game)
	home      string
	set       *keys.Set
	local     *aggregator.Local
)

func TestMain(m *testing.M) {
	home = must(os.MkdirTemp("", "cluster"))
	defer func() { _ = os.RemoveAll(home) }()
	set = must(keys.Open(home, keys.Local, keys.Options{}))
	local = &aggregator.Local{Keys: set}
	must(set.Ensure(context.Background(), nimAction))
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// witnessesOf plays a match, and returns the witness of each action.
func witnessesOf(simulation game.Simulation) []game.Witness {
	var witnesses []game.Witness
	must(simulation.Play(context.Background(), func(t *game.Transition) error {
		witnesses = append(witnesses, t.Witness)
		return nil
	}))
	return witnesses
}

// nimWitnesses returns those of a match of two actions.
func nimWitnesses() []game.Witness { return witnessesOf(game.Simulation{Game: nim.Game, Actions: 2}) }

// nimGoal asks for the leaf of the first of [nimWitnesses].
func nimGoal() goal {
	key := must(set.Verifier().Key(nimAction.Name))
	return leafGoal(aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()}, nimWitnesses()[0])
}

func taskOf(goals ...goal) task { return task{Goals: goals, Patience: time.Minute} }

// A scriptedProver answers its first leaves by script, and the rest in earnest.
type scriptedProver struct {
	*aggregator.Local
	script []func() (aggregator.Groth16, error)
	calls  int
}

func (p *scriptedProver) ProveLeaf(ctx context.Context, c keys.Circuit, w game.Witness) (aggregator.Groth16, error) {
	p.calls++
	if p.calls <= len(p.script) {
		return p.script[p.calls-1]()
	}
	return p.Local.ProveLeaf(ctx, c, w)
}

func newWorker(script ...func() (aggregator.Groth16, error)) (*Worker, *scriptedProver) {
	prover := &scriptedProver{Local: local, script: script}
	return &Worker{Games: games, Keys: set, Prover: prover, Metrics: NewMetrics()}, prover
}

// newEnvironment returns the SDK's stand-in for a server, with one worker.
func newEnvironment(w *Worker) *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment().SetTestTimeout(5 * time.Minute)
	env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute}) // The race detector is slow.
	env.RegisterWorkflowWithOptions(proofWorkflow, workflow.RegisterOptions{Name: workflowName})
	w.register(env, "tester")
	return env
}

// A fakeClient runs each workflow in a test environment, and keeps the latest run of
// each ID, as a server does.
type fakeClient struct {
	client.Client
	worker *Worker
	// onStart, if set, sees each call before it waits for the one worker.
	onStart func(client.StartWorkflowOptions)

	mu      sync.Mutex
	runs    map[string]fakeRun
	tasks   []task
	outages []error // for the next calls to fail with
}

type fakeRun struct {
	client.WorkflowRun
	env *testsuite.TestWorkflowEnvironment
}

func (r fakeRun) Get(_ context.Context, result any) error { return r.env.GetWorkflowResult(result) }

func (c *fakeClient) ExecuteWorkflow(
	_ context.Context, options client.StartWorkflowOptions, name any, args ...any,
) (client.WorkflowRun, error) {
	if c.onStart != nil {
		c.onStart(options)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.outages) > 0 {
		outage := c.outages[0]
		c.outages = c.outages[1:]
		return nil, outage
	}
	run, isKnown := c.runs[options.ID]
	hasSucceeded := isKnown && run.env.GetWorkflowError() == nil
	if hasSucceeded && options.WorkflowIDReusePolicy != enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE {
		return run, nil
	}
	run = fakeRun{env: newEnvironment(c.worker)}
	run.env.SetStartWorkflowOptions(client.StartWorkflowOptions{TaskQueue: options.TaskQueue})
	run.env.ExecuteWorkflow(name, args...)
	c.runs[options.ID] = run
	c.tasks = append(c.tasks, args[0].(task))
	return run, nil
}

func newClient(w *Worker) *fakeClient { return &fakeClient{worker: w, runs: map[string]fakeRun{}} }

// coordinator returns one that gives notice only of wrong proofs.
func (c *fakeClient) coordinator(notice func(string)) *Coordinator {
	unwatched, stop := context.WithCancel(context.Background())
	stop()
	cluster := &Cluster{client: c, queue: DefaultQueue}
	opts := CoordinatorOptions{Keys: set.Verifier(), Patience: time.Minute, Notice: notice}
	return cluster.Coordinator(unwatched, opts)
}

// proveAction proves and verifies one action, as a new process with an empty store.
func proveAction(t *testing.T, c *Coordinator, m *game.Match, action int) {
	t.Helper()
	store := must(storage.Open("", storage.Options{FS: vfs.NewMem()}))
	defer func() { _ = store.Close() }()
	plan := must(aggregator.NewPlan(games, set.Verifier(), m, aggregator.Selection{Action: action}))
	result, err := aggregator.Pipeline{Keys: set, Store: store, Executor: c}.Prove(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	verifier := aggregator.Verifier{Games: games, Keys: set.Verifier()}
	if err := verifier.VerifyLevel(result.Proof, game.LevelAction); err != nil {
		t.Fatal(err)
	}
}
