package lift

import (
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/frontend"
)

// An input x of the lifted proof is too long for the lift's field, and twice as long as the Miller loop.
// So the lift has it as two halves a and b, of [Steps] bits each. Their bits 0 and 1 stand for the digits −1
// and 1, which makes
//
//	x = 2·(a + λ·b) − (2^Steps − 1)·(1 + λ)  modulo r.

// Unsplit returns the input that has these halves, in a circuit on BW6-761. It takes no constraint.
func Unsplit(api frontend.API, a, b frontend.Variable) frontend.Variable {
	return api.Sub(api.Mul(api.Add(a, api.Mul(b, curve().lambda)), 2), offset())
}

// offset returns (2^Steps − 1)·(1 + λ).
func offset() *big.Int {
	ones := new(big.Int).Lsh(big.NewInt(1), Steps)
	ones.Sub(ones, big.NewInt(1))
	return ones.Mul(ones, new(big.Int).Add(curve().lambda, big.NewInt(1)))
}

// A pair is the scalar a + λ·b.
type pair struct{ a, b *big.Int }

// split returns halves of x.
//
// The pairs that are zero modulo r form a lattice. Its basis v and λ·v is close to s·(1, 1) and s·(−1, 2), with s
// under 2^187.6. Every square with sides of 2s holds a point of it, so some pair for x lies in the square with sides of
// 2^Steps. This rounds towards that square's middle, and then tries the neighbours.
func split(x *big.Int) pair {
	c := curve()
	target := new(big.Int).Add(x, offset())
	target.Mul(target, new(big.Int).ModInverse(big.NewInt(2), fr.Modulus()))

	// v is (a₀ + a₁·λ)/(1 + λ), and λ² is λ − 1.
	three := big.NewInt(3)
	v := pair{new(big.Int).Lsh(c.a0, 1), new(big.Int).Sub(c.a1, c.a0)}
	v.a.Add(v.a, c.a1).Div(v.a, three)
	v.b.Div(v.b, three)
	lambdaV := pair{new(big.Int).Neg(v.b), new(big.Int).Add(v.a, v.b)}

	// By Cramer's rule, as the basis has determinant r, these take (target, 0) to near the middle.
	middle := new(big.Int).Lsh(big.NewInt(1), Steps-1)
	away := pair{new(big.Int).Sub(target, middle), new(big.Int).Neg(middle)}
	m := determinant(away, lambdaV)
	m.Div(m, fr.Modulus())
	n := determinant(v, away)
	n.Div(n, fr.Modulus())
	rounded := pair{target, new(big.Int)}.minus(m, v).minus(n, lambdaV)

	for i := int64(-1); i <= 2; i++ {
		for j := int64(-1); j <= 2; j++ {
			candidate := rounded.minus(big.NewInt(i), v).minus(big.NewInt(j), lambdaV)
			if isHalf(candidate.a) && isHalf(candidate.b) {
				return candidate
			}
		}
	}
	panic("lift: an input has no halves")
}

func isHalf(n *big.Int) bool { return n.Sign() >= 0 && n.BitLen() <= Steps }

// minus returns p − k·q.
func (p pair) minus(k *big.Int, q pair) pair {
	return pair{
		a: new(big.Int).Sub(p.a, new(big.Int).Mul(k, q.a)),
		b: new(big.Int).Sub(p.b, new(big.Int).Mul(k, q.b)),
	}
}

func determinant(p, q pair) *big.Int {
	return new(big.Int).Sub(new(big.Int).Mul(p.a, q.b), new(big.Int).Mul(p.b, q.a))
}
