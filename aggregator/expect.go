package aggregator

import "context"

// Expect loads the keys of the first fold of so many actions, for a caller that proves
// them outside a [Pipeline]. It makes no keys, and leaves any error for the fold to meet.
//
// They take the place of the latest fold's, which are kept beside leaves in the same way.
func (l *Local) Expect(ctx context.Context, actions int) {
	classes, err := Pipeline{Keys: l.Keys, MaxMemory: l.MaxMemory}.classes()
	if err != nil {
		return
	}
	circuit := FoldCircuit(narrowest(classes, actions))
	if _, err := l.Keys.Verifier().Key(circuit.Name); err == nil {
		_, _ = l.fold.load(ctx, l.Keys, circuit)
	}
}
