package fold

import (
	"errors"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	outer "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/permutation/poseidon2"

	"github.com/turnfold/turnfold/internal/rankone"
)

// A variable is an element of Fp, which is both the base field of BLS12-377 and
// the scalar field of BW6-761. Nothing in the circuit is emulated.
type variable = frontend.Variable

// A builder is gnark's API with the few additions that the fold is built from.
type builder struct {
	frontend.API
	rankone.Builder
	digestPermutation *poseidon2.Permutation
}

func newBuilder(api frontend.API) (builder, error) {
	registerHints()
	rankOne, err := rankone.New(api)
	if err != nil || api.Compiler().Field().Cmp(outer.Modulus()) != 0 {
		return builder{}, errors.New("fold: the circuit compiles only to R1CS over BW6-761")
	}
	permutation, err := poseidon2.NewPoseidon2FromParameters(api, digestWidth, fullRounds, digestPartialRounds)
	if err != nil {
		return builder{}, err
	}
	return builder{api, rankOne, permutation}, nil
}

func (b builder) assertEqualIf(condition, x, y variable) {
	b.AssertProduct(b.Sub(x, y), condition, 0)
}

// choose returns x if the bit is 1 and y if it is 0.
func (b builder) choose(bit, x, y variable) variable {
	if known, isConstant := b.Compiler().ConstantValue(bit); isConstant && known.Sign() != 0 {
		return x
	}
	return b.MulAdd(b.Sub(x, y), bit, y)
}

// total returns the sum of the terms in one pass over them.
func (b builder) total(terms []variable) variable {
	return b.Add(0, 0, terms...)
}

// hint returns n wires that the prover is free to choose. An honest one calls f.
func (b builder) hint(f solver.Hint, n int, inputs ...variable) []variable {
	outputs, err := b.Compiler().NewHint(f, n, inputs...)
	check(err)
	return outputs
}

// constant returns x in a form that gnark accepts as a variable.
func constant(x fp.Element) variable {
	return outer.Element(x)
}

// check panics on an error that only a mistake in this package can cause.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
