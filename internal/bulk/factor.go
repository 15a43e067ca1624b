package bulk

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc"
)

// A Factor is a scalar written as a + b·λ, with a and b of half its length. It
// multiplies P as a·P + b·φ(P), which halves the doublings (the GLV method).
type Factor struct {
	halves [2]half
	length int // of the longer half, and at least 1
}

// A half is a or b.
type half struct {
	magnitude *big.Int
	negative  bool
}

func newFactor(a, b *big.Int) *Factor {
	return &Factor{
		halves: [2]half{newHalf(a), newHalf(b)},
		length: max(a.BitLen(), b.BitLen(), 1),
	}
}

func newHalf(x *big.Int) half { return half{magnitude: new(big.Int).Abs(x), negative: x.Sign() < 0} }

// subtracts reports whether the i-th digit of a half is −1, and not +1. An odd m
// below 2ᴸ has L such digits and no zero: the top one is +1, and below that the
// i-th is +1 where bit i+1 of m is set. An even m is read as m + 1.
func (f *Factor) subtracts(half, i int) bool {
	h := f.halves[half]
	return h.negative != (i < f.length-1 && h.magnitude.Bit(i+1) == 0)
}

// A Splitter makes the factors of one curve, for both its groups.
type Splitter struct {
	r, lambda  *big.Int // the order of the groups, and a root of λ² + λ + 1 modulo it
	lattice    ecc.Lattice
	halfLength int
	// zero is 0 modulo r, and has norm a² − ab + b² = r exactly.
	zero *Factor
}

func newSplitter(r *big.Int) *Splitter {
	s := &Splitter{r: r, lambda: cubeRootOfUnity(r), halfLength: (r.BitLen() + 1) / 2}
	ecc.PrecomputeLattice(r, s.lambda, &s.lattice)

	// The pairs with a + b·λ = 0 are an ideal of the Eisenstein integers, so one of
	// norm r generates them. It is the shortest, and so is close to the reduced basis.
	for _, c := range [][2]int64{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		var v [2]big.Int
		for i := range v {
			v[i].Mul(big.NewInt(c[0]), &s.lattice.V1[i])
			v[i].Add(&v[i], new(big.Int).Mul(big.NewInt(c[1]), &s.lattice.V2[i]))
		}
		if norm(&v[0], &v[1]).Cmp(r) == 0 {
			s.zero = newFactor(&v[0], &v[1])
			return s
		}
	}
	panic("bulk: the lattice is not reduced")
}

// cubeRootOfUnity returns (√−3 − 1)/2 modulo r.
func cubeRootOfUnity(r *big.Int) *big.Int {
	root := new(big.Int).ModSqrt(big.NewInt(-3), r)
	root.Sub(root, big.NewInt(1))
	root.Mul(root, new(big.Int).ModInverse(big.NewInt(2), r))
	return root.Mod(root, r)
}

// norm returns a² − ab + b², which is (a − b)² + ab.
func norm(a, b *big.Int) *big.Int {
	n := new(big.Int).Sub(a, b)
	n.Mul(n, n)
	return n.Add(n, new(big.Int).Mul(a, b))
}

// Split returns the factor of a scalar from 0 to r−1. Most of a circuit's coefficients are
// close to 0 or to r, and those give short factors.
func (s *Splitter) Split(k *big.Int) *Factor {
	for _, short := range []*big.Int{k, new(big.Int).Sub(k, s.r)} {
		if short.BitLen() <= s.halfLength {
			return newFactor(short, new(big.Int))
		}
	}
	halves := ecc.SplitScalar(k, &s.lattice)
	return newFactor(&halves[0], &halves[1])
}
