package sponge

import (
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bn254fr "github.com/consensys/gnark-crypto/ecc/bn254/fr"
	bn254poseidon "github.com/consensys/gnark-crypto/ecc/bn254/fr/poseidon2"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
)

// A function is a circuit that maps In to Out.
type function struct {
	In, Out []frontend.Variable
	apply   func(api frontend.API, in []frontend.Variable) []frontend.Variable
}

func (f *function) Define(api frontend.API) error {
	for i, result := range f.apply(api, slices.Clone(f.In)) {
		api.AssertIsEqual(result, f.Out[i])
	}
	return nil
}

func (f function) wantSolved(t *testing.T, curve ecc.ID) {
	t.Helper()
	witness, err := frontend.NewWitness(&f, curve.ScalarField())
	if err != nil {
		t.Fatal(err)
	}
	system, err := frontend.Compile(curve.ScalarField(), r1cs.NewBuilder, &f)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := system.Solve(witness); err != nil {
		t.Error(err)
	}
}

// gnark-crypto has a wide Poseidon2 only on BN254, so our rounds run there with its constants.
func TestPermutationMatchesGnarkCrypto(t *testing.T) {
	t.Run("width 4", func(t *testing.T) { matchGnarkCrypto(t, 4, 56) })
	t.Run("width 12", func(t *testing.T) { matchGnarkCrypto(t, 12, 57) })
}

func matchGnarkCrypto(t *testing.T, width, partialRounds int) {
	parameters := bn254poseidon.NewParameters(width, fullRounds, partialRounds)
	roundKeys := asVariables(parameters.RoundKeys)
	for i, keys := range parameters.RoundKeys {
		if keys[1].IsZero() { // A partial round is padded with zeros.
			roundKeys[i] = roundKeys[i][:1]
		}
	}
	diagonal := asVariables([][]bn254fr.Element{parameters.DiagM1})[0]

	in := make([]bn254fr.Element, width)
	for i := range in {
		in[i].SetInt64(int64(i - 1))
	}
	out := slices.Clone(in)
	if err := bn254poseidon.NewPermutation(width, fullRounds, partialRounds).Permutation(out); err != nil {
		t.Fatal(err)
	}
	both := asVariables([][]bn254fr.Element{in, out})
	apply := func(api frontend.API, state []frontend.Variable) []frontend.Variable {
		permutation[frontend.Variable]{wires{api}, 2, roundKeys, diagonal}.permute(state)
		return state
	}
	function{both[0], both[1], apply}.wantSolved(t, ecc.BN254)
}

func TestNativeSpongeMatchesTheCircuit(t *testing.T) {
	const length = 30 // This is more than one block, both ways.
	in := make([]fr.Element, length)
	for i := range in {
		in[i].SetInt64(int64(i - 1))
	}
	native := NativeBLS12377(Tag("test"))
	native.Absorb(in...)
	out := make([]fr.Element, length)
	for i := range out {
		out[i] = native.Squeeze()
	}
	both := asVariables([][]fr.Element{in, out})
	apply := func(api frontend.API, values []frontend.Variable) []frontend.Variable {
		s := OverBLS12377(api, Tag("test"))
		s.Absorb(values...)
		for i := range values {
			values[i] = s.Squeeze()
		}
		return values
	}
	function{both[0], both[1], apply}.wantSolved(t, ecc.BLS12_377)
}

func TestEveryOutputDependsOnTheTagAndEveryInput(t *testing.T) {
	const length = 50 // This is more than two blocks, both ways.
	seen := map[fr.Element]bool{}
	draw := func(tag string, message []fr.Element) {
		s := NativeBLS12377(Tag(tag))
		s.Absorb(message...)
		for i := range length {
			out := s.Squeeze()
			if seen[out] {
				t.Fatalf("output %d repeats after %d others", i, len(seen))
			}
			seen[out] = true
		}
	}
	draw("test", make([]fr.Element, length))
	draw("another tag", make([]fr.Element, length))
	for i := range length {
		message := make([]fr.Element, length)
		message[i].SetOne()
		draw("test", message)
	}
}

// The capacity is all that an attacker cannot choose or see.
func TestCapacityIsNeverSqueezed(t *testing.T) {
	s := NativeBLS12377(Tag("test"))
	s.Absorb(fr.One())
	for i := range 3 * blsShape.width {
		if s.Squeeze() == s.state[blsShape.width-1] {
			t.Errorf("output %d is the capacity", i)
		}
	}
}

func TestSBoxesArePermutations(t *testing.T) {
	for s, curve := range shapes {
		order := new(big.Int).Sub(curve.ScalarField(), big.NewInt(1))
		power := big.NewInt(1<<s.squarings + 1)
		if new(big.Int).GCD(nil, nil, order, power).Int64() != 1 {
			t.Errorf("x^%d is no permutation on %v", power, curve)
		}
	}
}

var shapes = map[shape]ecc.ID{bw6Shape: ecc.BW6_761, blsShape: ecc.BLS12_377, compressionShape: ecc.BLS12_377}
