//go:build slow

package cli

import (
	"fmt"
	"os"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/storage"
)

// The ceremony is for an action circuit alone, since a fold would take ten minutes.
func TestCeremonyFromContributionToProof(t *testing.T) {
	u := newCeremonyUser(t, wolf.Game)
	_, err := ceremony.Folder{Dir: "cup"}.Init([]keys.Circuit{keys.ActionCircuit(wolf.Game)}, "")
	u.check(err)
	expect := u.expect

	first := expect(0, "ceremony contribute cup --as red --json", `"receipt": "(\w+)"`)
	expect(0, "--home organiser ceremony finish cup --beacon 4815", "Phase 2 is open, with 0 contributions")
	second := expect(0, "ceremony contribute cup --as blue", `receipt.*\n(\w{64})\n$`)
	const hasKeys = `(\w{64})\nKey set "ceremony" has the keys`
	transcript := expect(0, "--home organiser ceremony finish cup --beacon 162342", hasKeys)

	expect(0, "--home organiser --keyset ceremony simulate --seed 1 -o match.json", "")
	expect(0, "--home organiser --keyset ceremony prove match.json --action 1 -o proof.json", "")
	expect(0, "--home organiser --keyset ceremony keys export -o keys.json", "")
	expect(0, "--home spectator --keyset cup keys import keys.json", "")
	expect(0, "--home spectator keys list --json", `"transcript": "`+transcript)
	expect(0, "--home spectator --keyset cup ceremony verify cup --receipt "+first+" --receipt "+second,
		`in phase 1\.\n.*in phase 2\.\nEvery key of key set "cup" is from this ceremony`)
	expect(0, "--home spectator --keyset cup verify proof.json --level action", "valid action proof")

	expect(0, "--home loner simulate --seed 1 -o other.json", "") // This makes keys, for the secret actions.
	expect(1, "--home loner --keyset local ceremony verify cup --json", `"code": "key_mismatch"`)
}

// This takes over an hour of processor time and 8 GB, which is too much even for the other slow tests.
func TestRealCeremonyOfTheLift(t *testing.T) {
	if os.Getenv("TURNFOLD_TEST_LIFT_CEREMONY") == "" {
		t.Skip("set TURNFOLD_TEST_LIFT_CEREMONY to run it")
	}
	u := newCeremonyUser(t, nim.Game)
	u.expect(0, "ceremony init first", "")
	first, _ := u.complete("first")
	u.expect(0, "ceremony init second --merge-only", "Ceremony for lift/1 and join/1")
	second, _ := u.complete("second")
	u.mergeAndVerify(first, second)
}

// A ceremony gives keys in gnark's standard form. A single party's setup makes that form in seconds.
func TestKeysOfTwoCeremoniesProveAMerge(t *testing.T) {
	u := newCeremonyUser(t, nim.Game)
	first := keys.Ceremony{Transcript: keys.Digest{1}, Phase1: 1, Phase2: 1}
	second := keys.Ceremony{Transcript: keys.Digest{2}, Phase1: 1, Phase2: 1}
	u.adoptStandardKeys(first, keys.ActionCircuit(nim.Game), aggregator.FoldCircuit(fold.Classes()[0]))
	u.adoptStandardKeys(second, aggregator.MergeCircuits()...)
	u.mergeAndVerify(first.Transcript.String(), second.Transcript.String())
}

func (u ceremonyUser) organisersSet() *keys.Set {
	set, err := keys.Open("organiser", "cup", keys.Options{})
	u.check(err)
	return set
}

// adoptStandardKeys gives the organiser new keys, as if they were a ceremony's.
func (u ceremonyUser) adoptStandardKeys(from keys.Ceremony, circuits ...keys.Circuit) {
	kernel, err := backend.Choose("")
	u.check(err)
	var pairs []keys.Pair
	for _, c := range circuits {
		compiled, err := snark.Compile(c.Curve, c.New())
		u.check(err)
		pk, vk, err := snark.Setup(u.Context(), compiled, kernel, snark.SetupOptions{Form: snark.Standard})
		u.check(err)
		pairs = append(pairs, keys.Pair{Circuit: c.Name, Compiled: compiled, Proving: pk, Verifying: vk})
	}
	u.check(u.organisersSet().Adopt(u.Context(), from, pairs))
}

// mergeAndVerify merges two turns with the organiser's keys, and checks that verify names
// the transcript of each key, at home and for someone who has only an export.
func (u ceremonyUser) mergeAndVerify(first, second string) {
	merged, err := u.mergeTwoTurns().Marshal()
	u.check(err)
	u.check(os.WriteFile("merged.json", merged, 0o666))
	origins := func(claim, check string) (pattern string) {
		const line = `  keys +%s\S* \w+, %sfrom ceremony %.32s \(1 \+ 1 contributions\), %s\n`
		pattern += fmt.Sprintf(line, "nim/", claim, first, check)
		pattern += fmt.Sprintf(line, "fold/", claim, first, check)
		pattern += fmt.Sprintf(line, "lift/", claim, second, check)
		return pattern + fmt.Sprintf(line, "join/", claim, second, check)
	}
	u.expect(0, "--home organiser --keyset cup verify merged.json", origins("", "checked here"))
	u.expect(0, "--home organiser --keyset cup keys export -o keys.json", "")
	u.expect(0, "--home spectator --keyset cup keys import keys.json", "")
	claimed := origins("imported, said to be ", "not checked here")
	u.expect(0, "--home spectator --keyset cup verify merged.json", claimed)
	u.expect(0, "--home nobody verify merged.json --keys keys.json", claimed)
}

// mergeTwoTurns returns the merged proof of a whole match that has two turns.
func (u ceremonyUser) mergeTwoTurns() *aggregator.Proof {
	ctx := u.Context()
	set := u.organisersSet()
	store, err := storage.Open(u.TempDir(), storage.Options{})
	u.check(err)
	defer func() { u.check(store.Close()) }()
	pipeline := aggregator.Pipeline{Keys: set, Store: store, Executor: &aggregator.Local{Keys: set}}
	prove := func(plan *aggregator.Plan, err error) *aggregator.Proof {
		u.check(err)
		result, err := pipeline.Prove(ctx, plan)
		u.check(err)
		return result.Proof
	}

	played, err := game.Simulation{Game: nim.Game, Seed: 1, Actions: 6}.Play(ctx, nil)
	u.check(err)
	var turns []*aggregator.Proof
	for turn := 1; turn <= 2; turn++ {
		selection := aggregator.Selection{Turn: turn}
		turns = append(turns, prove(aggregator.NewPlan(u.games, set.Verifier(), &played.Match, selection)))
	}
	return prove(aggregator.Verifier{Games: u.games, Keys: set.Verifier()}.PlanMerge(turns...))
}
