package cluster

import (
	"context"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

func TestAFailedAttemptIsRetried(t *testing.T) {
	w, prover := newWorker(func() (aggregator.Groth16, error) { return nil, errors.New("the disk is full") })
	env := newEnvironment(w)
	job := nimGoal()
	env.ExecuteWorkflow(workflowName, taskOf(job))
	var a answer
	if err := env.GetWorkflowResult(&a); err != nil {
		t.Fatal(err)
	}
	if err := job.Statement.Check(set.Verifier(), a.Proofs[0]); err != nil || prover.calls != 2 {
		t.Errorf("after %d attempts: %v", prover.calls, err)
	}
	page := httptest.NewRecorder()
	w.Metrics.ServeHTTP(page, httptest.NewRequest("GET", "/metrics", nil))
	for _, outcome := range []string{"failed", "proved"} {
		if want := `turnfold_worker_proofs_total{circuit="nim/1/action",outcome="` + outcome + `"} 1`; !strings.Contains(page.Body.String(), want) {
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
		"a false statement": {func(g *goal) { g.Statement.Spans[0].To = g.Statement.Spans[0].From }, keys.ErrUnsatisfied, "does not satisfy", 1},
		"a short witness":   {func(g *goal) { g.Advice = g.Advice[1:] }, keys.ErrUnsatisfied, "does not satisfy", 1},
		"no span":           {func(g *goal) { g.Statement.Spans = nil }, keys.ErrUnsatisfied, "one span", 1},
		"another key":       {func(g *goal) { g.Statement.Leaf.Key[0]++ }, keys.ErrMismatch, "the task needs key", maxAttempts},
		"a key not made":    {func(g *goal) { g.Statement.Leaf.Circuit = "nim/1/pack" }, keys.ErrMissing, "nim/1/pack", maxAttempts},
		"another game":      {func(g *goal) { g.Statement.Leaf.Circuit = "chess/1/action" }, nil, "no circuit", maxAttempts},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := newWorker()
			env := newEnvironment(w)
			job := nimGoal()
			attempts := 0
			env.SetOnActivityStartedListener(func(*activity.Info, context.Context, converter.EncodedValues) { attempts++ })
			c.spoil(&job)
			env.ExecuteWorkflow(workflowName, taskOf(job))
			err := causeOf(env.GetWorkflowError())
			if err == nil || c.fault != nil && !errors.Is(err, c.fault) || attempts != c.attempts {
				t.Fatalf("after %d attempts: %v", attempts, err)
			}
			if !strings.HasPrefix(err.Error(), "worker tester: ") || !strings.Contains(err.Error(), c.says) {
				t.Errorf("it says: %v", err)
			}
		})
	}
}

func TestAFoldThatIsHandedBackIsQueuedAfresh(t *testing.T) {
	w, _ := newWorker()
	w.folding.tryLock()
	env := newEnvironment(w)
	job := nimGoal()
	attempts := 0
	env.SetOnActivityStartedListener(func(*activity.Info, context.Context, converter.EncodedValues) { attempts++ })
	job.Statement.Fold.Circuit = "fold/17"
	env.ExecuteWorkflow(workflowName, taskOf(job))
	if err := env.GetWorkflowError(); !workflow.IsContinueAsNewError(err) || attempts != 1 {
		t.Errorf("after %d attempts: %v", attempts, err)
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
		job := nimGoal()
		queue := ""
		env.SetStartWorkflowOptions(client.StartWorkflowOptions{TaskQueue: "league"})
		env.SetOnActivityStartedListener(func(info *activity.Info, _ context.Context, _ converter.EncodedValues) {
			queue = info.TaskQueue
		})
		job.Statement.Fold.Circuit = circuit
		env.ExecuteWorkflow(workflowName, taskOf(job))
		if queue != want {
			t.Errorf("%s went to %q, not %q", circuit, queue, want)
		}
	}
}
