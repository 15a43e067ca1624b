package aggregator

import (
	"iter"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// roleCount is the length of an array that has an element for each [keys.Role].
const roleCount = keys.RoleFold + 1

// roleNames are for people to read.
var roleNames = [roleCount]string{keys.RoleLeaf: "leaf", keys.RoleFold: "fold"}

// A step is one node in the tree of a proof. A leaf is proved from actions, and a step of
// any other role from the proofs of its children.
type step struct {
	circuit  keys.Circuit
	spans    []Span
	children []*step
	// match and firstAction say where the step starts, for a [Damage] to name it.
	match       game.Digest
	firstAction int

	excerpt excerpt    // of a leaf
	class   fold.Class // of a fold

	// proof is nil until it has been found or made.
	proof Groth16
}

// leafStep returns the step that proves an excerpt. An action that reads a secret brings
// its player's proof, which then is the step's.
func leafStep(circuit keys.Circuit, e excerpt) *step {
	return &step{
		circuit:     circuit,
		spans:       []Span{e.span()},
		match:       e.part.start().Match(),
		firstAction: e.offset() + 1,
		excerpt:     e,
		proof:       e.actions()[0].Proof,
	}
}

// actionStep is like [leafStep] for an action that has just been replayed, outside any plan.
func actionStep(circuit keys.Circuit, t *game.Transition) *step {
	return &step{
		circuit:     circuit,
		spans:       []Span{{From: t.Witness.From, To: t.Witness.To}},
		match:       t.After.Match(),
		firstAction: t.After.Actions(),
		proof:       t.Signed.Proof,
	}
}

// foldStep returns the step that verifies some leaves of one circuit.
func foldStep(class fold.Class, leaves []*step) *step {
	return &step{
		circuit:     FoldCircuit(class),
		spans:       joinSpans(leaves),
		children:    leaves,
		match:       leaves[0].match,
		firstAction: leaves[0].firstAction,
		class:       class,
	}
}

// joinSpans returns the spans of some steps, with those that follow on from one another as one.
func joinSpans(steps []*step) []Span {
	var joined []Span
	for _, s := range steps {
		for _, span := range s.spans {
			last := len(joined) - 1
			if last >= 0 && joined[last].To == span.From {
				joined[last].To = span.To
			} else {
				joined = append(joined, span)
			}
		}
	}
	return joined
}

func (s *step) role() keys.Role { return s.circuit.Role }
func (s *step) isLeaf() bool    { return s.role() == keys.RoleLeaf }

// statement returns what the step proves. It needs the name of each circuit's key, which
// is not known until that key has been made.
func (s *step) statement(keyOf func(keys.Circuit) KeyName) Statement {
	statement := Statement{Spans: s.spans}
	switch s.role() {
	case keys.RoleLeaf:
		statement.Leaf = keyOf(s.circuit)
	case keys.RoleFold:
		statement.Leaf = keyOf(s.children[0].circuit)
		statement.Fold = keyOf(s.circuit)
	}
	return statement
}

// allSteps yields every step of some trees, each after its children.
func allSteps(roots ...*step) iter.Seq[*step] {
	return func(yield func(*step) bool) { visitSteps(roots, yield) }
}

func visitSteps(steps []*step, visit func(*step) bool) (goOn bool) {
	for _, s := range steps {
		if !visitSteps(s.children, visit) || !visit(s) {
			return false
		}
	}
	return true
}

// circuitsOf returns each circuit that some trees use, once.
func circuitsOf(roots []*step) []keys.Circuit {
	var circuits []keys.Circuit
	for s := range allSteps(roots...) {
		if !containsCircuit(circuits, s.circuit.Name) {
			circuits = append(circuits, s.circuit)
		}
	}
	return circuits
}
