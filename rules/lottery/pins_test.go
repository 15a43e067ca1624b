package lottery

import (
	"fmt"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/snark"
)

// compilePinned returns a circuit's size, and fails the test unless its digest is the first pin.
func compilePinned(t *testing.T, circuit *game.Circuit, pinned []string) (constraints int) {
	t.Helper()
	compiled, err := snark.Compile(ecc.BLS12_377, circuit)
	check(t, err)
	if digest := fmt.Sprintf("%x", compiled.Digest()); digest != pinned[0] {
		t.Errorf("it compiles to %s, and is pinned as %s", digest, pinned[0])
	}
	return compiled.System().GetNbConstraints()
}

func TestTheActionIsAsPinned(t *testing.T) {
	t.Parallel()
	compilePinned(t, game.NewCircuit(Game), pins.Action)
}

func TestThePackIsAsPinnedAndATicketCostsAtMostItsTarget(t *testing.T) {
	t.Parallel()
	circuittest.SkipIfShort(t)
	const tickets, target = 1000, 40_000
	constraints := compilePinned(t, game.NewPackCircuit(Game), pins.Pack)
	packsOf := func(actions int) int { return (actions + Game.PackSize - 1) / Game.PackSize }
	packs := packsOf(tickets) + packsOf(Actions(tickets)-tickets) // the draw starts a new one
	cost := packs * constraints / tickets
	t.Logf("%d packs of %d constraints are %d for each ticket", packs, constraints, cost)
	if cost > target {
		t.Errorf("a ticket costs %d constraints", cost)
	}
}
