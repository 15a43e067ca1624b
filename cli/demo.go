package cli

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/storage"
)

// demoActions are enough for a few turns, and fit fold/17, whose keys take only seconds to make.
const demoActions = 20

func (p *program) demo() *urfave.Command {
	return p.command(command{
		name: "demo", summary: "play a short game, prove it, store the proof and verify it",
		proves:  true,
		example: "demo",
		flags:   []urfave.Flag{p.gameFlag(), seedFlag("random"), outputFlag("also write the proof to `FILE`")},
		run:     demo,
	})
}

func demo(c call) error {
	g, err := c.game()
	if err != nil {
		return err
	}
	job, err := c.newJob()
	if err != nil {
		return err
	}
	seed := rand.Int64()
	if c.IsSet("seed") {
		seed = c.Int64("seed")
	}
	return c.withStore(func(store *storage.Store) error {
		story := c.newStory(true)
		played, err := game.Simulation{Game: g, Seed: seed, Actions: demoActions, Keys: job.pipeline.Keys}.Play(c.Context.Context, story.tell)
		if err != nil {
			return err
		}
		story.close(played.Position)
		if !c.json {
			fmt.Fprintln(c.stdout)
		}
		job.started = time.Now()
		plan, err := aggregator.NewPlan(c.games, job.pipeline.Keys.Verifier(), &played.Match, aggregator.Selection{})
		if err != nil {
			return err
		}
		proved, record, err := job.prove(store, plan)
		if err != nil {
			return err
		}
		return c.finishDemo(store, record, proved)
	})
}

// finishDemo verifies what the store holds, as a leaderboard would.
func (c call) finishDemo(store *storage.Store, record storage.Record, proved proveResult) error {
	proof, err := store.Proof(record)
	if err != nil {
		return err
	}
	started := time.Now()
	verifier, err := c.verifier()
	if err == nil {
		err = verifier.Verify(proof)
	}
	if err != nil {
		return err
	}
	took := time.Since(started)
	result := struct {
		proveResult
		Valid   bool                 `json:"valid"`
		Matches []aggregator.Summary `json:"matches"`
	}{proved, true, proof.Claim.Summaries()}
	return report(c, result, func(w io.Writer) {
		proved.describe(w)
		fmt.Fprintf(w, "\nVerified in %d ms, without the actions:\n", took.Milliseconds())
		c.roster().describeClaim(w, record.Summary)
	})
}
