package aggregator_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/storage"
)

// A game server proves a finished match, files the proof, and verifies it. Here must
// panics on an error.
func Example() {
	ctx := context.Background()
	games := game.Games{arena.Game}
	match := &must(game.Simulation{Game: arena.Game, Seed: 1, Actions: 4}.Play(ctx, nil)).Match

	// A server keeps its home, and so makes its keys only once.
	home := must(os.MkdirTemp("", "turnfold"))
	defer func() { _ = os.RemoveAll(home) }()
	set := must(keys.Open(home, keys.Local, keys.Options{}))
	store := must(storage.Open(filepath.Join(home, "store"), storage.Options{}))
	defer func() { _ = store.Close() }()

	// The plan replays the match, so an illegal action is named before any long work.
	plan := must(aggregator.NewPlan(games, set.Verifier(), match, aggregator.Selection{}))

	// Cancel ctx to stop. The store keeps each finished proof, and the next run resumes.
	var shown string
	pipeline := aggregator.Pipeline{Keys: set, Store: store, OnProgress: func(p aggregator.Progress) {
		leaves := p.Counts[keys.RoleLeaf]
		folds := p.Counts[keys.RoleFold]
		status := fmt.Sprintf("proved %d of %d actions and %d of %d folds",
			leaves.Done, leaves.Total, folds.Done, folds.Total)
		if status != shown {
			fmt.Println(status)
		}
		shown = status
	}}
	result := must(pipeline.Prove(ctx, plan))
	record := must(store.Save(plan, result.Proof))

	verifier := aggregator.Verifier{Games: games, Keys: set.Verifier()}
	if err := verifier.Verify(must(store.Proof(record))); err != nil {
		panic(err)
	}
	fmt.Printf("verified a %s of %d actions\n", record.Level, record.Actions)
	// Output:
	// proved 0 of 4 actions and 0 of 1 folds
	// proved 1 of 4 actions and 0 of 1 folds
	// proved 2 of 4 actions and 0 of 1 folds
	// proved 3 of 4 actions and 0 of 1 folds
	// proved 4 of 4 actions and 0 of 1 folds
	// proved 4 of 4 actions and 1 of 1 folds
	// verified a game of 4 actions
}

// A leaderboard needs only its own verifying keys and the rules: no home, no store
// and no proving key.
func ExampleVerifier_Verify() {
	// These are the files that "turnfold keys export" and "turnfold prove" write.
	keyFile, proofFile := exportedKeysAndProof()

	verifier := aggregator.Verifier{
		Games: game.Games{arena.Game},
		Keys:  must(keys.ReadVerifier(strings.NewReader(keyFile))),
	}
	// A cheat claims that the match was played in another competition.
	altered := strings.Replace(proofFile, `"context": ""`, `"context": "world-final"`, 1)
	for _, submitted := range []string{proofFile, altered} {
		proof := must(aggregator.ReadProof(strings.NewReader(submitted)))
		err := verifier.Verify(proof)
		switch {
		case errors.Is(err, aggregator.ErrInvalid):
			fmt.Println("refused")
		case err != nil:
			fmt.Println("cannot be judged here:", err)
		default:
			// Only now may the claim be believed. Count it once by its match ID.
			result := proof.Claim.Matches[0]
			fmt.Printf("a match of %s, ended by %s\n", result.Game, *result.EndedBy)
		}
	}
	// Output:
	// a match of arena, ended by play
	// refused
}

// exportedKeysAndProof proves a game of one action, which needs no fold.
func exportedKeysAndProof() (keyFile, proofFile string) {
	ctx := context.Background()
	match := &must(game.Simulation{Game: arena.Game, Seed: 1, Actions: 1}.Play(ctx, nil)).Match
	home := must(os.MkdirTemp("", "turnfold"))
	defer func() { _ = os.RemoveAll(home) }()
	set := must(keys.Open(home, keys.Local, keys.Options{}))
	store := must(storage.Open(filepath.Join(home, "store"), storage.Options{}))
	defer func() { _ = store.Close() }()

	plan := must(aggregator.NewPlan(game.Games{arena.Game}, nil, match, aggregator.Selection{Action: 1}))
	result := must(aggregator.Pipeline{Keys: set, Store: store}.Prove(ctx, plan))
	var exported bytes.Buffer
	must(set.Export(ctx, &exported, keys.VerifyingKeys))
	return exported.String(), string(must(result.Proof.Marshal()))
}

// An operator has been sent the proofs of some games, without their matches, and publishes one proof of them all.
// The turns of one game are merged in the same way.
func ExampleVerifier_PlanMerge() {
	// The set must have the keys with which the proofs were made. The first merge adds those of the lift and the join.
	set := must(keys.Open("home", keys.Local, keys.Options{}))
	store := must(storage.Open(filepath.Join("home", "store"), storage.Options{}))
	defer func() { _ = store.Close() }()

	paths := must(filepath.Glob("inbox/*.json"))
	var proofs []*aggregator.Proof
	for _, path := range paths {
		file := must(os.ReadFile(path))
		proofs = append(proofs, must(aggregator.ReadProof(bytes.NewReader(file))))
	}

	// The plan verifies every proof, so a false one is refused before any long work.
	verifier := aggregator.Verifier{Games: game.Games{arena.Game}, Keys: set.Verifier()}
	plan, err := verifier.PlanMerge(proofs...)
	if conflict, isConflict := errors.AsType[*aggregator.Conflict](err); isConflict {
		fmt.Println(paths[conflict.First], "and", paths[conflict.Second], "cannot go together:", err)
		return
	}
	if err != nil {
		panic(err)
	}

	result := must(aggregator.Pipeline{Keys: set, Store: store}.Prove(context.Background(), plan))
	if err := os.WriteFile("tournament.json", must(result.Proof.Marshal()), 0o644); err != nil {
		panic(err)
	}
}
