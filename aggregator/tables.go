package aggregator

import (
	"context"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/keys"
)

// tableMemory is what every estimate of a fold's memory leaves for the tables of leaves' keys.
const tableMemory = keys.MaxTableBytes

// A tableBudget shares tableMemory among the provers of several games.
type tableBudget struct {
	mu      sync.Mutex
	provers []*keys.Prover
}

// expect tells a prover of leaves how many are coming, so that it can take on tables.
// Under a limit on memory it does so only if they would fit beside the others' tables.
func (l *Local) expect(ctx context.Context, prover *keys.Prover, proofs int) error {
	if l.MaxMemory == 0 {
		return prover.Expect(ctx, proofs)
	}
	// While one call is loading or making tables, the others prove without.
	budget := &l.tables
	if !budget.mu.TryLock() {
		return nil
	}
	defer budget.mu.Unlock()
	if !slices.Contains(budget.provers, prover) {
		budget.provers = append(budget.provers, prover)
	}
	var needed int64
	for _, other := range budget.provers {
		if other == prover || other.UsesTables() {
			needed += other.TableBytes()
		}
	}
	if needed > tableMemory {
		return nil
	}
	return prover.Expect(ctx, proofs)
}
