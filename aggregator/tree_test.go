package aggregator_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// scripted plays Nim by letters, for take, grab, pass and resign. A capital ends the turn, as a pass always does.
// Unless someone resigns, the last letter takes the last counter.
func scripted(script string) *game.Match {
	kinds := map[string]string{"t": "take", "g": "grab", "p": "pass", "r": action.Resign}
	letters := strings.Split(strings.ReplaceAll(script, " ", ""), "")
	heap := len(letters) - strings.Count(script, "p")
	hotseat, _, err := game.Simulation{Game: nim.Game, Seed: 1, Actions: heap}.Start(context.Background())
	check(err)
	for _, letter := range letters {
		small := strings.ToLower(letter)
		next := rules.Action{Seat: hotseat.Position.Awaited(), Kind: kinds[small], EndTurn: letter != small}
		must(hotseat.Play(context.Background(), next))
	}
	return &hotseat.Match
}

// checkLevels checks that each level of a result verifies alone. It returns them as text, such as "turn 4-6".
func checkLevels(t *testing.T, result *aggregator.Result) string {
	t.Helper()
	var levels []string
	for _, level := range result.Levels {
		if err := standIn().verifier.VerifyLevel(level.Proof, level.Plan.Level); err != nil {
			t.Fatal(err)
		}
		match := level.Proof.Claim.Matches[0]
		last := match.FirstAction + match.Actions - 1
		levels = append(levels, fmt.Sprintf("%s %d-%d", level.Plan.Level, match.FirstAction, last))
	}
	return strings.Join(levels, ", ")
}

func TestTrees(t *testing.T) {
	for name, c := range map[string]struct {
		script        string
		selection     aggregator.Selection
		shape, levels string
	}{
		"two phases in each turn": {
			script: "ttG tg", shape: "[[2 1] [1 1]]",
			levels: "phase 1-2, phase 3-3, turn 1-3, phase 4-4, phase 5-5, turn 4-5",
		},
		"one phase in each turn": {
			script: "tT gg", shape: "[2 2]", levels: "phase 1-2, turn 1-2, phase 3-4, turn 3-4",
		},
		"one turn":   {script: "tg", shape: "[1 1]", levels: "phase 1-1, phase 2-2, turn 1-2"},
		"one action": {script: "t", shape: "1", levels: "phase 1-1, turn 1-1"},
		"passes": {
			script: "tp p t", shape: "[[1 1] 1 1]", levels: "phase 1-1, turn 1-2, turn 3-3, phase 4-4, turn 4-4",
		},
		"a resignation within a turn": {
			script: "T tr", shape: "[1 [1 1]]", levels: "phase 1-1, turn 1-1, phase 2-2, turn 2-3",
		},
		"a resignation between turns": {script: "T r", shape: "[1 1]", levels: "phase 1-1, turn 1-1, turn 2-2"},
		"a resignation at once":       {script: "r", shape: "1", levels: "turn 1-1"},
		"a phase wider than a fold": {
			script: "tttttttttt g", shape: "[[9 1] 1]", levels: "phase 1-10, phase 11-11, turn 1-11",
		},
		"a chosen turn": {
			script: "T ttG t", selection: aggregator.Selection{Turn: 2}, shape: "[2 1]", levels: "phase 2-3, phase 4-4",
		},
		"a chosen phase":  {script: "T ttG t", selection: aggregator.Selection{Turn: 2, Phase: "early"}, shape: "2"},
		"a chosen action": {script: "T ttG t", selection: aggregator.Selection{Action: 2}, shape: "leaf"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := standIn().plan(scripted(c.script), c.selection)
			p, executor := standIn().pipeline(aggregator.Tree)
			result := must(p.Prove(t.Context(), plan))
			checkMerged(t, result.Proof, plan.Claim)
			shape := executor.shapeOf(result.Proof.Statements[0])
			if levels := checkLevels(t, result); shape != c.shape || levels != c.levels {
				t.Errorf("got %s, with the levels %s", shape, levels)
			}
		})
	}
}

func TestWhatHasNoTree(t *testing.T) {
	s := standIn()
	one := s.plan(sevenActions(), wholeGame)
	p, _ := s.pipeline(aggregator.Tree)
	tournament := must(aggregator.Tournament([]*aggregator.Plan{one, s.plan(nimMatch(2, 2), wholeGame)}))
	carried := must(s.verifier.Carry(s.prove(nimMatch(2, 2), wholeGame)))
	for _, plan := range []*aggregator.Plan{tournament, carried} {
		if _, err := p.Estimate(plan); !errors.Is(err, aggregator.ErrSelection) {
			t.Errorf("a plan of %d parts gives %v", len(plan.Parts), err)
		}
	}
	p.Packing = aggregator.PackAlways
	if _, err := p.Estimate(one); !errors.Is(err, aggregator.ErrSelection) {
		t.Errorf("packs give %v", err)
	}
}

// checkCounts checks that a run ended with every step done, and that it reused just those that it did not make.
func checkCounts(t *testing.T, counts aggregator.Counts, made []keys.Role) {
	t.Helper()
	var madeByRole [len(counts)]int
	for _, role := range made {
		madeByRole[role]++
	}
	for role, count := range counts {
		if count.Done != count.Total || count.Reused != count.Total-madeByRole[role] {
			t.Errorf("it made %d of the role %s, and counts %+v", madeByRole[role], keys.Role(role), count)
		}
	}
}

// checkFoldsComeFirst matters because the keys of folds and of lifts are never in memory together.
func checkFoldsComeFirst(t *testing.T, made []keys.Role) {
	t.Helper()
	firstLift := slices.Index(made, keys.RoleLift)
	if firstLift >= 0 && slices.Contains(made[firstLift:], keys.RoleFold) {
		t.Errorf("it made %v", made)
	}
}

func TestProgressOfATree(t *testing.T) {
	plan := standIn().plan(scripted("ttG T tg"), wholeGame)
	for _, lookahead := range []int{0, 1, 100} {
		p, executor := standIn().pipeline(aggregator.Tree)
		executor.lookahead = lookahead
		var reports []aggregator.Progress
		p.OnProgress = func(progress aggregator.Progress) { reports = append(reports, progress) }
		result := must(p.Prove(t.Context(), plan))
		checkCounts(t, result.Counts, executor.made)
		checkFoldsComeFirst(t, executor.made)

		e := must(p.Estimate(plan))
		totals := []int{6, 5, 7, 3}
		if estimated := []int{e.Leaves, e.Folds, e.Lifts, e.Joins}; !slices.Equal(estimated, totals) {
			t.Errorf("the estimate is %v, want %v", estimated, totals)
		}
		wasCurrent := map[keys.Role]bool{}
		work := reports[0].Left
		for i, report := range reports[1:] {
			wasCurrent[report.Current] = true
			for role, count := range report.Counts {
				if count.Total != totals[role] || count.Done < reports[i].Counts[role].Done {
					t.Fatalf("%+v follows %+v", report, reports[i])
				}
			}
			if math.Abs(report.Worked+report.Left-work) > 1 {
				t.Fatalf("of work of %v, it reports %+v", work, report)
			}
		}
		if last := reports[len(reports)-1]; last.Counts != result.Counts || last.Left > 1 || len(wasCurrent) != 4 {
			t.Errorf("the last report is %+v, and the roles under way were %v", last, wasCurrent)
		}
	}
}

func TestTreeResumesAfterAKillAtAnyStep(t *testing.T) {
	skipIfShort(t)
	plan := standIn().plan(scripted("tG t"), wholeGame)
	const steps = 3 + 3 + 4 + 2
	for killAt := 1; killAt < steps; killAt++ {
		p, executor := standIn().pipeline(aggregator.Tree)
		ctx, kill := context.WithCancel(t.Context())
		p.Store = &killingStore{Store: p.Store, putsLeft: killAt, kill: kill}
		if _, err := p.Prove(ctx, plan); !errors.Is(err, context.Canceled) {
			t.Fatalf("killed at step %d, it gives %v", killAt, err)
		}
		result := must(p.Prove(t.Context(), plan))
		checkMerged(t, result.Proof, plan.Claim)
		checkCounts(t, result.Counts, executor.made[killAt:])
		if len(executor.made) != steps {
			t.Errorf("killed at step %d, it made %v in all", killAt, executor.made)
		}
	}
}

// A killingStore ends a run once it has been given some proofs.
type killingStore struct {
	aggregator.Store
	putsLeft int
	kill     func()
}

func (s *killingStore) PutGroth16(statement aggregator.Statement, proof aggregator.Groth16) error {
	if err := s.Store.PutGroth16(statement, proof); err != nil {
		return err
	}
	s.putsLeft--
	if s.putsLeft != 0 {
		return nil
	}
	s.kill()
	return context.Canceled
}

// The step that is lost is made again only if it is a level, or if a step that is also lost needs it.
func TestTreeResumesWithAnyStepMissingOrDamaged(t *testing.T) {
	skipIfShort(t)
	plan := standIn().plan(scripted("tG t"), wholeGame)
	p, _ := standIn().pipeline(aggregator.Tree)
	first := must(p.Prove(t.Context(), plan))
	allLevels := checkLevels(t, first)
	full := p.Store.(*mapStore)
	root := first.Proof.Statements[0].ID()
	isLevel := map[string]bool{root: true}
	for _, level := range first.Levels {
		isLevel[level.Proof.Statements[0].ID()] = true
	}
	// This is a valid proof of something else.
	wrong := standIn().prove(nimMatch(2, 2), wholeGame).Proofs[0]

	for id := range full.proofs {
		for _, replacement := range []aggregator.Groth16{nil, wrong} {
			store := full.clone()
			store.proofs[root] = nil
			store.proofs[id] = replacement
			p, executor := standIn().pipeline(aggregator.Tree)
			p.Store = store
			result := must(p.Prove(t.Context(), plan))
			checkMerged(t, result.Proof, plan.Claim)
			checkCounts(t, result.Counts, executor.made)
			if levels := checkLevels(t, result); levels != allLevels {
				t.Errorf("without %.20s the levels are %s", id, levels)
			}

			_, isRemade := executor.shapes[id]
			if len(executor.made) > 2 || isLevel[id] && !isRemade {
				t.Errorf("without %.20s it made %v", id, executor.made)
			}
			isReported := len(result.Damaged) == 1 && strings.HasPrefix(id, result.Damaged[0].Role.String())
			if isReported != (isRemade && replacement != nil) {
				t.Errorf("without %.20s it reports %v", id, result.Damaged)
			}
		}
	}
}

// Any way of merging a match gives the same statement, so a store can have the top of a tree and nothing under it.
func TestTreeUnderAStoredTop(t *testing.T) {
	plan := standIn().plan(scripted("tG tG t"), wholeGame)
	p, _ := standIn().pipeline(aggregator.Tree)
	top := must(p.Prove(t.Context(), plan)).Proof

	for _, lookahead := range []int{0, 100} {
		p, executor := standIn().pipeline(aggregator.Tree)
		executor.lookahead = lookahead
		check(p.Store.PutGroth16(top.Statements[0], top.Proofs[0]))
		result := must(p.Prove(t.Context(), plan))
		checkLevels(t, result)
		checkCounts(t, result.Counts, executor.made)
		checkFoldsComeFirst(t, executor.made)
		if shapes := slices.Collect(maps.Values(executor.shapes)); len(result.Levels) != 8 || len(shapes) != 11 {
			t.Errorf("it has %d levels, and made %v", len(result.Levels), shapes)
		}
	}
}
