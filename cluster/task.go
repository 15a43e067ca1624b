package cluster

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

const (
	// maxAdvice is as many numbers as are sure to fit Temporal's 2 MB payload.
	maxAdvice = 40_000
	// taskConstraints is about a second of one core. A workflow costs Temporal a quarter
	// of what an action's proof costs a worker, so small leaves go several to a task.
	taskConstraints = 160_000
)

// A task is what one worker takes at a time: a fold, or some leaves of one circuit.
type task struct {
	Goals []goal `json:"goals"`
	// Patience is how long its worker may be silent before it is taken for dead.
	Patience time.Duration `json:"patience"`
}

// A goal is all that a worker is told in order to make one proof.
type goal struct {
	Statement aggregator.Statement `json:"statement"`
	// A leaf has Advice, as big-endian numbers, and a fold has Leaves.
	Advice [][]byte          `json:"advice,omitempty"`
	Leaves []aggregator.Leaf `json:"leaves,omitempty"`
}

// An answer is what a worker says of a task. Neither field can be trusted.
type answer struct {
	Proofs []aggregator.Groth16 `json:"proofs"` // one for each goal
	Worker string               `json:"worker"`
}

// groups cuts witnesses into runs of at most size, and yields where each starts.
//
// A run also ends at about one state in size, picked by its digest. Cuts by position
// alone would all shift if a restart found one more leaf stored, and no task would
// match one that is already under way.
func groups(witnesses []game.Witness, size int) iter.Seq2[int, []game.Witness] {
	return func(yield func(int, []game.Witness) bool) {
		first := 0
		for i, w := range witnesses {
			if end := i + 1; end-first == size || end == len(witnesses) || int(w.To.Bytes()[fr.Bytes-1])%size == 0 {
				if !yield(first, witnesses[first:end]) {
					return
				}
				first = end
			}
		}
	}
}

func leafGoal(key aggregator.KeyName, w game.Witness) goal {
	g := goal{Statement: aggregator.Statement{Leaf: key, Spans: []aggregator.Span{{From: w.From, To: w.To}}}}
	for _, advice := range w.Advice {
		g.Advice = append(g.Advice, advice.Value.Big().Bytes())
	}
	return g
}

// witness undoes leafGoal, for a goal of one span.
func (g goal) witness() game.Witness {
	span := g.Statement.Spans[0]
	w := game.Witness{From: span.From, To: span.To, Advice: make([]game.Advice, len(g.Advice))}
	for i, number := range g.Advice {
		(*fr.Element)(&w.Advice[i].Value).SetBytes(number)
	}
	return w
}

// key names the key that the goal's own proof is made with.
func (g goal) key() aggregator.KeyName {
	if g.Statement.IsFold() {
		return g.Statement.Fold
	}
	return g.Statement.Leaf
}

func (t task) circuit() string { return t.Goals[0].key().Circuit }

func (t task) isFold() bool { return len(t.Goals) > 0 && t.Goals[0].Statement.IsFold() }

// id is the task's workflow ID. It depends on the statements alone, since any proofs
// of those will do, and on the queue, lest a task wait on one that nobody serves.
func (t task) id(queue string) string {
	digest := sha256.New()
	for _, g := range t.Goals {
		fmt.Fprintln(digest, g.Statement.Leaf.Key, g.Statement.Fold.Key, g.Statement.Spans)
	}
	return fmt.Sprintf("%s/%s/%x", queue, t.circuit(), digest.Sum(nil))
}

// queue is where the task's activity waits for a worker.
func (t task) queue(base string) string {
	if t.isFold() {
		return foldQueue(base, t.circuit())
	}
	return base
}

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
