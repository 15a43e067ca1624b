package fold

import (
	"math/big"
	"sync"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/constraint/solver"
)

// This file is how an honest prover answers the circuit's hints. Soundness rests
// on none of it: each answer is constrained where it is asked for. Given a bad
// witness, a hint answers all the same, and leaves the refusal to a constraint.

// registerHints waits for the first circuit or witness, so that importing the package does nothing.
var registerHints = sync.OnceFunc(func() {
	solver.RegisterHint(mul12Hint, stepHint, cofactorRootHint, reduceHint, residueHint)
})

// mul12Hint maps the length of f, f and g to the remainder and the quotient of
// f·g by w¹² − u².
func mul12Hint(_ *big.Int, in, out []*big.Int) error {
	split := 1 + in[0].Int64()
	f := read(in[1:split])
	g := read(in[split:])
	product := make([]fp.Element, len(out))
	var term fp.Element
	for i := range f {
		for j := range g {
			product[i+j].Add(&product[i+j], term.Mul(&f[i], &g[j]))
		}
	}
	uu := fpOf(uSquared)
	for i, high := range product[degree:] {
		product[i].Add(&product[i], term.Mul(&high, &uu))
	}
	write(out, product...)
	return nil
}

// stepHint maps κ and two points of a walk to their line and their sum.
func stepHint(_ *big.Int, in, out []*big.Int) error {
	x := read(in)
	kappa := x[0]
	s := readG2(x[1:])
	t := readG2(x[5:])

	var rise, run, l, m bls12377.E2
	if s == t {
		three := fpOf(3)
		rise.Square(&s.X).MulByElement(&rise, &three)
		run.Double(&s.Y).MulByElement(&run, &kappa)
	} else {
		rise.Sub(&t.Y, &s.Y)
		run.Sub(&t.X, &s.X)
	}
	l.Div(&rise, &run)
	m.Mul(&l, &s.X).Sub(&m, &s.Y)

	var sum bls12377.G2Affine
	sum.X.Square(&l).MulByElement(&sum.X, &kappa).Sub(&sum.X, &s.X).Sub(&sum.X, &t.X)
	sum.Y.Mul(&l, &sum.X).Sub(&m, &sum.Y)
	write(out, l.A0, l.A1, m.A0, m.A1, sum.X.A0, sum.X.A1, sum.Y.A0, sum.Y.A1)
	return nil
}

var cofactorInverse = new(big.Int).ModInverse(new(big.Int).SetUint64(seed-1), fr.Modulus())

// cofactorRootHint divides a point of G1 by x₀ − 1.
func cofactorRootHint(_ *big.Int, in, out []*big.Int) error {
	p := readG1(read(in))
	p.ScalarMultiplication(&p, cofactorInverse)
	write(out, p.X, p.Y)
	return nil
}

// reduceHint maps a scalar and a bias to the reduced scalar, m + bias and n, in
// the terms of [builder.reducedScalarBits].
func reduceHint(_ *big.Int, in, out []*big.Int) error {
	a := in[0]
	b := in[1]
	bias := in[2]
	reducedA := out[0]
	reducedB := out[1]
	m := out[2]
	n := out[3]

	value := new(big.Int).Mul(b, lambda)
	residue := new(big.Int)
	n.DivMod(value.Add(value, a), fr.Modulus(), residue)
	reducedB.DivMod(residue, lambda, reducedA)
	m.Sub(a, reducedA).Sub(m, n).Div(m, lambda).Add(m, bias)
	return nil
}

// residueExponent inverts p − x₀ in the group where a Miller loop's result lies if
// its pairing is 1. Fp12*/Fp6* is cyclic of order p⁶ + 1. The result is an r-th
// power in it, and for points of G1 and G2 it is always a square: up to squares,
// its norm to Fp is a power to x₀ − 1, which is even.
var residueExponent = sync.OnceValue(func() *big.Int {
	order := new(big.Int).Exp(fp.Modulus(), big.NewInt(6), nil)
	order.Add(order, big.NewInt(1)).Div(order, fr.Modulus()).Rsh(order, 1)
	exponent := new(big.Int).Sub(fp.Modulus(), new(big.Int).SetUint64(seed))
	return exponent.ModInverse(exponent, order)
})

// residueHint maps pairs to the g in Fp6 for which g + w is their residue.
func residueHint(_ *big.Int, in, out []*big.Int) error {
	var (
		ps []bls12377.G1Affine
		qs []bls12377.G2Affine
	)
	for x := read(in); len(x) > 0; x = x[6:] {
		ps = append(ps, readG1(x))
		qs = append(qs, readG2(x[2:]))
	}
	c, err := bls12377.MillerLoop(ps, qs)
	if err != nil {
		return err
	}
	c.Exp(c, residueExponent())

	var g bls12377.E6
	g.Div(&c.C0, &c.C1)
	write(out, g.B0.A0, g.B0.A1, g.B1.A0, g.B1.A1, g.B2.A0, g.B2.A1)
	return nil
}

func read(in []*big.Int) []fp.Element {
	x := make([]fp.Element, len(in))
	for i := range in {
		x[i].SetBigInt(in[i])
	}
	return x
}

func readG1(x []fp.Element) bls12377.G1Affine {
	return bls12377.G1Affine{X: x[0], Y: x[1]}
}

func readG2(x []fp.Element) bls12377.G2Affine {
	return bls12377.G2Affine{X: bls12377.E2{A0: x[0], A1: x[1]}, Y: bls12377.E2{A0: x[2], A1: x[3]}}
}

func write(out []*big.Int, x ...fp.Element) {
	for i := range x {
		x[i].BigInt(out[i])
	}
}
