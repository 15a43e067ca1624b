package seasons

import (
	"context"
	"runtime"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// lookEvery is how often a round that stands back looks whether the queue has caught up.
const lookEvery = 100 * time.Millisecond

// awaitIdle returns once no job has a proof to make.
func (k *Keeper) awaitIdle(ctx context.Context) error {
	for {
		if jobs, _ := k.Queue.Depth(); jobs == 0 {
			return ctx.Err()
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// behindJobs is an executor that starts a proof only while the queue is idle. So a live match waits for no more
// than the proofs in hand.
type behindJobs struct {
	aggregator.AssignedProver
	keeper *Keeper
}

func (b behindJobs) ProveLeaves(
	ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	return inTurns(ctx, b, circuit, witnesses, done, b.AssignedProver.ProveLeaves)
}

func (b behindJobs) ProveAssigned(
	ctx context.Context, circuit keys.Circuit, all []aggregator.Assigned, done func(int, aggregator.Groth16) error,
) error {
	return inTurns(ctx, b, circuit, all, done, b.AssignedProver.ProveAssigned)
}

func (b behindJobs) ProveStep(
	ctx context.Context, s aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	if err := b.keeper.awaitIdle(ctx); err != nil {
		return nil, err
	}
	return b.AssignedProver.ProveStep(ctx, s, children)
}

// Preload does nothing, since it would put a season's keys in the place of those that a job is using.
func (behindJobs) Preload(context.Context, keys.Circuit) {}

// inTurns gives prove a few witnesses at a time, each time that the queue is idle.
func inTurns[Witness any](
	ctx context.Context, b behindJobs, circuit keys.Circuit, all []Witness, done func(int, aggregator.Groth16) error,
	prove func(context.Context, keys.Circuit, []Witness, func(int, aggregator.Groth16) error) error,
) error {
	turn := max(runtime.GOMAXPROCS(0), b.Lookahead())
	for first := 0; first < len(all); first += turn {
		if err := b.keeper.awaitIdle(ctx); err != nil {
			return err
		}
		doneInTurn := func(i int, proof aggregator.Groth16) error { return done(first+i, proof) }
		if err := prove(ctx, circuit, all[first:min(first+turn, len(all))], doneInTurn); err != nil {
			return err
		}
	}
	return nil
}
