package lift

import (
	"math/big"
	"slices"

	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
)

// This file is how an honest prover finds the residue, and the root of B. Soundness rests on none of it.

// residue returns the prover's c, which it finds from the result of the loop without c.
func (b builder) residue(steps [Steps]step, m0 compressed) compressed {
	var coefficients []value
	var factorsInStep []int
	steps[0].addition = []e6{b.expand(m0)}
	for _, s := range slices.Backward(steps[:]) {
		factors := slices.Concat(s.doubling, s.addition)
		factorsInStep = append(factorsInStep, len(factors))
		for _, factor := range factors {
			coefficients = append(coefficients, b.coefficients(factor)...)
		}
	}
	solve := func(known []fp.Element) []fp.Element {
		var f bw6761.E6
		f.SetOne()
		for _, count := range factorsInStep {
			f.Square(&f)
			for range count {
				f.Mul(&f, new(nativeE6(known)))
				known = known[degree:]
			}
		}
		return compressNatively(*f.Exp(f, residueExponent()))
	}
	return compressed(b.Advise(len(compressed{}), solve, coefficients...))
}

// residueExponent returns −1/(a₀ + a₁·p), modulo the order of the r-th powers in Fp6*/Fp3*.
func residueExponent() *big.Int {
	p := fp.Modulus()
	order := new(big.Int).Exp(p, big.NewInt(3), nil)
	order.Add(order, big.NewInt(1))
	order.Div(order, fr.Modulus())

	exponent := new(big.Int).Mul(curve().a1, p)
	exponent.Add(exponent, curve().a0)
	return exponent.ModInverse(exponent.Neg(exponent), order)
}

// solveRoot divides a point of G2 by 1 + λ.
func solveRoot(known []fp.Element) []fp.Element {
	scalar := new(big.Int).Add(curve().lambda, big.NewInt(1))
	scalar.ModInverse(scalar, fr.Modulus())
	root := bw6761.G2Affine{X: known[0], Y: known[1]}
	root.ScalarMultiplication(&root, scalar)
	return []fp.Element{root.X, root.Y}
}
