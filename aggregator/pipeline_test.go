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

func TestEachLevelVerifiesAlone(t *testing.T) {
	for _, c := range []struct {
		selection       aggregator.Selection
		level           game.Level
		actions, length int
		anchored        bool
	}{
		{aggregator.Selection{}, game.LevelGame, 7, 388, true},
		{aggregator.Selection{Turn: 2}, game.LevelTurn, 3, 388, false},
		{aggregator.Selection{Turn: 1, Phase: "Early"}, game.LevelPhase, 2, 388, true},
		{aggregator.Selection{Action: 7}, game.LevelAction, 1, 244, false},
	} {
		result := must(shared.Prove(t.Context(), planOf(sevenActions(), c.selection)))
		proof := reread(result.Proof)
		if err := verifier.VerifyLevel(proof, c.level); err != nil {
			t.Fatal(err)
		}
		claim := proof.Claim.Matches[0]
		isGame := c.level == game.LevelGame
		if claim.Actions != c.actions || claim.Anchored != c.anchored || claim.Finished != isGame || (claim.Winner != nil) != isGame {
			t.Errorf("%s: the claim is %+v", c.level, claim.Summary)
		}
		if len(proof.Proofs) != 1 || len(proof.Proofs[0]) != c.length {
			t.Errorf("%s: got %d proofs, of %d bytes", c.level, len(proof.Proofs), len(proof.Proofs[0]))
		}
		if !isGame && (!errors.Is(verifier.Verify(proof), aggregator.ErrLevel) || result.Counts[keys.RoleLeaf].Reused != c.actions) {
			t.Errorf("%s: it passes for a game, or did not reuse the game's leaves: %+v", c.level, result.Counts[keys.RoleLeaf])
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

// within returns the shared pipeline, with too little memory for a wider fold.
func within(class fold.Class) aggregator.Pipeline {
	p := shared
	p.Packing = aggregator.PackNever
	p.MaxMemory = must(p.Estimate(planOf(nimMatch(1, class.Slots()), aggregator.Selection{}))).MemoryBytes
	return p
}

func checkWidths(t *testing.T, class fold.Class, lengths ...int) {
	p := within(class)
	for _, actions := range lengths {
		proof := must(p.Prove(t.Context(), planOf(nimMatch(2, actions), aggregator.Selection{}))).Proof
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
	class := fold.Classes()[0]
	checkWidths(t, class, class.Slots()-1, class.Slots(), class.Slots()+1)
}

func TestLayouts(t *testing.T) {
	widest := slices.Max(fold.Classes()).Slots()
	for _, c := range []struct {
		actions       int
		packing       aggregator.Packing
		leaves, folds int
		last          string
	}{
		{widest, aggregator.PackIfLong, widest, 1, "fold/21"},
		{widest + 1, aggregator.PackIfLong, widest/4 + 1, 1, "fold/19.3"},
		{widest + 1, aggregator.PackNever, widest + 1, 2, "fold/15.5"},
		{5, aggregator.PackAlways, 2, 1, "fold/15.5"},
	} {
		e := must(aggregator.Pipeline{Keys: set, Packing: c.packing}.Estimate(planOf(nimMatch(1, c.actions), aggregator.Selection{})))
		if e.Leaves != c.leaves || e.Folds != c.folds || e.Keys[len(e.Keys)-1].Circuit != c.last {
			t.Errorf("%d actions: got %+v", c.actions, e)
		}
	}
	_, err := aggregator.Pipeline{Keys: set, MaxMemory: 1 << 20}.Estimate(planOf(sevenActions(), aggregator.Selection{}))
	if !errors.Is(err, aggregator.ErrMemory) {
		t.Errorf("in a megabyte: got %v", err)
	}
}

func TestPackedClaimIsTheSame(t *testing.T) {
	p := shared
	p.Packing = aggregator.PackAlways
	packed := must(p.Prove(t.Context(), planOf(sevenActions(), aggregator.Selection{})))
	if err := verifier.Verify(reread(packed.Proof)); err != nil || packed.Counts[keys.RoleLeaf].Total != 2 {
		t.Fatalf("%v, from %+v", err, packed.Counts[keys.RoleLeaf])
	}
	single := proofOf(sevenActions(), aggregator.Selection{})
	if !reflect.DeepEqual(reread(packed.Proof).Claim, reread(single).Claim) || !reflect.DeepEqual(packed.Proof.Statements[0].Spans, single.Statements[0].Spans) {
		t.Error("the claims differ")
	}
}

func TestResumingRedoesOnlyWhatIsLostOrDamaged(t *testing.T) {
	plan := planOf(nimMatch(3, 12), aggregator.Selection{})
	p := shared
	p.Store = newStore()
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	var before aggregator.Progress
	p.OnProgress = func(progress aggregator.Progress) {
		before = progress
		if progress.Counts[keys.RoleLeaf].Done >= 3 {
			kill()
		}
	}
	if _, err := p.Prove(ctx, plan); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}

	// One stored leaf is given a valid proof of something else.
	p.OnProgress = nil
	victim := must(p.Prove(t.Context(), planOf(plan.Parts[0].Match, aggregator.Selection{Action: 1})))
	if err := p.Store.PutGroth16(victim.Proof.Statements[0], proofOf(sevenActions(), aggregator.Selection{Action: 1}).Proofs[0]); err != nil {
		t.Fatal(err)
	}
	resumed := must(p.Prove(t.Context(), plan))
	want := aggregator.Count{Total: 12, Done: 12, Reused: before.Counts[keys.RoleLeaf].Done - victim.Counts[keys.RoleLeaf].Reused}
	if err := verifier.Verify(resumed.Proof); err != nil || resumed.Counts[keys.RoleLeaf] != want {
		t.Errorf("got %+v, want %+v: %v", resumed.Counts[keys.RoleLeaf], want, err)
	}
	if named := (aggregator.Damage{Match: plan.Claim.Matches[0].Match, Action: 1}); !slices.Equal(resumed.Damaged, []aggregator.Damage{named}) {
		t.Errorf("the damaged proofs are %+v", resumed.Damaged)
	}
	again := must(p.Prove(t.Context(), plan))
	if again.Counts[keys.RoleFold].Reused != 1 || again.Counts[keys.RoleLeaf].Reused != 12 || !bytes.Equal(again.Proof.Proofs[0], resumed.Proof.Proofs[0]) {
		t.Errorf("a third run reused %+v and %+v", again.Counts[keys.RoleLeaf], again.Counts[keys.RoleFold])
	}
}

func TestImportedSetMakesNoKeys(t *testing.T) {
	made := must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
	must(made.Ensure(t.Context(), keys.ActionCircuit(nim.Game)))
	var file bytes.Buffer
	must(made.Export(t.Context(), &file, keys.AllKeys))
	imported := must(keys.Open(t.TempDir(), "league", keys.Options{}))
	must(imported.Import(t.Context(), &file, nil))

	p := aggregator.Pipeline{Keys: imported, Store: newStore()}
	if _, err := p.Prove(t.Context(), planOf(sevenActions(), aggregator.Selection{})); !errors.Is(err, keys.ErrMissing) {
		t.Errorf("with no fold key: got %v", err)
	}
	proof := must(p.Prove(t.Context(), planOf(sevenActions(), aggregator.Selection{Action: 2}))).Proof
	if err := (aggregator.Verifier{Games: games, Keys: made.Verifier()}).VerifyLevel(proof, game.LevelAction); err != nil {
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
