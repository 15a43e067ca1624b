package aggregator

import (
	"context"
	"slices"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// This file hands finished proofs to the season circuit. Only package rollup needs it.

// Sources returns each run of a statement that has been verified, in order. The season circuit also needs
// the lift that holds them, from [Pipeline.Lift].
func (s Statement) Sources(own *keys.Verifier) ([]*fold.Source, error) {
	leafKeys := leafKeyDigests{own: own}
	// These have an element for each tree so far: its content, and the runs in it.
	var contents []fold.Content
	var runs [][]*fold.Source
	for _, node := range s.tree() {
		if node.Parts == 0 {
			leafKey, err := leafKeys.of(node.Leaf)
			if err != nil {
				return nil, err
			}
			source := &fold.Source{LeafKey: leafKey, Spans: elementsOf(node.Spans)}
			contents = append(contents, fold.RunContent(leafKey, source.Spans))
			runs = append(runs, []*fold.Source{source})
			continue
		}
		first := len(contents) - node.Parts
		parts := slices.Clone(contents[first:])
		below := slices.Concat(runs[first:]...)
		for _, source := range below {
			source.Path = append(source.Path, parts)
		}
		contents = append(contents[:first], fold.PartsContent(parts))
		runs = append(runs[:first], below)
	}
	return runs[0], nil
}

// Lift returns the lift of each of some verified proofs. One that is a bare leaf is folded first.
func (p Pipeline) Lift(ctx context.Context, proofs []Child) ([]Child, error) {
	roots := make([]*step, len(proofs))
	for i, proof := range proofs {
		folded, err := p.foldBareLeaves([]*step{carriedStep(proof)})
		if err != nil {
			return nil, err
		}
		roots[i] = stepAbove(LiftCircuit(), folded[0])
	}
	r, err := p.newRun(ctx, roots)
	if err != nil {
		return nil, err
	}
	if err := r.proveTrees(ctx, roots); err != nil {
		return nil, err
	}
	lifts := make([]Child, len(roots))
	for i, root := range roots {
		lifts[i] = Child{Statement: root.statement, Proof: root.proof}
	}
	return lifts, nil
}

// Lifted decodes a lift for the circuit that verifies it.
func (c Child) Lifted(own *keys.Verifier) (fold.Lifted, error) {
	child, err := joinedChild(own, c)
	if err != nil {
		return fold.Lifted{}, err
	}
	above := MergeWitness{Lift: c.Statement.Lift}
	if join := c.Statement.Join; join != nil {
		above.Key = join.Key
	}
	return above.joinSlotOf(own, child)
}

// OwnJoinKeys returns the verifier's own keys for a join, a lift and some folds, if the names are theirs.
func OwnJoinKeys(own *keys.Verifier, join, lift KeyName, folds []KeyName) (fold.JoinKeys, error) {
	named := Join{Key: join, Lift: lift, Folds: folds}
	return named.ownKeys(own)
}

// Carried returns the finished proofs that go into the plan's proof as they are.
func (p *Plan) Carried() []*Proof { return p.carried }
