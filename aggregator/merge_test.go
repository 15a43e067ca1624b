package aggregator_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

type proofList = []*aggregator.Proof

// checkMerged checks that a proof is a single Groth16 proof, which holds and has this claim.
func checkMerged(t *testing.T, p *aggregator.Proof, claim aggregator.Claim) {
	t.Helper()
	if err := standIn().verifier.VerifyLevel(reread(p), claim.Level()); err != nil || len(p.Proofs) != 1 {
		t.Fatalf("%d proofs give %v", len(p.Proofs), err)
	}
	if !slices.Equal(p.Claim.Levels, claim.Levels) || !reflect.DeepEqual(p.Claim.Summaries(), claim.Summaries()) {
		t.Errorf("it claims %v of %+v", p.Claim.Levels, p.Claim.Summaries())
	}
}

// cutAtRandom merges runs of up to four neighbours. It leaves a run of one as it is.
func cutAtRandom(random *rand.Rand, proofs proofList) proofList {
	var pieces proofList
	for len(proofs) > 0 {
		count := min(1+random.IntN(4), len(proofs))
		piece := proofs[0]
		if count > 1 {
			piece = standIn().merge(shuffled(random, proofs[:count])...)
		}
		pieces = append(pieces, piece)
		proofs = proofs[count:]
	}
	return pieces
}

func shuffled(random *rand.Rand, proofs proofList) proofList {
	var result proofList
	for _, i := range random.Perm(len(proofs)) {
		result = append(result, proofs[i])
	}
	return result
}

func TestAnyCutOfAMatchMergesInAnyOrder(t *testing.T) {
	s := standIn()
	match := nimMatch(1, 14)
	actions := s.proveEachAction(match)
	seeds := uint64(5)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		pieces := cutAtRandom(random, actions)

		inner := 1 + random.IntN(len(pieces)-2)
		first := pieces[inner].Claim.Matches[0].FirstAction
		for reason, proofs := range map[string]proofList{
			"none of them has action": slices.Concat(pieces[:inner], pieces[inner+1:]),
			"two of them have action": slices.Concat(pieces, pieces[inner:inner+1]),
			"two of them":             slices.Concat(pieces, proofList{s.merge(actions[first-2 : first]...)}),
		} {
			_, err := s.verifier.PlanMerge(shuffled(random, proofs)...)
			if !errors.Is(err, aggregator.ErrLink) || !strings.Contains(err.Error(), reason) {
				t.Errorf("seed %d: got %v, want %q", seed, err, reason)
			}
		}

		for len(pieces) > 1 {
			pieces = cutAtRandom(random, pieces)
		}
		checkMerged(t, pieces[0], s.plan(match, wholeGame).Claim)
		if runs := pieces[0].Statements[0].Runs(); len(runs) != 1 || len(runs[0].Spans) != 1 {
			t.Errorf("seed %d: the match has not fused: %v", seed, runs)
		}
	}
}

func TestWhatAMergeIsMadeOf(t *testing.T) {
	s := standIn()
	match := nimMatch(1, 13)
	actions := s.proveEachAction(match)
	turn := func(n int) *aggregator.Proof { return s.prove(match, aggregator.Selection{Turn: n}) }
	packer, _ := s.pipeline(aggregator.Flat)
	packer.Packing = aggregator.PackAlways
	packedTurn := must(packer.Prove(t.Context(), s.plan(match, aggregator.Selection{Turn: 2}))).Proof
	twoTurns := s.merge(turn(1), turn(2))
	span := aggregator.LevelSpan

	for name, c := range map[string]struct {
		proofs proofList
		shape  string
		level  game.Level
		runs   int
	}{
		"one action":          {proofs: actions[1:2], shape: "1", level: game.LevelAction, runs: 1},
		"actions of a turn":   {proofs: actions[:3], shape: "3", level: game.LevelTurn, runs: 1},
		"too many for a fold": {proofs: actions, shape: "[9 4]", level: game.LevelGame, runs: 1},
		"one fold":            {proofs: proofList{turn(1)}, shape: "fold", level: game.LevelTurn, runs: 1},
		"one join":            {proofs: proofList{twoTurns}, shape: "join", level: span, runs: 1},
		"a join and a fold":   {proofs: proofList{turn(3), twoTurns}, shape: "[join fold]", level: span, runs: 1},
		"actions around a fold": {
			proofs: proofList{actions[1], actions[2], turn(2), actions[6]}, shape: "[2 fold 1]", level: span, runs: 1,
		},
		"packs between actions": {
			proofs: proofList{turn(1), packedTurn, turn(3)}, shape: "[fold fold fold]", level: span, runs: 3,
		},
		"a linked file": {
			proofs: proofList{must(s.verifier.Link(actions[:3]...))}, shape: "3", level: game.LevelTurn, runs: 1,
		},
	} {
		p, executor := s.pipeline(aggregator.Flat)
		merged := mergeWith(p, s.verifier, c.proofs...)
		if err := s.verifier.VerifyLevel(merged, c.level); err != nil || merged.Claim.Level() != c.level {
			t.Errorf("%s: a proof of %v gives %v", name, merged.Claim.Levels, err)
		}
		shape := executor.shapeOf(merged.Statements[0])
		if runs := len(merged.Statements[0].Runs()); len(merged.Proofs) != 1 || shape != c.shape || runs != c.runs {
			t.Errorf("%s: got %d proofs, and the first is %s with %d runs", name, len(merged.Proofs), shape, runs)
		}
	}
}

func TestMergingTournaments(t *testing.T) {
	s := standIn()
	gameOf := func(m *game.Match) *aggregator.Proof { return s.prove(m, wholeGame) }
	inParts := s.proveEachAction(nimMatch(2, 3))
	// A game of one action is a bare leaf, and those of two games cannot share a fold.
	brief := s.proveEachAction(nimMatch(3, 1))[0]
	briefOther := s.proveEachAction(play(game.Simulation{Game: otherNim, Seed: 4, Actions: 1}))[0]
	repeated := gameOf(sevenActions())
	pair := s.merge(gameOf(nimMatch(5, 2)), repeated)

	p, executor := s.pipeline(aggregator.Flat)
	cup := mergeWith(p, s.verifier, inParts[2], briefOther, repeated, inParts[0], pair, brief, inParts[1], repeated)
	if err := s.verifier.Verify(cup); err != nil {
		t.Fatal(err)
	}
	var lengths []int
	for _, match := range cup.Claim.Matches {
		lengths = append(lengths, match.Actions)
	}
	shape := executor.shapeOf(cup.Statements[0])
	if !slices.Equal(lengths, []int{2, 7, 3, 1, 1}) || shape != "[join 4 1]" {
		t.Errorf("matches of %v actions are merged as %s", lengths, shape)
	}
	if twice := s.merge(repeated, repeated); !bytes.Equal(must(twice.Marshal()), must(repeated.Marshal())) {
		t.Error("a game that is given twice does not come back as it was")
	}
}

func TestWhatCannotBeMerged(t *testing.T) {
	s := standIn()
	gameOf := func(m *game.Match) *aggregator.Proof { return s.prove(m, wholeGame) }
	actions := s.proveEachAction(sevenActions())
	whole := gameOf(sevenActions())
	second := gameOf(nimMatch(2, 2))
	third := gameOf(nimMatch(3, 2))
	resignation := gameOf(resigned(0))
	foreign := flatStandIn().prove(nimMatch(2, 2), wholeGame)
	forged := reread(actions[1])
	forged.Proofs[0] = actions[0].Proofs[0]

	for name, c := range map[string]struct {
		proofs proofList
		want   error
		// conflict has the indexes of the two proofs that the error must name.
		conflict []int
	}{
		"nothing":        {want: aggregator.ErrSelection},
		"an empty proof": {proofs: proofList{whole, {}}, want: aggregator.ErrInvalid},
		"a false part":   {proofs: proofList{actions[0], forged}, want: aggregator.ErrInvalid},
		"a game and a part of it": {
			proofs: proofList{whole, actions[3]}, want: aggregator.ErrLink, conflict: []int{0, 1},
		},
		"a game and half a match": {
			proofs: proofList{second, actions[0], actions[1]}, want: aggregator.ErrLink, conflict: []int{1, 2},
		},
		"parts of two histories": {
			proofs: proofList{resignation, actions[1]}, want: aggregator.ErrLink, conflict: []int{0, 1},
		},
		"a proof under other keys": {proofs: proofList{whole, foreign}, want: keys.ErrMismatch},
		"two winners": {
			proofs: proofList{second, whole, third, resignation}, want: aggregator.ErrDispute, conflict: []int{1, 3},
		},
		"two winners, after parts": {
			proofs: append(s.proveEachAction(nimMatch(2, 2)), whole, resignation),
			want:   aggregator.ErrDispute, conflict: []int{2, 3},
		},
		"tournaments that share a match": {
			proofs: proofList{third, s.merge(whole, second), s.merge(second, third)},
			want:   aggregator.ErrOverlap, conflict: []int{1, 2},
		},
	} {
		_, err := s.verifier.PlanMerge(c.proofs...)
		var named []int
		if conflict, isConflict := errors.AsType[*aggregator.Conflict](err); isConflict {
			named = []int{conflict.First, conflict.Second}
		}
		if !errors.Is(err, c.want) || !slices.Equal(named, c.conflict) {
			t.Errorf("%s: got %v, about the proofs %v", name, err, named)
		}
	}
}

func TestASpanIsNoResult(t *testing.T) {
	s := standIn()
	actions := s.proveEachAction(sevenActions())
	otherLevels := []game.Level{game.LevelPhase, game.LevelTurn, game.LevelGame, aggregator.LevelTournament}
	// One starts where the match does, and the other has its last action.
	for _, span := range (proofList{s.merge(actions[:4]...), s.merge(actions[1:]...)}) {
		match := span.Claim.Matches[0]
		if span.Claim.Level() != aggregator.LevelSpan || match.Finished || match.Winner != nil {
			t.Errorf("it claims %v of %+v", span.Claim.Levels, match.Summary)
		}
		for _, level := range otherLevels {
			if err := s.verifier.VerifyLevel(span, level); !errors.Is(err, aggregator.ErrLevel) {
				t.Errorf("as a %s it gives %v", level, err)
			}
		}
		if _, err := s.verifier.Admit(bytes.NewReader(must(span.Marshal()))); !errors.Is(err, aggregator.ErrLevel) {
			t.Errorf("as an entry of a tournament it gives %v", err)
		}
		plan := must(s.verifier.PlanMerge(span))
		if _, err := aggregator.Tournament([]*aggregator.Plan{plan}); !errors.Is(err, aggregator.ErrSelection) {
			t.Errorf("as a plan of a tournament it gives %v", err)
		}
		span.Claim.Levels = []game.Level{game.LevelGame}
		if err := s.verifier.Verify(span); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("called a game, it gives %v", err)
		}
	}
}

func TestMergedShapeEndsInOneProof(t *testing.T) {
	s := standIn()
	long := s.plan(nimMatch(1, 20), wholeGame)
	other := s.plan(play(game.Simulation{Game: otherNim, Seed: 2, Actions: 2}), wholeGame)
	carried := must(s.verifier.Carry(s.prove(nimMatch(3, 2), wholeGame)))
	mixed := must(aggregator.Tournament([]*aggregator.Plan{carried, other, s.plan(nimMatch(4, 2), wholeGame)}))
	for want, plan := range map[string]*aggregator.Plan{
		"7":          s.plan(sevenActions(), wholeGame),
		"leaf":       s.plan(sevenActions(), aggregator.Selection{Action: 2}),
		"[9 9 2]":    long,
		"[2 2 fold]": mixed,
	} {
		p, executor := s.pipeline(aggregator.Merged)
		merged := must(p.Prove(t.Context(), plan)).Proof
		checkMerged(t, merged, plan.Claim)
		if got := executor.shapeOf(merged.Statements[0]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyMergingNeedsTheLiftsKeysOrItsMemory(t *testing.T) {
	s := flatStandIn()
	actions := s.proveEachAction(sevenActions())
	firstTurn := s.prove(sevenActions(), aggregator.Selection{Turn: 1})
	short := s.plan(sevenActions(), wholeGame)
	long := s.plan(nimMatch(1, 10), wholeGame)
	onePhase := s.plan(sevenActions(), aggregator.Selection{Turn: 1, Phase: "early"})

	for name, c := range map[string]struct {
		shape  aggregator.Shape
		plan   *aggregator.Plan
		merges bool
	}{
		"two folds, flat":       {shape: aggregator.Flat, plan: long},
		"one fold, merged":      {shape: aggregator.Merged, plan: short},
		"the tree of a phase":   {shape: aggregator.Tree, plan: onePhase},
		"action proofs":         {plan: must(s.verifier.PlanMerge(actions...))},
		"one proof":             {plan: must(s.verifier.PlanMerge(firstTurn))},
		"two folds, merged":     {shape: aggregator.Merged, plan: long, merges: true},
		"the tree of a game":    {shape: aggregator.Tree, plan: short, merges: true},
		"a fold and one action": {plan: must(s.verifier.PlanMerge(firstTurn, actions[3])), merges: true},
	} {
		p, executor := s.pipeline(c.shape)
		estimate := must(p.Estimate(c.plan))
		isAbsent := func(need aggregator.KeysNeeded) bool { return !need.Present }
		if slices.ContainsFunc(estimate.Keys, isAbsent) != c.merges || (estimate.Lifts > 0) != c.merges {
			t.Errorf("%s: the estimate is %+v", name, estimate)
		}

		p.MaxMemory = cost.MergeMemory - 1
		_, err := p.Prove(t.Context(), c.plan)
		if !c.merges {
			check(err)
			continue
		}
		if !errors.Is(err, aggregator.ErrMemory) || estimate.MemoryBytes != cost.MergeMemory {
			t.Errorf("%s: it is to need %d bytes, and with one fewer gives %v", name, estimate.MemoryBytes, err)
		}
		p.MaxMemory = cost.MergeMemory
		if _, err := p.Prove(t.Context(), c.plan); !errors.Is(err, keys.ErrMissing) || len(executor.made) > 0 {
			t.Errorf("%s: without the keys it made %v, and gave %v", name, executor.made, err)
		}
	}
}

func TestSetupLeavesOutTheLiftAndTheJoin(t *testing.T) {
	for _, circuit := range must(aggregator.SetupCircuits(set, otherNim, game.MaxActions)) {
		if circuit.Role > keys.RoleFold {
			t.Errorf("a complete set has %s", circuit.Name)
		}
	}
}
