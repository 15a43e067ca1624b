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

func (e *dryExecutor) ProveLeaves(_ context.Context, _ keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error) error {
	e.note("leaves")
	for i := range witnesses {
		if err := done(i, aggregator.Groth16("leaf")); err != nil {
			return err
		}
	}
	return nil
}

func (e *dryExecutor) ProveStep(_ context.Context, s aggregator.Statement, _ []aggregator.Child) (aggregator.Groth16, error) {
	e.note("fold")
	return aggregator.Groth16(s.Spans[0].To.String()), nil
}

// A dryPool finishes no fold until all have begun.
type dryPool struct {
	dryExecutor
	unbegun sync.WaitGroup
}

func (*dryPool) Lookahead() int { return 1 }

func (p *dryPool) ProveStep(ctx context.Context, s aggregator.Statement, leaves []aggregator.Child) (aggregator.Groth16, error) {
	p.unbegun.Done()
	p.unbegun.Wait()
	return p.dryExecutor.ProveStep(ctx, s, leaves)
}

func TestOnlyAPoolOverlapsBatches(t *testing.T) {
	class := fold.Classes()[0]
	plan := planOf(nimMatch(4, 2*class.Slots()+1), aggregator.Selection{})
	prove := func(executor aggregator.Executor) *aggregator.Proof {
		p := within(class)
		p.Store = newStore()
		p.Executor = executor
		return must(p.Prove(t.Context(), plan)).Proof
	}
	var single dryExecutor
	var pool dryPool
	pool.unbegun.Add(3)
	inTurn := prove(&single)
	overlapped := prove(&pool)

	if want := slices.Repeat([]string{"leaves", "fold"}, 3); !slices.Equal(single.calls, want) {
		t.Errorf("one machine was asked for %v", single.calls)
	}
	if want := []string{"leaves", "leaves", "leaves", "fold", "fold", "fold"}; !slices.Equal(pool.calls, want) {
		t.Errorf("a pool was asked for %v", pool.calls)
	}
	if !slices.Equal(must(inTurn.Marshal()), must(overlapped.Marshal())) {
		t.Error("the two runs give different files")
	}
}

func (*dryExecutor) Lookahead() int                        { return 0 }
func (*dryExecutor) Preload(context.Context, keys.Circuit) {}
