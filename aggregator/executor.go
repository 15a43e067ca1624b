package aggregator

import (
	"context"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// An Executor makes the Groth16 proof of each step. It returns only proofs that gnark's
// verifier has accepted for their statements. [Local] is the executor of this process.
type Executor interface {
	// ProveLeaves proves leaves of one circuit, in any order. It calls done with each proof
	// and the index of its witness as soon as it has it, perhaps from several goroutines.
	ProveLeaves(
		ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(i int, proof Groth16) error,
	) error

	// ProveStep proves a statement of any other role from its children, which are in order.
	ProveStep(ctx context.Context, s Statement, children []Child) (Groth16, error)

	// Preload readies a circuit's keys for proofs that are soon to come, or does nothing. It may
	// be called during any other method. It makes no keys, and leaves errors for proving to meet.
	Preload(ctx context.Context, circuit keys.Circuit)

	// Lookahead is 0 for an executor on this machine, which is given one call at a time. One
	// of many machines would stand idle that way, so it returns how many leaves it may be
	// asked for before it has proved any, and its methods are then called concurrently.
	Lookahead() int
}

// A Child is a finished step, whose proof a step above it verifies.
type Child struct {
	Statement Statement
	Proof     Groth16
}

type traceKey struct{}

// WithTrace returns a context under which [Local] tells trace, in place of its own
// Options.Trace, what each stage of a proof took. Other executors do not call it.
func WithTrace(ctx context.Context, trace func(keys.Stage, time.Duration)) context.Context {
	return context.WithValue(ctx, traceKey{}, trace)
}

func traceOf(ctx context.Context) (trace func(keys.Stage, time.Duration), isSet bool) {
	trace, isSet = ctx.Value(traceKey{}).(func(keys.Stage, time.Duration))
	return trace, isSet
}
