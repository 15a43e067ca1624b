package aggregator_test

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// The sizes of a Groth16 proof of each role.
const (
	leafBytes = 244
	foldBytes = 388
)

func TestEachLevelVerifiesAlone(t *testing.T) {
	// The game comes first, so that each other level finds its leaves in the store.
	for _, c := range []struct {
		selection aggregator.Selection
		level     game.Level
		actions   int
		anchored  bool
	}{
		{selection: wholeGame, level: game.LevelGame, actions: 7, anchored: true},
		{selection: aggregator.Selection{Turn: 2}, level: game.LevelTurn, actions: 3},
		{selection: aggregator.Selection{Turn: 1, Phase: "Early"}, level: game.LevelPhase, actions: 2, anchored: true},
		{selection: aggregator.Selection{Action: 7}, level: game.LevelAction, actions: 1},
	} {
		result := must(shared.Prove(t.Context(), planOf(sevenActions(), c.selection)))
		proof := reread(result.Proof)
		if err := verifier.VerifyLevel(proof, c.level); err != nil {
			t.Fatal(err)
		}
		claim := proof.Claim.Matches[0]
		isGame := c.level == game.LevelGame
		hasWinner := claim.Winner != nil
		isOutcomeRight := claim.Finished == isGame && hasWinner == isGame
		if claim.Actions != c.actions || claim.Anchored != c.anchored || !isOutcomeRight {
			t.Errorf("%s: the claim is %+v", c.level, claim.Summary)
		}
		wantBytes := foldBytes
		if c.level == game.LevelAction {
			wantBytes = leafBytes
		}
		if len(proof.Proofs) != 1 || len(proof.Proofs[0]) != wantBytes {
			t.Errorf("%s: got %d proofs, of %d bytes", c.level, len(proof.Proofs), len(proof.Proofs[0]))
		}
		if isGame {
			continue
		}
		if err := verifier.Verify(proof); !errors.Is(err, aggregator.ErrLevel) {
			t.Errorf("%s: taken for a game, it gives %v", c.level, err)
		}
		if leaves := result.Counts[keys.RoleLeaf]; leaves.Reused != c.actions {
			t.Errorf("%s: it did not reuse the game's leaves: %+v", c.level, leaves)
		}
	}
}

func TestNothingToProve(t *testing.T) {
	cut := &game.Match{Agreement: sevenActions().Agreement, Actions: sevenActions().Actions[:5]}
	for selection, want := range map[aggregator.Selection]error{
		{}:                       aggregator.ErrUnfinished,
		{Turn: 2}:                aggregator.ErrUnfinished,
		{Turn: 2, Phase: "late"}: aggregator.ErrEmptyPhase,
		{Turn: 2, Phase: "mid"}:  aggregator.ErrSelection,
		{Turn: 3}:                aggregator.ErrSelection,
		{Action: 6}:              aggregator.ErrSelection,
		{Action: 1, Turn: 1}:     aggregator.ErrSelection,
		{Phase: "early"}:         aggregator.ErrSelection,
		{Turn: 1}:                nil,
	} {
		if _, err := aggregator.NewPlan(games, nil, cut, selection); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", selection, err, want)
		}
	}
}

// checkWidths proves matches of some lengths, in folds no wider than class.
func checkWidths(t *testing.T, class fold.Class, lengths ...int) {
	p := within(class)
	for _, actions := range lengths {
		proof := must(p.Prove(t.Context(), planOf(nimMatch(2, actions), wholeGame))).Proof
		if err := verifier.Verify(reread(proof)); err != nil || proof.Claim.Matches[0].Actions != actions {
			t.Errorf("%d actions: %v", actions, err)
		}
		if want := 1 + (actions-1)/class.Slots(); len(proof.Proofs) != want {
			t.Errorf("%d actions took %d folds, not %d", actions, len(proof.Proofs), want)
		}
	}
}

// One action more than fits is a full fold, linked to a fold of one.
func TestAroundTheNarrowestFold(t *testing.T) {
	skipIfShort(t)
	class := fold.Classes()[0]
	checkWidths(t, class, class.Slots()-1, class.Slots(), class.Slots()+1)
}

func TestLayouts(t *testing.T) {
	skipIfShort(t)
	widest := slices.Max(fold.Classes()).Slots()
	for _, c := range []struct {
		actions       int
		packing       aggregator.Packing
		leaves, folds int
		lastFold      string
	}{
		{actions: widest, packing: aggregator.PackIfLong, leaves: widest, folds: 1, lastFold: "fold/21"},
		{actions: widest + 1, packing: aggregator.PackIfLong, leaves: widest/4 + 1, folds: 1, lastFold: "fold/19.3"},
		{actions: widest + 1, packing: aggregator.PackNever, leaves: widest + 1, folds: 2, lastFold: "fold/15.5"},
		{actions: 5, packing: aggregator.PackAlways, leaves: 2, folds: 1, lastFold: "fold/15.5"},
	} {
		p := aggregator.Pipeline{Keys: set, Packing: c.packing}
		e := must(p.Estimate(planOfLength(c.actions)))
		if e.Leaves != c.leaves || e.Folds != c.folds || e.Keys[len(e.Keys)-1].Circuit != c.lastFold {
			t.Errorf("%d actions: got %+v", c.actions, e)
		}
	}
	cramped := aggregator.Pipeline{Keys: set, MaxMemory: 1 << 20}
	if _, err := cramped.Estimate(planOfLength(7)); !errors.Is(err, aggregator.ErrMemory) {
		t.Errorf("in a megabyte: got %v", err)
	}
}

func TestPackedClaimIsTheSame(t *testing.T) {
	skipIfShort(t)
	p := shared
	p.Packing = aggregator.PackAlways
	result := must(p.Prove(t.Context(), planOf(sevenActions(), wholeGame)))
	packed := reread(result.Proof)
	leaves := result.Counts[keys.RoleLeaf]
	if err := verifier.Verify(packed); err != nil || leaves.Total != 2 {
		t.Fatalf("%v, from %+v", err, leaves)
	}
	single := reread(proofOf(sevenActions(), wholeGame))
	if !reflect.DeepEqual(packed.Claim, single.Claim) {
		t.Error("the claims differ")
	}
	if !slices.Equal(packed.Statements[0].Spans, single.Statements[0].Spans) {
		t.Error("the spans differ")
	}
}

// proveAndKill cancels a run once it has some leaves, and returns how many it had in the end.
func proveAndKill(t *testing.T, p aggregator.Pipeline, plan *aggregator.Plan, after int) (leaves int) {
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	p.OnProgress = func(progress aggregator.Progress) {
		leaves = progress.Counts[keys.RoleLeaf].Done
		if leaves >= after {
			kill()
		}
	}
	if _, err := p.Prove(ctx, plan); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	return leaves
}

func TestResumingRedoesOnlyWhatIsLostOrDamaged(t *testing.T) {
	skipIfShort(t)
	const actions = 12
	match := nimMatch(3, actions)
	plan := planOf(match, wholeGame)
	p := shared
	p.Store = newStore()
	provedBefore := proveAndKill(t, p, plan, 3)

	// The first leaf, which the killed run may have made, is given a valid proof of something else.
	firstAction := aggregator.Selection{Action: 1}
	first := must(p.Prove(t.Context(), planOf(match, firstAction)))
	check(p.Store.PutGroth16(first.Proof.Statements[0], proofOf(sevenActions(), firstAction).Proofs[0]))
	intact := provedBefore - first.Counts[keys.RoleLeaf].Reused

	resumed := must(p.Prove(t.Context(), plan))
	if err := verifier.Verify(resumed.Proof); err != nil {
		t.Error(err)
	}
	want := aggregator.Count{Total: actions, Done: actions, Reused: intact}
	if got := resumed.Counts[keys.RoleLeaf]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	damage := aggregator.Damage{Role: keys.RoleLeaf, Match: plan.Claim.Matches[0].Match, Action: 1}
	if !slices.Equal(resumed.Damaged, []aggregator.Damage{damage}) {
		t.Errorf("the damaged proofs are %+v", resumed.Damaged)
	}

	again := must(p.Prove(t.Context(), plan))
	if again.Counts[keys.RoleFold].Reused != 1 || again.Counts[keys.RoleLeaf].Reused != actions {
		t.Errorf("a third run reused %+v", again.Counts)
	}
	if !bytes.Equal(again.Proof.Proofs[0], resumed.Proof.Proofs[0]) {
		t.Error("a third run gave another proof")
	}
}

func TestActionsProvedAheadAreReused(t *testing.T) {
	match := nimMatch(9, 3)
	p := shared
	p.Store = newStore()
	check(p.ProveActions(t.Context(), transitionsOf(match)[:2]))

	// This executor proves nothing, so any call to it shows a leaf that was not found.
	var executor dryExecutor
	p.Executor = &executor
	check(p.ProveActions(t.Context(), transitionsOf(match)[:2]))
	if len(executor.calls) > 0 {
		t.Errorf("it asked again for %v", executor.calls)
	}
	result := must(p.Prove(t.Context(), planOf(match, wholeGame)))
	if leaves := result.Counts[keys.RoleLeaf]; leaves.Reused != 2 || leaves.Done != 3 {
		t.Errorf("the leaves are %+v", leaves)
	}
}

func TestImportedSetMakesNoKeys(t *testing.T) {
	made := newKeySet(t)
	must(made.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))
	var file bytes.Buffer
	must(made.Export(t.Context(), &file, keys.AllKeys))
	imported := must(keys.Open(t.TempDir(), "league", keys.Options{}))
	must(imported.Import(t.Context(), &file, nil))

	p := aggregator.Pipeline{Keys: imported, Store: newStore()}
	if _, err := p.Prove(t.Context(), planOf(sevenActions(), wholeGame)); !errors.Is(err, keys.ErrMissing) {
		t.Errorf("with no fold key: got %v", err)
	}
	proof := must(p.Prove(t.Context(), planOf(sevenActions(), aggregator.Selection{Action: 2}))).Proof
	maker := aggregator.Verifier{Games: games, Keys: made.Verifier()}
	if err := maker.VerifyLevel(proof, game.LevelAction); err != nil {
		t.Error(err)
	}

	// To the shared keys it is a mismatch, and stays false under their name.
	own := proofOf(sevenActions(), aggregator.Selection{Action: 2})
	if err := verifier.VerifyLevel(proof, game.LevelAction); !errors.Is(err, keys.ErrMismatch) {
		t.Errorf("under other keys: got %v", err)
	}
	proof.Statements = own.Statements
	if err := verifier.VerifyLevel(proof, game.LevelAction); !errors.Is(err, aggregator.ErrInvalid) {
		t.Errorf("renamed: got %v", err)
	}
}
