package snark

import (
	"errors"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
)

// checkedChain squares a number again and again, and checks each square as it goes.
type checkedChain struct {
	Start   frontend.Variable `gnark:",public"`
	Squares [4]frontend.Variable
}

func (c *checkedChain) Define(api frontend.API) error {
	x := c.Start
	for _, square := range c.Squares {
		x = api.Mul(x, x)
		api.AssertIsEqual(api.FromBinary(api.ToBinary(x, 20)...), square)
	}
	return nil
}

func TestSolverMeetsEveryCheckInItsNewOrder(t *testing.T) {
	for _, curve := range []ecc.ID{ecc.BLS12_377, ecc.BW6_761} {
		circuit := must(Compile(curve, new(checkedChain)))
		pk, vk, err := Setup(t.Context(), circuit, usual, SetupOptions{})
		if err != nil {
			t.Fatal(err)
		}
		prover := must(NewProver(circuit, pk, vk, usual))
		for wrong, want := range []error{ErrUnsatisfied, ErrUnsatisfied, ErrUnsatisfied, ErrUnsatisfied, nil} {
			chain := checkedChain{Start: 2, Squares: [4]frontend.Variable{4, 16, 256, 65536}}
			if want != nil {
				chain.Squares[wrong] = 5
			}
			w := must(frontend.NewWitness(&chain, curve.ScalarField()))
			if _, err := prover.Prove(t.Context(), w, Options{}); !errors.Is(err, want) {
				t.Errorf("on %s with square %d wrong: got %v", curve, wrong, err)
			}
		}
	}
}
