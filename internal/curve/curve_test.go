package curve

import (
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark/backend/groth16"
)

// Packages snark and mpc test the views with real keys and proofs, against gnark's own.

func TestViewsReachGnarksValues(t *testing.T) {
	t.Run("bls12_377", func(t *testing.T) { testViews(t, BLS12377) })
	t.Run("bw6_761", func(t *testing.T) { testViews(t, BW6761) })
}

func testViews[S, G1, G2 comparable](t *testing.T, c *Curve[S, G1, G2]) {
	pk := c.NewProvingKey(5)
	if got := pk.Domain(); got.N != 8 || got != c.Domain(8) {
		t.Errorf("the domain of 5 constraints is %+v", got)
	}
	pk.G1.A = []G1{c.G1.Generator}
	pk.AbsentA.Set([]bool{true, false, true})
	if *pk.AbsentA.count != 2 {
		t.Errorf("%d of the wires are counted as absent, want 2", *pk.AbsentA.count)
	}

	copied := c.CopyProvingKey(pk.Gnark)
	if !slices.Equal(copied.G1.A, pk.G1.A) || copied.Domain() != pk.Domain() {
		t.Error("the copy differs from its key")
	}
	copied.G1.A = nil
	if len(c.ProvingKey(pk.Gnark).G1.A) != 1 {
		t.Error("changing the copy changed its key")
	}

	proof := groth16.NewProof(c.ID)
	*c.Proof(proof).B = c.G2.Times(c.G2.Generator, big.NewInt(2))
	if *c.Proof(proof).B != c.G2.Sum(c.G2.Generator, c.G2.Generator) {
		t.Error("a point that was set through one view is not in the next")
	}
}

func TestFieldOfRefusesAnotherNameOrType(t *testing.T) {
	owner := &struct{ count uint64 }{count: 7}
	if got := *FieldOf[uint64](owner, "count"); got != 7 {
		t.Errorf("got %d, want 7", got)
	}
	for name, view := range map[string]func(){
		"name": func() { FieldOf[uint64](owner, "total") },
		"type": func() { FieldOf[int64](owner, "count") },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			view()
		})
	}
}
