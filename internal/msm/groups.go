package msm

import (
	"sync"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/msm/affine"
	"github.com/turnfold/turnfold/internal/msm/isa"
)

// A Group is G1 or G2 of a curve, with affine points P and scalars S, on one instruction set.
type Group[P any, S comparable] struct {
	newAdder func() affine.Adder[P]
	scalars  *scalarField[S]
	// idleBuckets keeps *buckets[P] between calls, with their megabytes of sums.
	idleBuckets *sync.Pool

	negate func(z, p *P)
	// horner returns the sum of 2^i·p over each point p in each terms[i].
	horner func(terms [][]P) P
}

var (
	scalars377 = newScalarField(fr377.Modulus(), func(words []uint64, s *fr377.Element) {
		*(*[fr377.Limbs]uint64)(words) = s.Bits()
	})
	scalars761 = newScalarField(fr761.Modulus(), func(words []uint64, s *fr761.Element) {
		*(*[fr761.Limbs]uint64)(words) = s.Bits()
	})
)

// BLS12377G1 returns G1 of BLS12-377. Here and below, the instruction set must be present.
// Keep the result: its calls reuse each other's memory.
func BLS12377G1(set isa.Set) Group[bls12377.G1Affine, fr377.Element] {
	return newGroup[bls12377.G1Jac](affine.BLS12377G1, set, scalars377)
}

// BLS12377G2 returns G2 of BLS12-377.
func BLS12377G2(set isa.Set) Group[bls12377.G2Affine, fr377.Element] {
	return newGroup[bls12377.G2Jac](affine.BLS12377G2, set, scalars377)
}

// BW6761G1 returns G1 of BW6-761.
func BW6761G1(set isa.Set) Group[bw6761.G1Affine, fr761.Element] {
	return newGroup[bw6761.G1Jac](affine.BW6761G1, set, scalars761)
}

// BW6761G2 returns G2 of BW6-761.
func BW6761G2(set isa.Set) Group[bw6761.G2Affine, fr761.Element] {
	return newGroup[bw6761.G2Jac](affine.BW6761G2, set, scalars761)
}

// NewAdder returns an adder of the group's points, on its instruction set.
func (g Group[P, S]) NewAdder() affine.Adder[P] { return g.newAdder() }

// affinePoint is a pointer to one of gnark-crypto's affine points.
type affinePoint[P, J any] interface {
	*P
	Neg(p *P) *P
	FromJacobian(p *J) *P
}

// jacobianPoint is a pointer to one of gnark-crypto's Jacobian points.
type jacobianPoint[P, J any] interface {
	*J
	AddMixed(p *P) *J
	DoubleAssign() *J
}

func newGroup[J, P any, S comparable, PP affinePoint[P, J], PJ jacobianPoint[P, J]](
	newAdder func(isa.Set) affine.Adder[P], set isa.Set, scalars *scalarField[S],
) Group[P, S] {
	return Group[P, S]{
		newAdder:    func() affine.Adder[P] { return newAdder(set) },
		scalars:     scalars,
		idleBuckets: &sync.Pool{New: func() any { return newBuckets(newAdder(set)) }},
		negate:      func(z, p *P) { PP(z).Neg(p) },
		horner:      horner[P, J, PP, PJ],
	}
}

// horner returns the sum of 2^i·p over each point p in each terms[i].
func horner[P, J any, PP affinePoint[P, J], PJ jacobianPoint[P, J]](terms [][]P) P {
	sum := PJ(new(J)) // Z = 0 is infinity.
	for i := len(terms) - 1; i >= 0; i-- {
		sum.DoubleAssign()
		for j := range terms[i] {
			sum.AddMixed(&terms[i][j])
		}
	}
	return *PP(new(P)).FromJacobian(sum)
}
