package server

import (
	"context"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// stageOfRole labels the time of a whole call to the executor.
var stageOfRole = map[keys.Role]keys.Stage{
	keys.RoleLeaf: "leaves",
	keys.RoleFold: "fold",
	keys.RoleLift: "lift",
	keys.RoleJoin: "join",
}

// A timedExecutor adds the proofs that it makes, and their times, to the server's metrics.
type timedExecutor struct {
	aggregator.Executor
	metrics *metrics
}

func (t timedExecutor) ProveLeaves(
	ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	ctx, succeeded := t.begin(ctx, keys.RoleLeaf, circuit.Name)
	if err := t.Executor.ProveLeaves(ctx, circuit, witnesses, done); err != nil {
		return err
	}
	succeeded(len(witnesses))
	return nil
}

func (t timedExecutor) ProveStep(
	ctx context.Context, s aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	ctx, succeeded := t.begin(ctx, s.Role(), s.Key().Circuit)
	proof, err := t.Executor.ProveStep(ctx, s, children)
	if err != nil {
		return nil, err
	}
	succeeded(1)
	return proof, nil
}

// begin starts to time a call. The stages of any proof that is made in this process under the
// new context are timed too. The call itself is counted only by succeeded.
func (t timedExecutor) begin(
	ctx context.Context, role keys.Role, circuit string,
) (traced context.Context, succeeded func(proofs int)) {
	observe := func(stage keys.Stage, took time.Duration) {
		t.metrics.provingTime.WithLabelValues(string(stage), circuit).Observe(took.Seconds())
	}
	started := time.Now()
	succeeded = func(proofs int) {
		observe(stageOfRole[role], time.Since(started))
		t.metrics.proofs.WithLabelValues(circuit).Add(float64(proofs))
	}
	return aggregator.WithTrace(ctx, observe), succeeded
}
