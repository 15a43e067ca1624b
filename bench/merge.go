package bench

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// This file has our side of merge. It does all that the merge command does, from proof files
// and keys on disk to a verified proof in an empty store.

const (
	mergedGames = 2
	// mergedActions is the length of each game. It is short, since a fold of any size costs the same to lift.
	mergedActions = 20
)

// These are the stages in which a merge verifies what it is given, and what it has made.
const (
	checkFilesStage  = "check files"
	checkResultStage = "check result"
)

func (r *runner) prepareMerge() (sides, error) {
	var paths []string
	var proofs []*aggregator.Proof
	groth16Proofs := 0
	for i := range mergedGames {
		proof, err := r.proveGameToMerge(r.Seed + int64(i))
		if err != nil {
			return sides{}, err
		}
		path := filepath.Join(r.scratch, fmt.Sprintf("proof-%d.json", i))
		if err := writeFile(path, proof); err != nil {
			return sides{}, err
		}
		paths = append(paths, path)
		proofs = append(proofs, proof)
		groth16Proofs += len(proof.Proofs)
	}
	if err := r.prepareMergeKeys(); err != nil {
		return sides{}, err
	}
	merge := func(w *stopwatch, storeDir string) error { return r.merge(w, paths, storeDir) }
	return sides{
		method:          "two game proofs into one, from proof files to stored, verified proof with keys on disk",
		ours:            r.asNewProcess(merge),
		prepareBaseline: func() (baseline, error) { return r.prepareEmulated(proofs[0]) },
		proofs:          groth16Proofs,
	}, nil
}

// proveGameToMerge plays and proves a match, untimed.
func (r *runner) proveGameToMerge(seed int64) (*aggregator.Proof, error) {
	simulation := game.Simulation{Game: r.Game, Seed: seed, Actions: mergedActions, Keys: r.keys}
	hotseat, err := simulation.Play(r.ctx, nil)
	if err != nil {
		return nil, err
	}
	r.announce("Proving a match of %d actions, to merge", len(hotseat.Match.Actions))
	pipeline := aggregator.Pipeline{Keys: r.keys, Store: noStore{}, Packing: aggregator.PackNever}
	plan, err := pipeline.NewPlan(r.ctx, game.Games{r.Game}, &hotseat.Match, aggregator.Selection{})
	if err != nil {
		return nil, err
	}
	result, err := pipeline.Prove(r.ctx, plan)
	if err != nil {
		return nil, err
	}
	if result.Proof.Statements[0].Role() != keys.RoleFold {
		return nil, badOptions("a match of %s is a single action, so its proof has no fold to lift", r.Game.Name)
	}
	return result.Proof, nil
}

// noStore is an [aggregator.Store] that keeps nothing.
type noStore struct{}

func (noStore) Groth16(aggregator.Statement) (aggregator.Groth16, error)  { return nil, nil }
func (noStore) PutGroth16(aggregator.Statement, aggregator.Groth16) error { return nil }

// prepareMergeKeys leaves on disk the keys and compiled circuits that an earlier merge would have left.
func (r *runner) prepareMergeKeys() error {
	for _, c := range aggregator.MergeCircuits() {
		if _, err := r.countConstraints(c); err != nil {
			return err
		}
		if _, err := r.keys.Prover(r.ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// merge is the part that is timed.
func (r *runner) merge(w *stopwatch, paths []string, storeDir string) error {
	pipeline, err := r.timedPipeline(w)
	if err != nil {
		return err
	}
	verifier := aggregator.Verifier{Games: game.Games{r.Game}, Keys: pipeline.Keys.Verifier()}
	started := time.Now()
	plan, err := planMerge(verifier, paths)
	if err != nil {
		return err
	}
	w.recordSince(checkFilesStage, started)

	merged, err := r.proveIntoEmptyStore(w, pipeline, plan, storeDir)
	if err != nil {
		return err
	}
	defer w.recordSince(checkResultStage, time.Now())
	if len(merged.Proofs) != 1 {
		return fmt.Errorf("merging gave %d Groth16 proofs", len(merged.Proofs))
	}
	return verifier.Verify(merged)
}

func planMerge(verifier aggregator.Verifier, paths []string) (*aggregator.Plan, error) {
	var proofs []*aggregator.Proof
	for _, path := range paths {
		proof, err := readFile(path, aggregator.ReadProof)
		if err != nil {
			return nil, err
		}
		proofs = append(proofs, proof)
	}
	return verifier.PlanMerge(proofs...)
}
