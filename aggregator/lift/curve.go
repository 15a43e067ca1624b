package lift

import (
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
)

// BW6-761 is the curve y² = x³ − 1 over Fp. Its groups G1 and G2 have prime order r, and G2
// lies on the twist y² = x³ + 4, also over Fp. Pairings take values in Fp6 = Fp[w]/(w⁶ + 4).
const (
	seed = 0x8508c00000000001
	// minusW6 is −w⁶.
	minusW6 = 4
)

// Steps is the number of doublings in the Miller loop, and of digits in each half of an input.
const Steps = 189

// constants are the numbers that follow from the seed.
type constants struct {
	// a0 + a1·p is a multiple of r.
	a0, a1 *big.Int
	// digits has their non-adjacent forms, lowest first. No place has a digit in both.
	digits [Steps + 1]digit
	// lambda is p modulo r, a primitive sixth root of unity.
	lambda *big.Int
	// zeta is w^(p−1), a primitive sixth root of unity in Fp.
	zeta fp.Element
	// σ(x, y) = (ω·x, −y) multiplies by lambda, with one cube root of unity ω on G1 and the other on G2.
	omegaG1, omegaG2 fp.Element
}

// A digit of the loop is sign, or sign·λ if it is a1's. A sign of 0 is no digit.
type digit struct {
	sign   int8
	isOfA1 bool
}

var curve = sync.OnceValue(func() *constants {
	u := new(big.Int).SetUint64(seed)
	square := new(big.Int).Mul(u, u)
	cube := new(big.Int).Mul(square, u)
	c := &constants{
		a0:     new(big.Int).Add(u, big.NewInt(1)),
		a1:     new(big.Int).Sub(cube, new(big.Int).Add(square, u)),
		lambda: new(big.Int).Mod(fp.Modulus(), fr.Modulus()),
	}

	var digits0, digits1 [Steps + 1]int8
	ecc.NafDecomposition(c.a0, digits0[:])
	ecc.NafDecomposition(c.a1, digits1[:])
	for i := range c.digits {
		c.digits[i] = digit{sign: digits0[i] + digits1[i], isOfA1: digits1[i] != 0}
	}

	w6 := *new(fp.Element).SetInt64(-minusW6)
	c.zeta.Exp(w6, new(big.Int).Div(fp.Modulus(), big.NewInt(6)))
	c.omegaG1.Square(&c.zeta)
	c.omegaG2.Square(&c.omegaG1)
	return c
})

// addend returns what a digit adds to the loop, given a base and its multiple by λ.
func addend[T interface{ inverse() T }](d digit, base, timesLambda T) T {
	if d.isOfA1 {
		base = timesLambda
	}
	if d.sign < 0 {
		return base.inverse()
	}
	return base
}
