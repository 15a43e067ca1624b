package mpc

import (
	"iter"
	"slices"

	"github.com/consensys/gnark-crypto/utils"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/curve"
)

// A circuit is one constraint system's share of a ceremony. Wire i has polynomials
// uᵢ, vᵢ and wᵢ, which at ωʲ equal its coefficients on the sides of constraint j.
type circuit[S, G1, G2 comparable] struct {
	*scheme[S, G1, G2]
	index int // among the circuits of every curve
	sys   curve.System[S]
	n     int // the size of the domain

	// The rest is set when phase 1 closes.
	a, b  []G1 // uᵢ(τ) and vᵢ(τ)
	b2    []G2 // vᵢ(τ)
	k     []G1 // β·uᵢ(τ) + α·vᵢ(τ) + wᵢ(τ)
	z     []G1 // τʲ·(τⁿ − 1) for j < n−1, in bit-reversed order
	delta phase2[S, G1, G2]
}

// terms yields the terms on one side of each constraint, with the constraint's number.
func (c *circuit[S, G1, G2]) terms(side int) iter.Seq2[int, constraint.Term] {
	return func(yield func(int, constraint.Term) bool) {
		for j, sides := range c.sys.Constraints() {
			for _, term := range sides[side] {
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
	wires := c.sys.Wires()
	c.a = make([]G1, wires)
	c.b = make([]G1, wires)
	c.b2 = make([]G2, wires)
	c.k = make([]G1, wires)
	c.z = make([]G1, c.n-1)

	c.delta = c.newPhase2()
	*c.delta.g1 = deltaG1[G1]{Delta: c.G1.Generator, Z: c.z, PKK: c.k[c.sys.PublicWires():]}
	c.delta.g2.Delta = c.G2.Generator
	return c.lists(nil, [][]G1{c.a, c.b, c.k, c.z}, [][]G2{c.b2})
}

// evaluate finds the circuit's points from the powers of τ, as gnark's
// Phase2.Initialize does. It is by far the longest step of a ceremony.
//
// The powers τⁱ in G1 already have the beacon's secret. The other lists are given theirs
// here, where each point must be multiplied by 1/n in any case.
func (c *circuit[S, G1, G2]) evaluate(powers *phase1[S, G1, G2], byBeacon secrets[S]) plan {
	p := plan{lists: c.allocate()}
	domain := c.Domain(c.n)
	e := evaluator[S]{
		n:            c.n,
		nInverse:     domain.NInverse,
		twiddles:     c.g1.factors(c.Fr.Powers(c.Fr.One, domain.OmegaInverse, c.n/2)),
		coefficients: c.g1.factors(c.sys.Coefficients),
		terms:        c.terms,
	}
	tau := progression[G1, S]{points: powers.g1.Tau, first: c.Fr.One, ratio: c.Fr.One}
	betaTau := progression[G1, S]{points: powers.g1.BetaTau, first: byBeacon.beta, ratio: byBeacon.tau}
	alphaTau := progression[G1, S]{points: powers.g1.AlphaTau, first: byBeacon.alpha, ratio: byBeacon.tau}
	tau2 := progression[G2, S]{points: powers.g2.Tau, first: c.Fr.One, ratio: byBeacon.tau}
	p.add(c.g1.evaluate(e, tau, map[int][]G1{curve.Left: c.a, curve.Right: c.b, curve.Output: c.k}))
	p.add(c.g1.evaluate(e, betaTau, map[int][]G1{curve.Left: c.k}))
	p.add(c.g1.evaluate(e, alphaTau, map[int][]G1{curve.Right: c.k}))
	p.add(c.g2.evaluate(e, tau2, map[int][]G2{curve.Right: c.b2}))
	p.addTask(negligible, func(job bulk.Job) error {
		// τʲ·(τⁿ − 1) is τⁿ⁺ʲ − τʲ.
		z, err := c.g1.Differences(job, powers.g1.Tau[c.n:2*c.n-1], powers.g1.Tau)
		if err != nil {
			return err
		}
		copy(c.z, bitReversed(z))
		return nil
	})
	return p
}

// bitReversed reorders n−1 values as if there were n. The last would stay last.
func bitReversed[T any](values []T) []T {
	var last T
	padded := append(slices.Clip(values), last)
	utils.BitReverse(padded)
	return padded[:len(values)]
}

// An evaluator is what evaluating a circuit's polynomials needs in either group.
type evaluator[S any] struct {
	n                      int
	nInverse               S
	twiddles, coefficients []*bulk.Factor
	terms                  func(side int) iter.Seq2[int, constraint.Term]
}

// A progression stands for the points first·ratioⁱ·points[i].
type progression[P, S any] struct {
	points       []P
	first, ratio S
}

// evaluate takes points x·τⁱ. For each side that it has sums for, it adds x times the value
// at τ of each wire's polynomial to that wire's sum.
func (g group[P, S]) evaluate(e evaluator[S], powers progression[P, S], sumsBySide map[int][]P) (p plan) {
	cost := g.basisCost(e.n)
	for side := range sumsBySide {
		for _, term := range e.terms(side) {
			cost += g.Cost(e.coefficients[term.CID])
		}
	}
	p.addTask(cost, func(job bulk.Job) error {
		// The inverse FFT of the powers is the Lagrange basis: x·Lⱼ(τ) for each constraint j.
		basis := slices.Clone(powers.points[:e.n])
		var firstOverN S
		g.fr.Mul(&firstOverN, &powers.first, &e.nInverse)
		if err := g.scaleByPowers(job, basis, firstOverN, powers.ratio); err != nil {
			return err
		}
		if err := g.FFT(job, basis, e.twiddles); err != nil {
			return err
		}
		for side, sums := range sumsBySide {
			var terms []bulk.Term
			for j, term := range e.terms(side) {
				terms = append(terms, bulk.Term{Sum: term.VID, Point: uint32(j), Factor: e.coefficients[term.CID]})
			}
			if err := g.Accumulate(job, sums, basis, terms); err != nil {
				return err
			}
		}
		return nil
	})
	return p
}

// basisCost is about the work of turning n powers into the Lagrange basis.
func (g group[P, S]) basisCost(n int) int64 { return g.TypicalCost(n) + g.FFTCost(n) }
