package aggregator

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

var (
	someFoldKeys = []KeyName{{"fold/17", keys.Digest{1}}, {"fold/16", keys.Digest{2}}, {"fold/18", keys.Digest{3}}}
	someLeafKeys = []KeyName{{"a/1/action", keys.Digest{4}}, {"a/1/pack", keys.Digest{5}}}
)

func spanBetween(from, to int) Span {
	return Span{From: game.Digest{uint64(from)}, To: game.Digest{uint64(to)}}
}

func carriedFold(s Statement) *step {
	return &step{circuit: keys.Circuit{Name: s.Fold.Circuit, Role: keys.RoleFold}, isCarried: true, statement: s}
}

// mergeFolds lays out and describes the merging of some folds.
func mergeFolds(t *testing.T, folds []*step) *step {
	t.Helper()
	root, err := Pipeline{}.merge(folds)
	if err != nil {
		t.Fatal(err)
	}
	for s := range allSteps(root) {
		s.describe(KeyName{Circuit: s.circuit.Name})
	}
	return root
}

// foldsUnder returns the folds of a tree from left to right, and the most joins that are above one.
func foldsUnder(t *testing.T, s *step) (folds []*step, depth int) {
	if s.role() == keys.RoleFold {
		return []*step{s}, 0
	}
	if s.role() != keys.RoleJoin || len(s.children) < 2 || len(s.children) > fold.JoinSlots {
		t.Fatalf("a %s has %d children", s.role(), len(s.children))
	}
	for _, lift := range s.children {
		if lift.role() != keys.RoleLift || len(lift.children) != 1 {
			t.Fatalf("a join has a %s with %d children", lift.role(), len(lift.children))
		}
		below, depthBelow := foldsUnder(t, lift.children[0])
		folds = append(folds, below...)
		depth = max(depth, depthBelow+1)
	}
	return folds, depth
}

func TestMergingTakesTheFewestJoinsAndKeepsTheOrder(t *testing.T) {
	var folds []*step
	for count := 1; count <= 70; count++ {
		s := Statement{Leaf: someLeafKeys[0], Fold: someFoldKeys[0], Spans: []Span{spanBetween(count, count+1)}}
		folds = append(folds, carriedFold(s))
		root := mergeFolds(t, slices.Clone(folds))

		joins := 0
		for s := range allSteps(root) {
			if s.role() == keys.RoleJoin {
				joins++
			}
		}
		// A full join leaves seven fewer proofs.
		fewestJoins := (count - 1 + fold.JoinSlots - 2) / (fold.JoinSlots - 1)
		leastDepth := 0
		for holds := 1; holds < count; holds *= fold.JoinSlots {
			leastDepth++
		}
		inOrder, depth := foldsUnder(t, root)
		if joins != fewestJoins || depth != leastDepth || !slices.Equal(inOrder, folds) {
			t.Errorf("%d folds take %d joins, %d deep, or are out of order", count, joins, depth)
		}
		whole := []Run{{Leaf: s.Leaf, Spans: []Span{spanBetween(1, count+1)}}}
		if runs := root.statement.Runs(); !reflect.DeepEqual(runs, whole) {
			t.Errorf("%d folds that follow on come to %v", count, runs)
		}
	}
}

// randomFolds mostly follow on from one another under one key, as in a match.
func randomFolds(random *rand.Rand, count int) []*step {
	seldom := func() int { return random.IntN(6) / 5 }
	var folds []*step
	at := 0
	for range count {
		s := Statement{Leaf: someLeafKeys[seldom()], Fold: someFoldKeys[random.IntN(len(someFoldKeys))]}
		for range 1 + seldom() {
			at += seldom()
			s.Spans = append(s.Spans, spanBetween(at, at+1))
			at++
		}
		folds = append(folds, carriedFold(s))
	}
	return folds
}

// A modelTree is what a step proves, as docs/lift.md gives it: either a run, or two or more parts.
type modelTree struct {
	run   Run
	parts []modelTree
}

func modelOf(s *step) modelTree {
	if s.isCarried {
		return modelTree{run: Run{Leaf: s.statement.Leaf, Spans: s.statement.Spans}}
	}
	var parts []modelTree
	for _, child := range s.children {
		next := modelOf(child)
		if len(parts) > 0 && parts[len(parts)-1].meets(next) {
			last := &parts[len(parts)-1].run
			last.Spans = []Span{{From: last.Spans[0].From, To: next.run.Spans[0].To}}
			continue
		}
		parts = append(parts, next)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return modelTree{parts: parts}
}

func (m modelTree) meets(next modelTree) bool {
	areSingle := len(m.run.Spans) == 1 && len(next.run.Spans) == 1
	return areSingle && m.run.Leaf == next.run.Leaf && m.run.Spans[0].To == next.run.Spans[0].From
}

func (m modelTree) nodes() []Node {
	var nodes []Node
	for _, part := range m.parts {
		nodes = append(nodes, part.nodes()...)
	}
	return append(nodes, Node{Leaf: m.run.Leaf, Spans: m.run.Spans, Parts: len(m.parts)})
}

func TestJoinsFuseAsTheModelDoes(t *testing.T) {
	for seed := range uint64(300) {
		newFolds := func() []*step { return randomFolds(rand.New(rand.NewPCG(seed, 0)), 2+int(seed%69)) }
		folds := newFolds()
		root := mergeFolds(t, folds)
		join := root.statement.Join
		if want := modelOf(root).nodes(); !reflect.DeepEqual(join.Tree, want) {
			t.Fatalf("seed %d: got the tree %v, want %v", seed, join.Tree, want)
		}
		if !reflect.DeepEqual(folds, newFolds()) {
			t.Fatalf("seed %d: merging has changed the proofs that it was given", seed)
		}

		var used []KeyName
		for _, key := range []KeyName{someFoldKeys[1], someFoldKeys[0], someFoldKeys[2]} {
			if slices.ContainsFunc(folds, func(s *step) bool { return s.statement.Fold == key }) {
				used = append(used, key)
			}
		}
		if !slices.Equal(join.Folds, used) {
			t.Fatalf("seed %d: it names the folds %v, and uses %v", seed, join.Folds, used)
		}
	}
}
