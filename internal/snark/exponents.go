package snark

import (
	"slices"

	"github.com/consensys/gnark-crypto/parallel"
	"github.com/consensys/gnark-crypto/utils"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/erase"
)

// A trapdoor is the secret of a setup.
type trapdoor[S any] struct {
	tau, alpha, beta, gamma, delta S
}

// exponents are the discrete logarithms of the lists of points in a pair of keys. They
// are as secret as the trapdoor.
//
// Wire i has polynomials uᵢ, vᵢ and wᵢ, which at ωʲ equal its coefficients on the three
// sides of constraint j. Its weight is β·uᵢ(τ) + α·vᵢ(τ) + wᵢ(τ).
type exponents[S any] struct {
	a, b   []S // uᵢ(τ) and vᵢ(τ), for each wire
	inputs []S // the weight of each public wire, over γ
	k, z   []S // which depend on the form
}

// An evaluator evaluates a circuit's polynomials at the secret point τ.
type evaluator[S comparable] struct {
	curve.Field[S]
	sys     curve.System[S]
	removed removedOnes
	curve.Domain[S]
	*trapdoor[S]
	threads int
}

// exponents works out the discrete logarithms of a pair of keys in one form.
func (e evaluator[S]) exponents(form Form) exponents[S] {
	basis, reciprocals := e.lagrangeBasis()
	defer erase.Slices(basis, reciprocals)
	u, v, weights := e.evaluateWires(basis)
	// The product is the same either way round, so the side with fewer wires can take G2,
	// which is the slower group. A standard key is left as gnark would make it.
	if form == Lagrange && countNonzero(v) > countNonzero(u) {
		u, v = v, u
	}

	var term S
	defer erase.Values(&term)
	for i := range weights {
		e.Add(&weights[i], &weights[i], e.Mul(&term, &e.beta, &u[i]))
		e.Add(&weights[i], &weights[i], e.Mul(&term, &e.alpha, &v[i]))
	}
	public := e.sys.PublicWires()
	result := exponents[S]{a: u, b: v, inputs: slices.Clone(weights[:public])}
	e.ScaleAll(result.inputs, e.Inverse(&term, &e.gamma))
	e.ScaleAll(weights, e.Inverse(&term, &e.delta))
	clear(weights[:public])

	if form == Standard {
		result.k = weights[public:]
		result.z = e.standardQuotient()
		return result
	}
	z, byConstraint := e.lagrangeQuotient(basis, reciprocals)
	byWire := e.sumByWire(curve.Output, byConstraint)
	defer erase.Slices(byConstraint, byWire)
	e.SubAll(weights, byWire)
	result.k = weights
	result.z = z
	return result
}

func countNonzero[S comparable](values []S) int { return curve.CountPresent(curve.MarkZeros(values)) }

// evaluateWires returns uᵢ(τ), vᵢ(τ) and wᵢ(τ) for each wire.
func (e evaluator[S]) evaluateWires(basis []S) (u, v, w []S) {
	var sides [3][]S
	parallel.Execute(len(sides), func(start, end int) {
		for side := start; side < end; side++ {
			erase.After(func() { sides[side] = e.sumByWire(side, basis) })
		}
	}, e.threads)
	return sides[curve.Left], sides[curve.Right], sides[curve.Output]
}

// lagrangeBasis returns Lⱼ(τ) = (τⁿ − 1)/n · ωʲ/(τ − ωʲ) for each constraint j, and
// the reciprocals 1/(τ − ωʲ).
func (e evaluator[S]) lagrangeBasis() (basis, reciprocals []S) {
	gaps := e.Powers(e.One, e.Omega, e.sys.NbConstraints)
	defer erase.Slices(gaps)
	for j := range gaps {
		e.Sub(&gaps[j], &e.tau, &gaps[j])
	}
	reciprocals = e.InvertAll(gaps)

	numerator := e.Vanishing(e.tau, e.N)
	defer erase.Values(&numerator)
	e.Mul(&numerator, &numerator, &e.NInverse)
	basis = e.Powers(numerator, e.Omega, len(gaps))
	e.MulAll(basis, reciprocals)
	return basis, reciprocals
}

// sumByWire returns, for each wire, the sum over the constraints of its coefficient on
// one side times that constraint's value.
func (e evaluator[S]) sumByWire(side int, byConstraint []S) []S {
	sums := make([]S, e.sys.Wires())
	var product S
	defer erase.Values(&product)
	for term := range rewrittenTerms(e.sys, side, e.removed) {
		sum := &sums[term.VID]
		value := &byConstraint[term.row]
		if term.CID != constraint.CoeffIdOne {
			value = e.Mul(&product, &e.sys.Coefficients[term.CID], value)
		}
		if term.isSubtracted {
			e.Sub(sum, sum, value)
		} else {
			e.Add(sum, sum, value)
		}
	}
	return sums
}

// quotientScale returns (τⁿ − 1)/δ, by which h(τ) is multiplied in a proof.
func (e evaluator[S]) quotientScale() S {
	var overDelta S
	scale := e.Vanishing(e.tau, e.N)
	defer erase.Values(&scale, &overDelta)
	e.Inverse(&overDelta, &e.delta)
	e.Mul(&scale, &scale, &overDelta)
	return scale
}

// standardQuotient returns τʲ·(τⁿ − 1)/δ for j < n−1, in bit-reversed order.
func (e evaluator[S]) standardQuotient() []S {
	z := e.Powers(e.quotientScale(), e.tau, e.N)
	utils.BitReverseNaive(z) // The other ways copy values to a buffer that we cannot erase.
	return z[:e.N-1]         // Bit reversal leaves τⁿ⁻¹ last.
}

// lagrangeQuotient returns Mⱼ(τ) and DMⱼ(τ) for each constraint j, both times
// (τⁿ − 1)/(n·δ). [divider.lagrange] says what D is. With them,
//
//	n·h(τ) = Σ (Da·b + a·Db)(ωʲ)·Mⱼ(τ) − Σ c(ωʲ)·DMⱼ(τ).
//
// Mⱼ is Lⱼ without its leading term, ωʲ·Xⁿ⁻¹/n. Those terms would cancel, as h has a
// lower degree. Leaving them out keeps τⁿ⁻¹·(τⁿ − 1)/δ, which Groth's key lacks, out of ours.
func (e evaluator[S]) lagrangeQuotient(basis, reciprocals []S) (m, dm []S) {
	// DLⱼ(τ) = Lⱼ(τ)·(n·τⁿ/(τⁿ − 1) − τ/(τ − ωʲ)).
	n := e.Integer(e.N)
	degree := e.Integer(e.N - 1)
	vanishing := e.Vanishing(e.tau, e.N)
	var tauToN, common, leading, term S
	defer erase.Values(&vanishing, &tauToN, &common, &leading, &term)
	e.Add(&tauToN, &vanishing, &e.One)
	e.Mul(&common, &tauToN, e.Inverse(&term, &vanishing))
	e.Mul(&common, &common, &n)
	e.Mul(&leading, &tauToN, e.Inverse(&term, &e.tau))
	e.Mul(&leading, &leading, &e.NInverse)

	m = make([]S, len(basis))
	dm = make([]S, len(basis))
	for j := range basis {
		e.Sub(&m[j], &basis[j], &leading)
		e.Sub(&dm[j], &common, e.Mul(&term, &e.tau, &reciprocals[j]))
		e.Mul(&dm[j], &dm[j], &basis[j])
		e.Sub(&dm[j], &dm[j], e.Mul(&term, &degree, &leading))
		e.Mul(&leading, &leading, &e.Omega)
	}
	scale := e.quotientScale()
	defer erase.Values(&scale)
	e.Mul(&scale, &scale, &e.NInverse)
	e.ScaleAll(m, &scale)
	e.ScaleAll(dm, &scale)
	return m, dm
}
