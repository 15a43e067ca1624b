package aggregator

import (
	"context"
	"sync"

	"github.com/turnfold/turnfold/keys"
)

// tableMemory is what every estimate of a fold's memory leaves for the tables of leaves' keys.
const tableMemory = keys.MaxTableBytes

// A tableBudget shares tableMemory among the provers of several games.
type tableBudget struct {
	mu      sync.Mutex
	spent   int64
	granted map[*keys.Prover]bool
}

// allows reports whether the prover's tables fit, and sets their memory aside if they do.
func (b *tableBudget) allows(prover *keys.Prover) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.granted[prover] && b.spent+prover.TableBytes() <= tableMemory {
		if b.granted == nil {
			b.granted = map[*keys.Prover]bool{}
		}
		b.granted[prover] = true
		b.spent += prover.TableBytes()
	}
	return b.granted[prover]
}

// expect tells a prover of leaves how many are coming, so that it can take on tables.
func (l *Local) expect(ctx context.Context, prover *keys.Prover, proofs int) error {
	if l.MaxMemory != 0 && !l.tables.allows(prover) {
		return nil
	}
	return prover.Expect(ctx, proofs)
}
