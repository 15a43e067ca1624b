package aggregator_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A dryExecutor proves nothing, and lists what it is asked for.
type dryExecutor struct {
	mu    sync.Mutex
	calls []string
}

func (e *dryExecutor) note(call string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.calls = append(e.calls, call)
}

func (*dryExecutor) Lookahead() int                        { return 0 }
func (*dryExecutor) Preload(context.Context, keys.Circuit) {}

func (e *dryExecutor) ProveLeaves(
	_ context.Context, _ keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	e.note("leaves")
	for i := range witnesses {
		if err := done(i, aggregator.Groth16("leaf")); err != nil {
			return err
		}
	}
	return nil
}

func (e *dryExecutor) ProveStep(
	_ context.Context, s aggregator.Statement, _ []aggregator.Child,
) (aggregator.Groth16, error) {
	e.note("fold")
	return aggregator.Groth16(s.Spans[0].To.String()), nil
}

// A dryCluster stands for many machines. It finishes no fold until all have begun.
type dryCluster struct {
	dryExecutor
	foldsToBegin sync.WaitGroup
}

func (*dryCluster) Lookahead() int { return 1 }

func (c *dryCluster) ProveStep(
	ctx context.Context, s aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	c.foldsToBegin.Done()
	c.foldsToBegin.Wait()
	return c.dryExecutor.ProveStep(ctx, s, children)
}

func TestOnlyAnExecutorWithLookaheadOverlapsFolds(t *testing.T) {
	const folds = 3
	class := fold.Classes()[0]
	plan := planOf(nimMatch(4, (folds-1)*class.Slots()+1), wholeGame)
	prove := func(executor aggregator.Executor) *aggregator.Proof {
		p := within(class)
		p.Store = newStore()
		p.Executor = executor
		return must(p.Prove(t.Context(), plan)).Proof
	}
	var single dryExecutor
	var cluster dryCluster
	cluster.foldsToBegin.Add(folds)
	inTurn := prove(&single)
	overlapped := prove(&cluster)

	if !slices.Equal(single.calls, slices.Repeat([]string{"leaves", "fold"}, folds)) {
		t.Errorf("one machine was asked for %v", single.calls)
	}
	if !slices.Equal(cluster.calls, []string{"leaves", "leaves", "leaves", "fold", "fold", "fold"}) {
		t.Errorf("a cluster was asked for %v", cluster.calls)
	}
	if !slices.Equal(must(inTurn.Marshal()), must(overlapped.Marshal())) {
		t.Error("the two runs give different files")
	}
}
