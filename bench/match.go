package bench

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// This file has the jobs of a whole match. Our side does all that the prove command does,
// from a match file and keys on disk to a proof in an empty store.

// replayStage is when a match is read and checked.
const replayStage = "replay"

// anyLength lets the bots play a match of whatever length they like.
const anyLength = 0

// A matchJob is one way to prove a whole match.
type matchJob struct {
	actions int
	packing aggregator.Packing
	// how describes the packing, for the report.
	how             string
	prepareBaseline func(actions int) (baseline, error)
}

func (r *runner) prepareGame() (sides, error) {
	return r.prepareMatch(matchJob{
		actions:         cmp.Or(r.Actions, defaultActions),
		packing:         aggregator.PackNever,
		how:             "one proof each",
		prepareBaseline: r.prepareRecursion,
	})
}

func (r *runner) preparePackedGame() (sides, error) {
	return r.prepareMatch(matchJob{
		actions:         cmp.Or(r.Actions, defaultPackedActions),
		packing:         aggregator.PackAlways,
		how:             "in packs",
		prepareBaseline: r.prepareMonolith,
	})
}

func (r *runner) prepareMatch(j matchJob) (sides, error) {
	ours, played, err := r.prepareOurMatch(j.actions, j.packing)
	if err != nil {
		return sides{}, err
	}
	method := fmt.Sprintf("%d actions, %s, from match file to stored proof with keys on disk", played, j.how)
	return sides{
		method:          method,
		ours:            ours,
		prepareBaseline: func() (baseline, error) { return j.prepareBaseline(j.actions) },
		actions:         played,
		prepareLength:   func(actions int) (side, int, error) { return r.prepareOurMatch(actions, j.packing) },
	}, nil
}

// play has the bots play a match of about so many actions. They prove their secret actions
// under the set's keys.
func (r *runner) play(set *keys.Set, actions int) (*game.Match, []*game.Transition, error) {
	var transitions []*game.Transition
	simulation := game.Simulation{Game: r.Game, Seed: r.Seed, Actions: actions, Keys: set}
	hotseat, err := simulation.Play(r.ctx, func(t *game.Transition) error {
		transitions = append(transitions, t)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return &hotseat.Match, transitions, nil
}

// prepareOurMatch writes a match file, makes its keys, and returns the side that proves it.
func (r *runner) prepareOurMatch(actions int, packing aggregator.Packing) (ours side, played int, err error) {
	match, _, err := r.play(r.keys, actions)
	if err != nil {
		return nil, 0, err
	}
	matchPath := filepath.Join(r.scratch, fmt.Sprintf("match-%d.json", actions))
	if err := writeFile(matchPath, match); err != nil {
		return nil, 0, err
	}
	if err := r.prepareKeys(matchPath, packing); err != nil {
		return nil, 0, err
	}

	prove := func(w *stopwatch, storeDir string) error { return r.proveMatch(w, matchPath, storeDir, packing) }
	return r.asNewProcess(prove), len(match.Actions), nil
}

// prepareKeys leaves on disk the keys and tables that an earlier proof of such a match would have left.
func (r *runner) prepareKeys(matchPath string, packing aggregator.Packing) error {
	plan, err := r.plan(matchPath, aggregator.Pipeline{Keys: r.keys})
	if err != nil {
		return err
	}
	estimate, err := aggregator.Pipeline{Keys: r.keys, Packing: packing}.Estimate(plan)
	if err != nil {
		return err
	}
	proofsByCircuit := make(map[string]int)
	for _, needed := range estimate.Keys {
		proofsByCircuit[needed.Circuit] = needed.Proofs
	}

	widestFold := slices.Max(fold.Classes())
	for _, c := range aggregator.Circuits(r.Game, widestFold.Slots()) {
		proofs, isNeeded := proofsByCircuit[c.Name]
		if !isNeeded {
			continue
		}
		if _, err := r.countConstraints(c); err != nil {
			return err
		}
		prover, err := r.keys.Prover(r.ctx, c)
		if err != nil {
			return err
		}
		if err := prover.Expect(r.ctx, proofs); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) plan(matchPath string, pipeline aggregator.Pipeline) (*aggregator.Plan, error) {
	match, err := readFile(matchPath, game.ReadMatch)
	if err != nil {
		return nil, err
	}
	return pipeline.NewPlan(r.ctx, game.Games{r.Game}, match, aggregator.Selection{})
}

// proveMatch is the part that is timed.
func (r *runner) proveMatch(w *stopwatch, matchPath, storeDir string, packing aggregator.Packing) error {
	pipeline, err := r.timedPipeline(w)
	if err != nil {
		return err
	}
	pipeline.Packing = packing
	started := time.Now()
	plan, err := r.plan(matchPath, pipeline)
	if err != nil {
		return err
	}
	w.recordSince(replayStage, started)
	_, err = r.proveIntoEmptyStore(w, pipeline, plan, storeDir)
	return err
}
