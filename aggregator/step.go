package aggregator

import (
	"iter"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// roleCount is the length of an array that has an element for each [keys.Role].
const roleCount = keys.RoleJoin + 1

// A step is one node in the tree of a proof. A leaf is proved from actions, and a step of
// any other role from the proofs of its children.
type step struct {
	circuit  keys.Circuit
	children []*step
	// match and firstAction say where the step starts, for a [Damage] to name it.
	match       game.Digest
	firstAction int

	spans   []Span     // of a leaf or a fold
	excerpt excerpt    // of a leaf
	class   fold.Class // of a fold

	// isCarried holds for a proof from a file. It comes with its statement, and needs no proving key.
	isCarried bool
	// isLevel holds for a phase or a turn of a [Tree], which needs its proof even if the store has a step above it.
	isLevel bool
	// statement names keys, so it is not known until those have been made.
	statement Statement
	// proof is nil until it has been found or made.
	proof Groth16
	// wasSought holds once the store has been asked for the proof.
	wasSought bool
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
		spans:       fuseSpans(leaves),
		children:    leaves,
		match:       leaves[0].match,
		firstAction: leaves[0].firstAction,
		class:       class,
	}
}

// stepAbove returns a lift or a join of some children.
func stepAbove(circuit keys.Circuit, children ...*step) *step {
	return &step{circuit: circuit, children: children, match: children[0].match, firstAction: children[0].firstAction}
}

// carriedSteps returns a finished step for each Groth16 proof in a file.
func carriedSteps(p *Proof) []*step {
	var steps []*step
	for i, statement := range p.Statements {
		s := carriedStep(Child{Statement: statement, Proof: p.Proofs[i]})
		s.match = p.Claim.Matches[0].Match
		s.firstAction = p.Claim.Matches[0].FirstAction
		steps = append(steps, s)
	}
	return steps
}

func carriedStep(c Child) *step {
	return &step{
		circuit:   keys.Circuit{Name: c.Statement.Key().Circuit, Role: c.Statement.Role()},
		spans:     c.Statement.Spans,
		isCarried: true,
		statement: c.Statement,
		proof:     c.Proof,
	}
}

// fuseSpans returns the spans of some steps, with those that follow on from one another as one.
func fuseSpans(steps []*step) []Span {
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

// describe sets what the step proves, once its children have their statements.
func (s *step) describe(key KeyName) {
	switch s.role() {
	case keys.RoleLeaf:
		s.statement = Statement{Leaf: key, Spans: s.spans}
	case keys.RoleFold:
		s.statement = Statement{Leaf: s.children[0].statement.Leaf, Fold: key, Spans: s.spans}
	case keys.RoleLift:
		s.statement = s.children[0].statement
		s.statement.Lift = key
	case keys.RoleJoin:
		merged := make([]Statement, len(s.children))
		for i, lift := range s.children {
			merged[i] = lift.statement.lifted()
		}
		s.statement = Statement{Join: newJoin(key, s.children[0].statement.Lift, merged)}
	}
}

// allSteps yields every step of some trees that is not carried, each after its children.
func allSteps(roots ...*step) iter.Seq[*step] {
	return func(yield func(*step) bool) { visitSteps(roots, yield) }
}

func visitSteps(steps []*step, visit func(*step) bool) (goOn bool) {
	for _, s := range steps {
		if s.isCarried {
			continue
		}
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
