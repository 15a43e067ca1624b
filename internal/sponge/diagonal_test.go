package sponge

import (
	"math/big"
	"testing"

	"github.com/turnfold/turnfold/internal/circuittest"
)

func TestPartialRoundsHaveNoInvariantSubspace(t *testing.T) {
	circuittest.SkipIfShort(t)
	for s, curve := range shapes {
		if !hasNoInvariantSubspace(ring{curve.ScalarField()}, s) {
			t.Errorf("the matrix on %v may have one", curve)
		}
		// An entry that stands twice on the diagonal gives an eigenvector.
		s.lastOfDiagonal = 1
		if hasNoInvariantSubspace(ring{curve.ScalarField()}, s) {
			t.Errorf("a bad matrix passes on %v", curve)
		}
	}
}

// Poseidon2 asks that M, M² … M^(2·width), for the partial rounds' matrix M, each have an
// irreducible minimal polynomial of full degree. That is so if their eigenvalues lie in the
// extension of that degree, and in no smaller field. The widths have only the factors 2 and 3.
func hasNoInvariantSubspace(r ring, s shape) bool {
	f := r.characteristic(s.diagonal())
	x := polynomial{big.NewInt(0), big.NewInt(1)}
	frobenius := []polynomial{x} // x to the power qⁿ, modulo f
	for n := range s.width {
		frobenius = append(frobenius, r.power(frobenius[n], r.q, f))
	}
	if len(r.sub(frobenius[s.width], x)) != 0 {
		return false
	}
	for k := range int64(2 * s.width) {
		k := big.NewInt(k + 1)
		for _, factor := range []int{2, 3} {
			if s.width%factor != 0 {
				continue
			}
			subfield := s.width / factor
			if !r.areCoprime(f, r.sub(r.power(frobenius[subfield], k, f), r.power(x, k, f))) {
				return false
			}
		}
	}
	return true
}

// A polynomial has its lowest coefficient first, and no leading zero.
type polynomial []*big.Int

// A ring is the polynomials modulo the prime q.
type ring struct{ q *big.Int }

// characteristic returns Π(x − dᵢ) − Σᵢ Π_{j≠i}(x − dⱼ), the characteristic polynomial of the
// all-ones matrix plus the diagonal d.
func (r ring) characteristic(diagonal []int) polynomial {
	product := polynomial{big.NewInt(1)}
	f := product
	for _, d := range diagonal {
		factor := polynomial{big.NewInt(int64(-d)), big.NewInt(1)}
		f = r.sub(r.mul(f, factor), product)
		product = r.mul(product, factor)
	}
	return f
}

func zeros(length int) polynomial {
	f := make(polynomial, length)
	for i := range f {
		f[i] = new(big.Int)
	}
	return f
}

func (r ring) normalize(f polynomial) polynomial {
	for _, c := range f {
		c.Mod(c, r.q)
	}
	for len(f) > 0 && f[len(f)-1].Sign() == 0 {
		f = f[:len(f)-1]
	}
	return f
}

func (r ring) sub(f, g polynomial) polynomial {
	difference := zeros(max(len(f), len(g)))
	for i, c := range f {
		difference[i].Set(c)
	}
	for i, c := range g {
		difference[i].Sub(difference[i], c)
	}
	return r.normalize(difference)
}

func (r ring) mul(f, g polynomial) polynomial {
	product := zeros(len(f) + len(g))
	var term big.Int
	for i := range f {
		for j := range g {
			product[i+j].Add(product[i+j], term.Mul(f[i], g[j]))
		}
	}
	return r.normalize(product)
}

func (r ring) remainder(f, g polynomial) polynomial {
	f = r.sub(f, nil)
	inverse := new(big.Int).ModInverse(g[len(g)-1], r.q)
	var scale, term big.Int
	for shift := len(f) - len(g); shift >= 0; shift-- {
		scale.Mul(f[shift+len(g)-1], inverse)
		scale.Mod(&scale, r.q)
		for i, c := range g {
			f[shift+i].Sub(f[shift+i], term.Mul(&scale, c))
		}
	}
	return r.normalize(f)
}

func (r ring) power(f polynomial, n *big.Int, modulus polynomial) polynomial {
	result := r.remainder(f, modulus)
	for i := n.BitLen() - 2; i >= 0; i-- {
		result = r.remainder(r.mul(result, result), modulus)
		if n.Bit(i) == 1 {
			result = r.remainder(r.mul(result, f), modulus)
		}
	}
	return result
}

func (r ring) areCoprime(f, g polynomial) bool {
	if len(g) == 0 {
		return len(f) == 1
	}
	return r.areCoprime(g, r.remainder(f, g))
}
