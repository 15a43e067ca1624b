package mpc

import (
	"math/big"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
)

// A Size is what decides a circuit's share of the cost of a ceremony. The number of its terms
// hardly matters: the lift's twelve million are a twentieth of the close of phase 1.
type Size struct {
	field         *big.Int
	domain, wires int
}

// SizeOf measures a circuit.
func SizeOf(cs constraint.ConstraintSystem) Size {
	internal, secret, public := cs.GetNbVariables()
	return Size{field: cs.Field(), domain: Domain(cs), wires: internal + secret + public}
}

// An Estimate is what each kind of step takes to make, apart from checking the steps before it.
type Estimate struct {
	Phase1, Close, Phase2 StepEstimate
}

// A StepEstimate has a step's work, in the units of bulk.Group.Cost, and the bytes of its points.
// Those are the same in a file and in memory.
type StepEstimate struct {
	Work, Bytes int64
}

// NewEstimate estimates a ceremony for circuits of some sizes. It makes no points.
func NewEstimate(sizes []Size) Estimate {
	on := backend.Available()[0] // The work is counted alike on all of them.
	var e Estimate
	bls12377Scheme(on).estimate(&e, sizes)
	bw6761Scheme(on).estimate(&e, sizes)
	return e
}

// estimate adds the share of those circuits that are on this curve.
func (c *scheme[S, G1, G2]) estimate(e *Estimate, sizes []Size) {
	bytes := func(inG1, inG2 int) int64 {
		return int64(inG1)*int64(c.G1.EncodedSize) + int64(inG2)*int64(c.G2.EncodedSize)
	}
	powers := 0
	for _, size := range sizes {
		if size.field.Cmp(c.Fr.Modulus) != 0 {
			continue
		}
		n := size.domain
		powers = max(powers, n)
		// The close finds the bases of τ, α·τ and β·τ in G1, and that of τ in G2.
		e.Close.Work += 3*c.g1.basisCost(n) + c.g2.basisCost(n)
		e.Close.Bytes += bytes(3*size.wires+n, size.wires)
		e.Phase2.Work += c.g1.TypicalCost(n + size.wires)
		e.Phase2.Bytes += bytes(n+size.wires, 0)
	}
	e.Phase1.Work += c.updateCost(powers)
	e.Phase1.Bytes += bytes(4*powers, powers)
	e.Close.Work += c.g1.TypicalCost(2 * powers)
}
