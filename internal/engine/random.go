package engine

import "github.com/turnfold/turnfold/internal/arith"

const randomTag arith.Tag = "random/"

// Random is where a step function's random numbers come from.
type Random struct {
	// IsFresh holds if the action has a roll to take them from.
	IsFresh arith.Bool
	Seed    arith.Value

	streams map[string]*arith.Stream
}

// Stream returns the numbers for one kind's rules, or with "" for the rest. A pack leaves
// out the rules of some kinds, and that must not shift the numbers that the others get.
func (r *Random) Stream(kind string) *arith.Stream {
	if r.streams == nil {
		r.streams = map[string]*arith.Stream{}
	}
	if r.streams[kind] == nil {
		r.streams[kind] = arith.NewStream(randomTag+arith.Tag(kind), r.Seed)
	}
	return r.streams[kind]
}
