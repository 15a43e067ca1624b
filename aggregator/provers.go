package aggregator

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/keys"
)

// A proverCache keeps the provers of one role that [Local] has loaded.
type proverCache struct {
	mu     sync.Mutex
	byName map[string]*keys.Prover
}

func (c *proverCache) load(ctx context.Context, set *keys.Set, circuit keys.Circuit) (*keys.Prover, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if prover := c.byName[circuit.Name]; prover != nil {
		return prover, nil
	}
	// Only the provers of leaves are small enough to keep several of. Any other is
	// dropped before the next is loaded.
	if c.byName == nil || circuit.Role != keys.RoleLeaf {
		c.byName = map[string]*keys.Prover{}
	}
	prover, err := set.Prover(ctx, circuit)
	if err != nil {
		return nil, err
	}
	c.byName[circuit.Name] = prover
	return prover, nil
}

// drop lets go of the provers. It collects them at once, so that the next keys can take their memory.
func (c *proverCache) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.byName) > 0 {
		c.byName = nil
		runtime.GC()
	}
}

// A tableBudget shares [cost.TableMemory] among the provers of several games' leaves.
type tableBudget struct {
	mu      sync.Mutex
	provers []*keys.Prover
}

// expect calls [keys.Prover.Expect], if the prover's tables would fit beside those in use.
func (b *tableBudget) expect(ctx context.Context, prover *keys.Prover, proofs int) error {
	// While one call is loading or making tables, the others prove without.
	if !b.mu.TryLock() {
		return nil
	}
	defer b.mu.Unlock()
	if !slices.Contains(b.provers, prover) {
		b.provers = append(b.provers, prover)
	}
	var needed int64
	for _, other := range b.provers {
		if other == prover || other.UsesTables() {
			needed += other.TableBytes()
		}
	}
	if needed > cost.TableMemory {
		return nil
	}
	return prover.Expect(ctx, proofs)
}
