package cluster

import (
	"context"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

// watchAttempts returns a list that gains the task queue of each attempt at the activity.
func watchAttempts(env *testsuite.TestWorkflowEnvironment) *[]string {
	queues := new([]string)
	env.SetOnActivityStartedListener(func(info *activity.Info, _ context.Context, _ converter.EncodedValues) {
		*queues = append(*queues, info.TaskQueue)
	})
	return queues
}

func TestAFailedAttemptIsRetried(t *testing.T) {
	w, prover := newWorker(func() (aggregator.Groth16, error) { return nil, errors.New("the disk is full") })
	env := newEnvironment(w)
	wanted := nimGoal()
	env.ExecuteWorkflow(workflowName, taskOf(wanted))
	var a answer
	if err := env.GetWorkflowResult(&a); err != nil {
		t.Fatal(err)
	}
	if err := wanted.Statement.Check(set.Verifier(), a.Proofs[0]); err != nil || prover.calls != 2 {
		t.Errorf("after %d attempts: %v", prover.calls, err)
	}
	page := httptest.NewRecorder()
	w.Metrics.ServeHTTP(page, httptest.NewRequest("GET", "/metrics", nil))
	for _, outcome := range []string{"failed", "proved"} {
		want := `turnfold_worker_proofs_total{circuit="nim/1/action",outcome="` + outcome + `"} 1`
		if !strings.Contains(page.Body.String(), want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
}

func TestOnlyWhatAnotherWorkerCouldDoIsRetried(t *testing.T) {
	for name, c := range map[string]struct {
		spoil    func(*goal)
		fault    error
		says     string
		attempts int
	}{
		"a false statement": {
			spoil: func(g *goal) { g.Statement.Spans[0].To = g.Statement.Spans[0].From },
			fault: keys.ErrUnsatisfied, says: "does not satisfy", attempts: 1,
		},
		"a short witness": {
			spoil: func(g *goal) { g.Advice = g.Advice[1:] },
			fault: keys.ErrUnsatisfied, says: "does not satisfy", attempts: 1,
		},
		"no span": {
			spoil: func(g *goal) { g.Statement.Spans = nil },
			fault: keys.ErrUnsatisfied, says: "one span", attempts: 1,
		},
		"another key": {
			spoil: func(g *goal) { g.Statement.Leaf.Key[0]++ },
			fault: keys.ErrMismatch, says: "the task needs key", attempts: maxAttempts,
		},
		"a key not made": {
			spoil: func(g *goal) { g.Statement.Leaf.Circuit = "nim/1/pack" },
			fault: keys.ErrMissing, says: "nim/1/pack", attempts: maxAttempts,
		},
		"another game": {
			spoil: func(g *goal) { g.Statement.Leaf.Circuit = "chess/1/action" },
			says:  "no circuit", attempts: maxAttempts,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := newWorker()
			env := newEnvironment(w)
			attempts := watchAttempts(env)
			spoiled := nimGoal()
			c.spoil(&spoiled)
			env.ExecuteWorkflow(workflowName, taskOf(spoiled))
			err := causeOf(env.GetWorkflowError())
			if err == nil || len(*attempts) != c.attempts {
				t.Fatalf("after %d attempts: %v", len(*attempts), err)
			}
			if c.fault != nil && !errors.Is(err, c.fault) {
				t.Errorf("got %v, want %v", err, c.fault)
			}
			if !strings.HasPrefix(err.Error(), "worker tester: ") || !strings.Contains(err.Error(), c.says) {
				t.Errorf("it says: %v", err)
			}
		})
	}
}

// foldTask names a fold, and has nothing to prove it from.
func foldTask(circuit string) task {
	g := nimGoal()
	g.Statement.Fold.Circuit = circuit
	return taskOf(g)
}

func TestAFoldThatIsHandedBackIsQueuedAfresh(t *testing.T) {
	w, _ := newWorker()
	w.largeStep.tryLock()
	env := newEnvironment(w)
	attempts := watchAttempts(env)
	env.ExecuteWorkflow(workflowName, foldTask("fold/17"))
	if err := env.GetWorkflowError(); !workflow.IsContinueAsNewError(err) || len(*attempts) != 1 {
		t.Errorf("after %d attempts: %v", len(*attempts), err)
	}
}

func TestEachCoarseClassOfFoldHasItsOwnQueue(t *testing.T) {
	for circuit, want := range map[string]string{
		"fold/15.5": "league/fold/17",
		"fold/18.3": "league/fold/19",
		"fold/19":   "league/fold/19",
		"fold/19.3": "league/fold/20",
	} {
		w, _ := newWorker()
		env := newEnvironment(w)
		env.SetStartWorkflowOptions(client.StartWorkflowOptions{TaskQueue: "league"})
		queues := watchAttempts(env)
		env.ExecuteWorkflow(workflowName, foldTask(circuit))
		if !slices.Equal(slices.Compact(*queues), []string{want}) {
			t.Errorf("%s went to %q, not %q", circuit, *queues, want)
		}
	}
}
