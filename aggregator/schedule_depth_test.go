package aggregator

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// A shapeExecutor's proofs draw their trees: a dot for a leaf, and brackets around children.
type shapeExecutor struct{ lookahead int }

func (e shapeExecutor) Lookahead() int                      { return e.lookahead }
func (shapeExecutor) Preload(context.Context, keys.Circuit) {}

func (shapeExecutor) ProveLeaves(
	_ context.Context, _ keys.Circuit, witnesses []game.Witness, done func(int, Groth16) error,
) error {
	for i := range witnesses {
		if err := done(i, Groth16(".")); err != nil {
			return err
		}
	}
	return nil
}

func (shapeExecutor) ProveStep(_ context.Context, _ Statement, children []Child) (Groth16, error) {
	var shape strings.Builder
	for _, child := range children {
		shape.Write(child.Proof)
	}
	return Groth16("(" + shape.String() + ")"), nil
}

// A countingStore counts the proofs that it is given, and keeps none.
type countingStore struct {
	mu     sync.Mutex
	stored int
}

func (*countingStore) Groth16(Statement) (Groth16, error) { return nil, nil }

func (s *countingStore) PutGroth16(Statement, Groth16) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored++
	return nil
}

// The scheduler does not look at what a step proves, so the upper steps here only borrow a fold's role.
func TestSchedulerProvesChildrenFirstAtAnyDepth(t *testing.T) {
	played, err := game.Simulation{Game: nim.Game, Actions: 6}.Play(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := NewPlan(game.Games{nim.Game}, nil, &played.Match, Selection{})
	if err != nil {
		t.Fatal(err)
	}
	over := func(children ...*step) *step { return foldStep(fold.Classes()[0], children) }
	for _, lookahead := range []int{0, 1, 100} {
		store := new(countingStore)
		p := Pipeline{Store: store, Executor: shapeExecutor{lookahead}, Packing: PackNever}
		leaves, err := p.leavesOf(plan)
		if err != nil {
			t.Fatal(err)
		}
		root := over(over(over(leaves[:2]...), over(leaves[2:5]...)), over(leaves[5]))
		roots := []*step{root}

		r := &run{Pipeline: p, verifyingKeys: map[string]*keys.VerifyingKey{}}
		r.tracker = &tracker{workOf: r.workOf}
		for _, circuit := range circuitsOf(roots) {
			r.verifyingKeys[circuit.Name] = new(keys.VerifyingKey)
		}
		if err := r.proveTrees(t.Context(), roots); err != nil {
			t.Fatal(err)
		}
		if string(root.proof) != "(((..)(...))(.))" || store.stored != 11 {
			t.Errorf("with a lookahead of %d it proved %s, and stored %d", lookahead, string(root.proof), store.stored)
		}
	}
}
