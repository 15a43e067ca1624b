package lift

import (
	"math/big"
	"math/rand"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/snark"
)

type unsplitCircuit struct{ A, B, Input frontend.Variable }

func (c *unsplitCircuit) Define(api frontend.API) error {
	api.AssertIsEqual(Unsplit(api, c.A, c.B), c.Input)
	return nil
}

// inputOf adds up the digits of two halves, as docs/lift.md defines them.
func inputOf(halves pair) *big.Int {
	total := new(big.Int)
	for place := Steps - 1; place >= 0; place-- {
		a := big.NewInt(2*int64(halves.a.Bit(place)) - 1)
		b := big.NewInt(2*int64(halves.b.Bit(place)) - 1)
		total = plus(total.Lsh(total, 1), plus(a, times(b, curve().lambda)))
	}
	return modR(total)
}

// latticeBasis returns two short pairs that are zero modulo r.
func latticeBasis() (v, w pair) {
	c := curve()
	third := func(n *big.Int) *big.Int { return n.Div(n, big.NewInt(3)) }
	v = pair{third(plus(plus(c.a0, c.a0), c.a1)), third(minus(c.a1, c.a0))}
	return v, pair{new(big.Int).Neg(v.b), plus(v.a, v.b)}
}

// roundingMisses reports whether the usual rounding, towards the middle of the square, leaves the square.
func roundingMisses(halves pair) bool {
	v, w := latticeBasis()
	r := fr.Modulus()
	nearest := func(n *big.Int) *big.Int { return n.Div(plus(plus(n, n), r), plus(r, r)) }
	away := pair{minus(halves.a, powerOfTwo(Steps-1)), minus(halves.b, powerOfTwo(Steps-1))}
	rounded := halves.minus(nearest(determinant(away, w)), v).minus(nearest(determinant(v, away)), w)
	return !isHalf(rounded.a) || !isHalf(rounded.b)
}

func TestLatticeHasAPointInEverySquare(t *testing.T) {
	v, w := latticeBasis()
	if modR(plus(v.a, times(v.b, curve().lambda))).Sign() != 0 || determinant(v, w).Cmp(fr.Modulus()) != 0 {
		t.Error("the pairs are no basis of the lattice")
	}
	for _, entry := range []*big.Int{v.a, v.b} {
		if plus(entry, entry).BitLen() > Steps {
			t.Errorf("the basis has an entry of %d bits", entry.BitLen())
		}
	}
}

func TestEveryInputSplits(t *testing.T) {
	inputs := []*big.Int{new(big.Int), big.NewInt(1), modR(big.NewInt(-1)), curve().lambda}
	corners := []*big.Int{new(big.Int), powerOfTwo(Steps - 1), minus(powerOfTwo(Steps), big.NewInt(1))}
	for _, a := range corners {
		for _, b := range corners {
			inputs = append(inputs, inputOf(pair{a, b}))
		}
	}
	random := rand.New(rand.NewSource(1))
	for range 2000 {
		inputs = append(inputs, randomScalar(random))
	}

	system := must(snark.Compile(ecc.BW6_761, new(unsplitCircuit))).System()
	unsplit := func(halves pair, x *big.Int) error {
		return system.IsSolved(must(frontend.NewWitness(&unsplitCircuit{halves.a, halves.b, x}, fr.Modulus())))
	}
	misses := 0
	for _, x := range inputs {
		halves := split(x)
		if !isHalf(halves.a) || !isHalf(halves.b) || inputOf(halves).Cmp(x) != 0 {
			t.Fatalf("%v splits into %v", x, halves)
		}
		circuittest.WantAccepted(t, unsplit(halves, x))
		if roundingMisses(halves) {
			misses++
		}
	}
	if misses == 0 {
		t.Error("plain rounding would do for every one of these inputs")
	}
	circuittest.WantRefused(t, unsplit(split(big.NewInt(1)), big.NewInt(2)))
}
