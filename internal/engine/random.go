package engine

import "github.com/turnfold/turnfold/internal/arith"

const randomTag arith.Tag = "random"

// Random is where a step function's random numbers come from.
type Random struct {
	// IsFresh holds if the action has a roll to take them from.
	IsFresh arith.Bool
	*arith.Stream
}

// NewRandom returns the numbers that follow from a seed. They cost nothing until they are used.
func NewRandom(isFresh arith.Bool, seed arith.Value) Random {
	return Random{IsFresh: isFresh, Stream: arith.NewStream(randomTag, seed)}
}
