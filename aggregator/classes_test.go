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
func foldsOf(p aggregator.Pipeline, plan *aggregator.Plan) (classes []fold.Class) {
	for _, needed := range must(p.Estimate(plan)).Keys {
		if class, isFold := aggregator.FoldClass(needed.Circuit); isFold {
			classes = append(classes, slices.Repeat([]fold.Class{class}, needed.Proofs)...)
		}
	}
	return classes
}

func wantFolds(t *testing.T, p aggregator.Pipeline, actions int, want ...fold.Class) {
	t.Helper()
	if got := foldsOf(p, planOf(nimMatch(1, actions), aggregator.Selection{})); !slices.Equal(got, want) {
		t.Errorf("%d actions take the folds %v, not %v", actions, got, want)
	}
}

func TestLayoutAtEveryClassBoundary(t *testing.T) {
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
	if _, err := p.Estimate(planOf(sevenActions(), aggregator.Selection{})); !errors.Is(err, aggregator.ErrMemory) {
		t.Errorf("for workers that can take no fold: got %v", err)
	}
}

// version1Set returns an empty set that the first release started. It has the options
// of a server's, which makes keys under any name.
func version1Set(t *testing.T) *keys.Set {
	const manifest = `{"format": "turnfold-key-set", "version": 1, "imported": false, "keys": []}`
	home := t.TempDir()
	sets := filepath.Join(home, "keys", "sets")
	must(0, os.MkdirAll(sets, 0o700))
	must(0, os.WriteFile(filepath.Join(sets, "league.json"), []byte(manifest), 0o600))
	return must(keys.Open(home, "league", keys.Options{Make: true}))
}

func TestVersion1SetUsesFineFoldsOnlyOnceItIsGivenThem(t *testing.T) {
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

func TestFoldStoredInAnotherClassIsReused(t *testing.T) {
	// The shared store gets a fold of six actions in class 16, where a plan would take 15.5.
	p := shared
	plan := planOf(nimMatch(6, 6), aggregator.Selection{})
	wideKey := must(set.Ensure(t.Context(), aggregator.FoldCircuit(16)))
	var leaves []aggregator.Child
	var s aggregator.Statement
	for action := 1; action <= 6; action++ {
		proof := proofOf(plan.Parts[0].Match, aggregator.Selection{Action: action})
		s = proof.Statements[0]
		leaves = append(leaves, aggregator.Child{Statement: s, Proof: proof.Proofs[0]})
	}
	s.Fold = aggregator.KeyName{Circuit: wideKey.Circuit, Key: wideKey.Digest()}
	s.Spans = []aggregator.Span{{From: leaves[0].Statement.Spans[0].From, To: s.Spans[0].To}}
	stored := must(p.Executor.ProveStep(t.Context(), s, leaves))
	must(0, p.Store.PutGroth16(s, stored))

	reused := must(p.Prove(t.Context(), plan))
	if reused.Counts[keys.RoleFold].Reused != 1 || !bytes.Equal(reused.Proof.Proofs[0], stored) {
		t.Errorf("it folded again: %+v", reused.Counts[keys.RoleFold])
	}
	if err := verifier.Verify(reread(reused.Proof)); err != nil {
		t.Error(err)
	}

	// Once that is damaged, the plan's own class is the quicker to prove.
	must(0, p.Store.PutGroth16(s, leaves[0].Proof))
	redone := must(p.Prove(t.Context(), plan))
	if got := redone.Proof.Statements[0].Fold.Circuit; redone.Counts[keys.RoleFold].Reused != 0 || got != "fold/15.5" {
		t.Errorf("it gave a proof in %s, with %+v", got, redone.Counts[keys.RoleFold])
	}
}

func TestCircuitsEndWithTheFoldThatHoldsTheActions(t *testing.T) {
	folds := func(circuits []keys.Circuit) (classes []fold.Class) {
		for _, circuit := range circuits {
			if class, isFold := aggregator.FoldClass(circuit.Name); isFold {
				classes = append(classes, class)
			}
		}
		return classes
	}
	if got := folds(aggregator.Circuits(nim.Game, 24)); !slices.Equal(got, []fold.Class{15.5, 16, 16.5, 17, 17.3}) {
		t.Errorf("24 actions need the folds %v", got)
	}
	if got := folds(aggregator.CoarseCircuits(nim.Game, 24)); !slices.Equal(got, []fold.Class{17, 18}) {
		t.Errorf("24 actions need the coarse folds %v", got)
	}
	if got := folds(aggregator.Circuits(nim.Game, game.MaxActions)); !slices.Equal(got, fold.Classes()) {
		t.Errorf("the longest match needs the folds %v", got)
	}
}
