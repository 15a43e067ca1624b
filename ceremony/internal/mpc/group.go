package mpc

import (
	"math/big"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/msm"
)

// A group does a ceremony's work on many points P of G1 or G2, with scalars S.
type group[P, S comparable] struct {
	*bulk.Group[P]
	backend backend.Group[P, S]
	fr      curve.Field[S]
}

// factor prepares a scalar for multiplying points in either group.
func (g group[P, S]) factor(k *S) *bulk.Factor { return g.Split(g.fr.BigInt(k, new(big.Int))) }

func (g group[P, S]) factors(scalars []S) []*bulk.Factor {
	factors := make([]*bulk.Factor, len(scalars))
	for i := range scalars {
		factors[i] = g.factor(&scalars[i])
	}
	return factors
}

// scaleByPowers multiplies the i-th point by first·ratioⁱ.
func (g group[P, S]) scaleByPowers(job bulk.Job, points []P, first, ratio S) error {
	scalars := g.fr.Powers(first, ratio, len(points))
	defer clear(scalars)
	return g.Scale(job, points, func(i int) *bulk.Factor { return g.factor(&scalars[i]) })
}

// scaleBy multiplies every point by k.
func (g group[P, S]) scaleBy(job bulk.Job, points []P, k S) error {
	factor := g.factor(&k)
	return g.Scale(job, points, func(int) *bulk.Factor { return factor })
}

// multiExp returns the sum of each point times its scalar.
func (g group[P, S]) multiExp(job bulk.Job, points []P, scalars []S) (P, error) {
	return g.backend.Prepare([][]P{points}).MultiExp(job, scalars, msm.Options{})
}

// checksPerProduct is about how many points can be checked in the time that it takes to multiply one.
const checksPerProduct = 10

// checkCost is about the work of reading n points, or of one sum over them.
func (g group[P, S]) checkCost(n int) int64 { return g.TypicalCost(n) / checksPerProduct }
