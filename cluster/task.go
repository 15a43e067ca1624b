package cluster

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// This file is what travels between a coordinator and its workers, as JSON.

// A task is what one worker takes at a time: some leaves of one circuit, or one other step.
type task struct {
	Goals []goal `json:"goals"`
	// Patience is how long its worker may be silent before it is taken for dead.
	Patience time.Duration `json:"patience"`
}

// A goal is all that a worker is told in order to make one proof.
type goal struct {
	Statement aggregator.Statement `json:"statement,omitzero"`
	// A leaf has Advice, as big-endian numbers, and a fold has Leaves.
	Advice [][]byte     `json:"advice,omitempty"`
	Leaves []foldedLeaf `json:"leaves,omitempty"`
	// A lift or a join has only Merge, since its statement can be far larger than a payload.
	Merge *aggregator.MergeWitness `json:"merge,omitempty"`
	// A proof of a season's own has only Whole.
	Whole *wholeWitness `json:"whole,omitempty"`

	// mergeStatement is what Merge proves. It stays with the coordinator.
	mergeStatement aggregator.Statement
}

// A foldedLeaf is a child of a fold. Its key is left out, since the fold's statement names that.
type foldedLeaf struct {
	aggregator.Span
	Proof aggregator.Groth16 `json:"proof"`
}

// An answer is what a worker says of a task. Neither field can be trusted.
type answer struct {
	Proofs []aggregator.Groth16 `json:"proofs"` // one for each goal
	Worker string               `json:"worker"`
}

func leafGoal(key aggregator.KeyName, w game.Witness) goal {
	span := aggregator.Span{From: w.From, To: w.To}
	g := goal{Statement: aggregator.Statement{Leaf: key, Spans: []aggregator.Span{span}}}
	for _, advice := range w.Advice {
		g.Advice = append(g.Advice, advice.Value.Big().Bytes())
	}
	return g
}

// witness undoes [leafGoal].
func (g goal) witness() (game.Witness, error) {
	if spans := len(g.Statement.Spans); spans != 1 {
		return game.Witness{}, fmt.Errorf("%w: a leaf has one span, not %d", keys.ErrUnsatisfied, spans)
	}
	span := g.Statement.Spans[0]
	w := game.Witness{From: span.From, To: span.To, Advice: make([]game.Advice, len(g.Advice))}
	for i, number := range g.Advice {
		(*fr.Element)(&w.Advice[i].Value).SetBytes(number)
	}
	return w, nil
}

// stepGoal returns the goal of a step that is proved from its children.
func stepGoal(own *keys.Verifier, s aggregator.Statement, children []aggregator.Child) (goal, error) {
	switch s.Role() {
	case keys.RoleLeaf:
		return goal{}, fmt.Errorf("%w: a leaf is proved from a witness, and has no children", keys.ErrUnsatisfied)
	case keys.RoleFold:
		return foldGoal(s, children)
	default:
		witness, err := s.MergeWitness(own, children)
		return goal{Merge: witness, mergeStatement: s}, err
	}
}

func foldGoal(s aggregator.Statement, children []aggregator.Child) (goal, error) {
	g := goal{Statement: s}
	for i, child := range children {
		spans := child.Statement.Spans
		if len(spans) != 1 {
			return goal{}, fmt.Errorf("%w: leaf %d has %d spans, not one", keys.ErrUnsatisfied, i+1, len(spans))
		}
		g.Leaves = append(g.Leaves, foldedLeaf{Span: spans[0], Proof: child.Proof})
	}
	return g, nil
}

// children undoes [foldGoal].
func (g goal) children() []aggregator.Child {
	var children []aggregator.Child
	for _, leaf := range g.Leaves {
		statement := aggregator.Statement{Leaf: g.Statement.Leaf, Spans: []aggregator.Span{leaf.Span}}
		children = append(children, aggregator.Child{Statement: statement, Proof: leaf.Proof})
	}
	return children
}

// keyNames lists the keys that the goal's worker needs. The last is the one that it proves with.
func (g goal) keyNames() []aggregator.KeyName {
	switch {
	case g.Merge != nil:
		return g.Merge.Keys()
	case g.Whole != nil:
		return []aggregator.KeyName{g.Whole.Key}
	}
	return g.Statement.Keys()
}

func (g goal) circuit() string {
	names := g.keyNames()
	return names[len(names)-1].Circuit
}

// check verifies a worker's proof against the coordinator's own statement.
func (g goal) check(own *keys.Verifier, proof aggregator.Groth16) error {
	switch {
	case g.Merge != nil:
		return g.mergeStatement.Check(own, proof)
	case g.Whole != nil:
		return g.Whole.check(own, proof)
	}
	return g.Statement.Check(own, proof)
}

// These are the same for every goal in the task, which must have one.
func (t task) circuit() string { return t.Goals[0].circuit() }
func (t task) isMerge() bool   { return t.Goals[0].Merge != nil }
func (t task) isSeason() bool  { return t.Goals[0].Whole != nil }
func (t task) isFold() bool    { return t.Goals[0].Statement.Role() == keys.RoleFold }

// id is the task's workflow ID. It depends on the statements and not on their evidence, since
// any proofs of them will do. It depends on the queue too, so that a task never joins one that
// is waiting where no worker looks.
func (t task) id(queue string) string {
	digest := sha256.New()
	for _, g := range t.Goals {
		switch {
		case g.Merge != nil:
			fmt.Fprintln(digest, g.mergeStatement.ID())
		case g.Whole != nil:
			fmt.Fprintln(digest, g.Whole.Key.Key, g.Whole.inputs())
		default:
			fmt.Fprintln(digest, g.Statement.Leaf.Key, g.Statement.Fold.Key, g.Statement.Spans)
		}
	}
	return fmt.Sprintf("%s/%s/%x", queue, t.circuit(), digest.Sum(nil))
}

// workflowQueue is where the task's workflow runs, in a cluster whose own queue is base.
func (t task) workflowQueue(base string) string {
	switch {
	case t.isMerge():
		return mergeQueue(base)
	case t.isSeason():
		return seasonQueue(base)
	}
	return base
}

// activityQueue is where the task's activity waits for a worker.
func (t task) activityQueue(workflowQueue string) string {
	if t.isFold() {
		return foldQueue(workflowQueue, t.circuit())
	}
	return workflowQueue
}

// mergeQueue holds lifts and joins, and only workers that can prove both poll it. It holds their
// workflows too, because a worker of an earlier release polls the base queue and would misread them.
func mergeQueue(base string) string { return base + "/merge" }

// foldQueue gives each coarse class of fold a queue of its own, so that a fold goes
// only to workers that have the memory for it.
//
// A fine class shares the queue of the next coarse one. Temporal hands a worker a task
// from each queue that it polls, so with more queues it would have more to hand back.
func foldQueue(base, circuit string) string { return base + "/" + coarseFold(circuit) }

// coarseFold returns the fold whose memory a worker needs in order to take the named one.
func coarseFold(circuit string) string {
	class, isFold := aggregator.FoldClass(circuit)
	if !isFold {
		return circuit
	}
	return aggregator.FoldCircuit(class.Coarse()).Name
}
