package rankone_test

import (
	"math/big"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	r1cs "github.com/consensys/gnark/constraint/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/rankone"
	"github.com/turnfold/turnfold/internal/snark"
)

type mulAdd struct{ L, R, Addend frontend.Variable }

func (c *mulAdd) Define(api frontend.API) error {
	b, err := rankone.New(api)
	if err != nil {
		return err
	}
	b.MulAdd(c.L, c.R, c.Addend)
	return nil
}

// A cheat need not use the solver, so this puts each result to the constraint itself.
func TestMulAddHasOneResult(t *testing.T) {
	circuit, err := snark.Compile(ecc.BLS12_377, new(mulAdd))
	if err != nil {
		t.Fatal(err)
	}
	system := circuit.System().(*r1cs.R1CS)
	if system.GetNbConstraints() != 1 || system.GetNbInternalVariables() != 1 {
		t.Fatalf("%d constraints on %d new wires", system.GetNbConstraints(), system.GetNbInternalVariables())
	}
	c := system.GetR1Cs()[0]
	for _, in := range [][3]int64{{3, 5, 7}, {0, 5, 7}, {3, 0, 0}, {-1, -1, -1}} {
		want := in[0]*in[1] + in[2]
		for _, result := range []int64{want, want + 1, want - 1, -want, 0} {
			wires := []int64{1, in[0], in[1], in[2], result}
			value := func(side constraint.LinearExpression) *fr.Element {
				var sum, term fr.Element
				for _, t := range side {
					term.SetInt64(wires[t.VID])
					term.Mul(&term, &system.Coefficients[t.CID])
					sum.Add(&sum, &term)
				}
				return &sum
			}
			if holds := new(fr.Element).Mul(value(c.L), value(c.R)).Equal(value(c.O)); holds != (result == want) {
				t.Errorf("%d·%d + %d = %d holds: %t", in[0], in[1], in[2], result, holds)
			}
		}
	}
}

type longAddend struct{ Terms [299]frontend.Variable }

func (c *longAddend) Define(api frontend.API) error {
	b, err := rankone.New(api)
	if err != nil {
		return err
	}
	addend := api.Add(0, 0, c.Terms[:]...)
	api.AssertIsEqual(b.MulAdd(c.Terms[0], c.Terms[1], addend), len(c.Terms)+1)
	return nil
}

// One more term is the length at which gnark gives a sum a wire of its own.
func TestMulAddSolvesWithALongAddend(t *testing.T) {
	circuit, err := snark.Compile(ecc.BLS12_377, new(longAddend))
	if err != nil {
		t.Fatal(err)
	}
	var ones longAddend
	for i := range ones.Terms {
		ones.Terms[i] = 1
	}
	circuittest.WantAccepted(t, circuit.System().IsSolved(witnessOf(&ones)))
}

func witnessOf(assignment frontend.Circuit) witness.Witness {
	return circuittest.Must(frontend.NewWitness(assignment, fr.Modulus()))
}

const limit = 0b101001

type atMost struct{ Value frontend.Variable }

func (c *atMost) Define(api frontend.API) error {
	b, err := rankone.New(api)
	if err != nil {
		return err
	}
	b.BitsAtMost(c.Value, big.NewInt(limit))
	return nil
}

func TestBitsAtMost(t *testing.T) {
	system := circuittest.Must(snark.Compile(ecc.BLS12_377, new(atMost))).System()
	for value := -1; value <= 2*limit; value++ {
		err := system.IsSolved(witnessOf(&atMost{value}))
		if 0 <= value && value <= limit {
			circuittest.WantAccepted(t, err)
		} else {
			circuittest.WantRefused(t, err)
		}
	}
}
