//go:build unix && slow

package main_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// Only the server runs under the detector, and it is asked for no keys and no fold:
// without IFMA those would take it minutes. A race makes it exit with status 66.
func TestServeUnderTheRaceDetector(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ctx := t.Context()
	server := d.command(serveLine)
	server.Path = filepath.Join(t.TempDir(), "turnfold")
	succeed(t, exec.CommandContext(ctx, "go", "build", "-race", "-o", server.Path, "."))
	url := d.listen(server)
	api, err := client.New(url)
	d.check(err)
	api.Token = proverToken
	proofs := d.openCup(3)

	var users errgroup.Group
	for _, proof := range append(proofs, proofs...) {
		users.Go(func() error {
			_, submitErr := api.Submit(ctx, "cup", proof)
			_, readErr := api.Standings(ctx, "cup")
			return errors.Join(submitErr, readErr)
		})
	}
	for seed := range int64(2) {
		played, err := game.Simulation{Game: arena.Game, Seed: seed, Actions: 2}.Play(ctx, nil)
		d.check(err)
		users.Go(func() error {
			job, err := api.PostMatch(ctx, &game.Match{Agreement: played.Match.Agreement})
			if err == nil {
				job, err = api.PostActions(ctx, job.Match, played.Match.Actions[0])
			}
			for ; err == nil && job.State == client.Proving; time.Sleep(50 * time.Millisecond) {
				job, err = api.Job(ctx, job.Match)
			}
			if err == nil && job.Proved != 1 {
				err = fmt.Errorf("the job is %+v", job)
			}
			return err
		})
	}
	for _, path := range []string{"/metrics", "/competitions/cup", "/v1/competitions/cup/matches"} {
		fetch(t, url+path)
	}
	d.expect(0, "competition update cup --max-per-pair 9")
	d.expect(0, "backup -o backup.zip")
	d.check(users.Wait())
	d.expect(0, "competition audit cup", "proofs of 3 matches")

	if err := errors.Join(server.Process.Signal(os.Interrupt), server.Wait()); err != nil {
		t.Errorf("%v: %s", err, server.Stderr)
	}
}
