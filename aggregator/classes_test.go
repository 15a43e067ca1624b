package aggregator_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// foldsOf returns the classes of fold in which a pipeline would prove a plan.
func foldsOf(p aggregator.Pipeline, plan *aggregator.Plan) []fold.Class {
	var classes []fold.Class
	for _, needed := range must(p.Estimate(plan)).Keys {
		if class, isFold := aggregator.FoldClass(needed.Circuit); isFold {
			classes = append(classes, slices.Repeat([]fold.Class{class}, needed.Proofs)...)
		}
	}
	return classes
}

func wantFolds(t *testing.T, p aggregator.Pipeline, actions int, want ...fold.Class) {
	t.Helper()
	if got := foldsOf(p, planOfLength(actions)); !slices.Equal(got, want) {
		t.Errorf("%d actions take the folds %v, not %v", actions, got, want)
	}
}

func TestLayoutAtEveryClassBoundary(t *testing.T) {
	skipIfShort(t)
	must(set.Ensure(t.Context(), keys.ActionCircuit(nim.Game))) // An estimate would compile it each time.
	p := aggregator.Pipeline{Keys: set, Packing: aggregator.PackNever}
	classes := fold.Classes()
	for i, class := range classes {
		wantFolds(t, p, class.Slots(), class)
		if i+1 < len(classes) {
			wantFolds(t, p, class.Slots()+1, classes[i+1])
		} else {
			wantFolds(t, p, class.Slots()+1, class, classes[0])
		}
	}
}

func TestMemoryLimitCountsAFineClassAtItsOwnSize(t *testing.T) {
	p := within(17.3)
	wantFolds(t, p, 31, 17.3, 15.5)

	// Workers with that much memory take nothing past the last coarse class that fits.
	p.ForWorkers = true
	wantFolds(t, p, 31, 17, 16)
	p.MaxMemory = within(16.5).MaxMemory
	if _, err := p.Estimate(planOfLength(7)); !errors.Is(err, aggregator.ErrMemory) {
		t.Errorf("for workers that can take no fold: got %v", err)
	}
}

// version1Set returns an empty set that the first release started. It has the options
// of a server's, which makes keys under any name.
func version1Set(t *testing.T) *keys.Set {
	const manifest = `{"format": "turnfold-key-set", "version": 1, "imported": false, "keys": []}`
	home := t.TempDir()
	sets := filepath.Join(home, "keys", "sets")
	check(os.MkdirAll(sets, 0o700))
	check(os.WriteFile(filepath.Join(sets, "league.json"), []byte(manifest), 0o600))
	return must(keys.Open(home, "league", keys.Options{Make: true}))
}

func TestVersion1SetUsesFineFoldsOnlyOnceItIsGivenThem(t *testing.T) {
	skipIfShort(t)
	old := version1Set(t)
	must(old.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))
	p := aggregator.Pipeline{Keys: old, Packing: aggregator.PackNever}
	wantFolds(t, p, 6, 17)
	wantFolds(t, p, 24, 18)
	wantFolds(t, p, 103, 20)

	must(old.Ensure(t.Context(), aggregator.FoldCircuit(15.5)))
	wantFolds(t, p, 6, 15.5)
	wantFolds(t, p, 7, 17)
}

// foldInClass proves a whole match in a class that the pipeline might not choose.
func foldInClass(t *testing.T, m *game.Match, class fold.Class) (aggregator.Statement, aggregator.Groth16) {
	var leaves []aggregator.Child
	for i := range m.Actions {
		proof := proofOf(m, aggregator.Selection{Action: i + 1})
		leaves = append(leaves, aggregator.Child{Statement: proof.Statements[0], Proof: proof.Proofs[0]})
	}
	statement := aggregator.Statement{
		Leaf:  leaves[0].Statement.Leaf,
		Fold:  nameOf(must(set.Ensure(t.Context(), aggregator.FoldCircuit(class)))),
		Spans: []aggregator.Span{spanOf(planOf(m, wholeGame).Claim.Matches[0])},
	}
	return statement, must(shared.Executor.ProveStep(t.Context(), statement, leaves))
}

func TestFoldStoredInAnotherClassIsReused(t *testing.T) {
	skipIfShort(t)
	// The shared store gets a fold of six actions in class 16, where a plan would take 15.5.
	match := nimMatch(6, 6)
	plan := planOf(match, wholeGame)
	statement, stored := foldInClass(t, match, 16)
	check(shared.Store.PutGroth16(statement, stored))

	reused := must(shared.Prove(t.Context(), plan))
	folds := reused.Counts[keys.RoleFold]
	if folds.Reused != 1 || !bytes.Equal(reused.Proof.Proofs[0], stored) {
		t.Errorf("it folded again: %+v", folds)
	}
	if err := verifier.Verify(reread(reused.Proof)); err != nil {
		t.Error(err)
	}

	// Once that is damaged, the plan's own class is the quicker to prove.
	leaf := proofOf(match, aggregator.Selection{Action: 1})
	check(shared.Store.PutGroth16(statement, leaf.Proofs[0]))
	redone := must(shared.Prove(t.Context(), plan))
	folds = redone.Counts[keys.RoleFold]
	circuit := redone.Proof.Statements[0].Fold.Circuit
	if folds.Reused != 0 || circuit != "fold/15.5" {
		t.Errorf("it gave a proof in %s, with %+v", circuit, folds)
	}
}
