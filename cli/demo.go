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
		name:    "demo",
		summary: "play a short game, prove it, store the proof and verify it",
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
	simulation := game.Simulation{Game: g, Seed: rand.Int64(), Actions: demoActions, Keys: job.pipeline.Keys}
	if g.Seats == 1 {
		simulation.Actions = 0 // A solo match that is cut short has no score worth showing.
	}
	if c.IsSet("seed") {
		simulation.Seed = c.Int64("seed")
	}
	return c.withStore(func(store *storage.Store) error {
		played, err := c.playDemo(simulation)
		if err != nil {
			return err
		}
		job.started = time.Now() // The time to prove leaves out the time to play.
		plan, err := job.pipeline.NewPlan(c.Context.Context, c.games, &played.Match, aggregator.Selection{})
		if err != nil {
			return err
		}
		proved, record, err := job.prove(store, plan)
		if err != nil {
			return err
		}
		return c.finishDemo(store, record, proved, played.Position.Reason())
	})
}

// playDemo has the bots play a match, and narrates it.
func (c call) playDemo(simulation game.Simulation) (*game.Hotseat, error) {
	transcript := c.newPrintedTranscript()
	played, err := simulation.Play(c.Context.Context, transcript.add)
	if err != nil {
		return nil, err
	}
	transcript.printEnd(played.Position)
	if !c.json {
		fmt.Fprintln(c.stdout)
	}
	return played, nil
}

type demoResult struct {
	proveResult
	Valid   bool                 `json:"valid"`
	Matches []aggregator.Summary `json:"matches"`
	// Reason says why the match ended. It comes from playing it, and is not in the proof.
	Reason string `json:"reason,omitzero"`
}

// finishDemo verifies what the store holds, as a leaderboard would.
func (c call) finishDemo(store *storage.Store, record storage.Record, proved proveResult, reason string) error {
	proof, err := store.Proof(record)
	if err != nil {
		return err
	}
	started := time.Now()
	verifier, err := c.verifier()
	if err != nil {
		return err
	}
	if err := verifier.Verify(proof); err != nil {
		return err
	}
	took := time.Since(started)
	result := demoResult{proveResult: proved, Valid: true, Matches: proof.Claim.Summaries(), Reason: reason}
	return report(c, result, func(w io.Writer) {
		proved.describe(w)
		fmt.Fprintf(w, "\nVerified in %d ms, without the actions:\n", took.Milliseconds())
		c.playerNames().describeClaim(w, record.Summary)
	})
}
