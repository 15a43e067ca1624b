//go:build unix && slow

package main_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// Only the server runs under the detector. It is asked for no keys and no fold, which
// would take it minutes without IFMA.
func TestServeUnderTheRaceDetector(t *testing.T) {
	skipIfShort(t, "it builds the program again, with the race detector")
	t.Parallel()
	ctx := t.Context()
	u := newUser(t)
	serve := u.command(serveCommand)
	serve.Path = filepath.Join(t.TempDir(), "turnfold")
	stdoutOf(t, exec.CommandContext(ctx, "go", "build", "-race", "-o", serve.Path, "."))
	server := startServer(t, serve)
	api := server.proverClient()
	proofs := u.openCup(3)

	// Each result is submitted twice, while two jobs are proved.
	var clients errgroup.Group
	for _, proof := range slices.Concat(proofs, proofs) {
		clients.Go(func() error { return submitAndReadStandings(ctx, api, proof) })
	}
	for seed := range int64(2) {
		played, err := game.Simulation{Game: arena.Game, Seed: seed, Actions: 2}.Play(ctx, nil)
		check(t, err)
		clients.Go(func() error { return haveFirstActionProved(ctx, api, &played.Match) })
	}

	// Meanwhile, visitors read pages and the operator works.
	for _, path := range []string{"/metrics", "/competitions/cup", "/v1/competitions/cup/matches"} {
		fetch(t, server.url+path)
	}
	u.succeeds("competition update cup --max-per-pair 9")
	u.succeeds("backup -o backup.zip")

	check(t, clients.Wait())
	u.succeeds("competition audit cup", "proofs of 3 matches")
	server.interrupt() // After a race, the detector makes the server end with status 66.
}

func submitAndReadStandings(ctx context.Context, api *client.Client, proof *aggregator.Proof) error {
	if _, err := api.Submit(ctx, "cup", proof); err != nil {
		return err
	}
	_, err := api.Standings(ctx, "cup")
	return err
}

// haveFirstActionProved opens a job with only a match's first action, and waits for its leaf.
func haveFirstActionProved(ctx context.Context, api *client.Client, match *game.Match) error {
	job, err := api.PostMatch(ctx, &game.Match{Agreement: match.Agreement})
	if err != nil {
		return err
	}
	job, err = api.PostActions(ctx, job.Match, match.Actions[0])
	if err != nil {
		return err
	}
	for job.State == client.Proving {
		time.Sleep(pollInterval)
		job, err = api.Job(ctx, job.Match)
		if err != nil {
			return err
		}
	}
	if job.Proved != 1 {
		return fmt.Errorf("the job is %+v", job)
	}
	return nil
}
