package mpc

import (
	"cmp"
	"iter"
	"slices"

	"github.com/consensys/gnark-crypto/utils"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/bulk"
)

// A circuit is one constraint system's share of a ceremony. Wire i has polynomials
// uᵢ, vᵢ and wᵢ, which at ωʲ equal its coefficients on the sides of constraint j.
type circuit[S, G1, G2 comparable] struct {
	*curve[S, G1, G2]
	index        int // among the circuits of every curve
	r1cs         *constraint.System
	coefficients []S
	n            int // the size of the domain

	// The rest is set when phase 1 closes.
	a, b  []G1 // uᵢ(τ) and vᵢ(τ)
	b2    []G2 // vᵢ(τ)
	k     []G1 // β·uᵢ(τ) + α·vᵢ(τ) + wᵢ(τ)
	z     []G1 // τʲ·(τⁿ − 1) for j < n−1, in bit-reversed order
	delta phase2[S, G1, G2]
}

// A side of a constraint says left·right = output.
type side int

const (
	left side = iota
	right
	output
)

// terms yields the terms on one side of each constraint, with the constraint's number.
func (c *circuit[S, G1, G2]) terms(s side) iter.Seq2[int, constraint.Term] {
	return func(yield func(int, constraint.Term) bool) {
		constraints := c.r1cs.GetR1CIterator()
		for j := range c.r1cs.NbConstraints {
			next := constraints.Next()
			for _, term := range [...]constraint.LinearExpression{next.L, next.R, next.O}[s] {
				if !yield(j, term) {
					return
				}
			}
		}
	}
}

// allocate makes room for the circuit's points, and starts phase 2 from them with
// δ = 1. It returns them in file order.
func (c *circuit[S, G1, G2]) allocate() []list {
	public := len(c.r1cs.Public)
	wires := public + len(c.r1cs.Secret) + c.r1cs.NbInternalVariables
	c.a = make([]G1, wires)
	c.b = make([]G1, wires)
	c.b2 = make([]G2, wires)
	c.k, c.z = make([]G1, wires), make([]G1, c.n-1)

	c.delta = c.newPhase2()
	*c.delta.g1 = deltaG1[G1]{Delta: c.g1.generator, Z: c.z, PKK: c.k[public:]}
	c.delta.g2.Delta = c.g2.generator
	return c.lists(nil, [][]G1{c.a, c.b, c.k, c.z}, [][]G2{c.b2})
}

// evaluate finds the circuit's points from the powers of τ, as gnark's
// Phase2.Initialize does. It is by far the longest step of a ceremony.
func (c *circuit[S, G1, G2]) evaluate(powers *phase1[S, G1, G2]) plan {
	p := plan{lists: c.allocate()}
	e := evaluator[S]{n: c.n, terms: c.terms, coefficients: c.fr.factors(c.coefficients)}
	var omegaInverse S
	omegaInverse, e.nInverse = c.inverses(c.n)
	e.twiddles = c.fr.factors(c.fr.powers(c.fr.one, omegaInverse, c.n/2))

	p.add(c.g1.evaluate(e, powers.g1.Tau, map[side][]G1{left: c.a, right: c.b, output: c.k}))
	p.add(c.g1.evaluate(e, powers.g1.BetaTau, map[side][]G1{left: c.k}))
	p.add(c.g1.evaluate(e, powers.g1.AlphaTau, map[side][]G1{right: c.k}))
	p.add(c.g2.evaluate(e, powers.g2.Tau, map[side][]G2{right: c.b2}))
	p.do(0, func(job bulk.Job) error {
		z, err := c.g1.Differences(job, powers.g1.Tau[c.n:2*c.n-1], powers.g1.Tau)
		copy(c.z, bitReversed(z))
		return err
	})
	return p
}

// bitReversed reorders n−1 values as if there were n. The last would stay last.
func bitReversed[T any](values []T) []T {
	padded := append(slices.Clip(values), *new(T))
	utils.BitReverse(padded)
	return padded[:len(values)]
}

// An evaluator is what evaluating a circuit's polynomials needs in either group.
type evaluator[S any] struct {
	n                      int
	nInverse               S
	twiddles, coefficients []*bulk.Factor
	terms                  func(side) iter.Seq2[int, constraint.Term]
}

// evaluate takes points x·τⁱ. For each side in sums, it adds x times the value at τ
// of each wire's polynomial to that wire's sum.
func (g group[P, S]) evaluate(e evaluator[S], powers []P, sums map[side][]P) (p plan) {
	cost := g.FFTCost(e.n) + g.TypicalCost(e.n)
	for s := range sums {
		for _, term := range e.terms(s) {
			cost += g.Cost(e.coefficients[term.CID])
		}
	}
	p.do(cost, func(job bulk.Job) error {
		// The inverse FFT of the powers is the Lagrange basis: x·Lⱼ(τ) for each constraint j.
		basis := slices.Clone(powers[:e.n])
		err := cmp.Or(g.FFT(job, basis, e.twiddles), g.scaleBy(job, basis, e.nInverse))
		for s, wires := range sums {
			var terms []bulk.Term
			for j, term := range e.terms(s) {
				terms = append(terms, bulk.Term{Sum: term.VID, Point: uint32(j), Factor: e.coefficients[term.CID]})
			}
			err = cmp.Or(err, g.Accumulate(job, wires, basis, terms))
		}
		return err
	})
	return p
}
