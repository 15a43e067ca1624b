package snark

import (
	"slices"

	"github.com/consensys/gnark-crypto/parallel"
	"github.com/consensys/gnark-crypto/utils"
	"github.com/consensys/gnark/constraint"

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
	field[S]
	sys  system[S]
	ones ones
	domain[S]
	*trapdoor[S]
	threads int
}

func (e evaluator[S]) exponents(form Form) exponents[S] {
	basis, reciprocals := e.lagrangeBasis()
	defer erase.Slices(basis, reciprocals)
	var sides [3][]S
	parallel.Execute(len(sides), func(start, end int) {
		for side := start; side < end; side++ {
			erase.After(func() { sides[side] = e.sumByWire(side, basis) })
		}
	}, e.threads)
	// The product is the same either way round, so the side with fewer wires can take G2,
	// which is the slower group. A standard key is left as gnark would make it.
	if form == Lagrange && countPresent(zeros(sides[right])) > countPresent(zeros(sides[left])) {
		sides[left], sides[right] = sides[right], sides[left]
	}

	weights := sides[output]
	var term S
	defer erase.Values(&term)
	for i := range weights {
		e.add(&weights[i], &weights[i], e.mul(&term, &e.beta, &sides[left][i]))
		e.add(&weights[i], &weights[i], e.mul(&term, &e.alpha, &sides[right][i]))
	}
	public := e.sys.publicWires()
	result := exponents[S]{a: sides[left], b: sides[right], inputs: slices.Clone(weights[:public])}
	e.scaleAll(result.inputs, e.inverse(&term, &e.gamma))
	e.scaleAll(weights, e.inverse(&term, &e.delta))
	clear(weights[:public])

	if form == Standard {
		result.k = weights[public:]
		result.z = e.standardQuotient()
		return result
	}
	z, byConstraint := e.lagrangeQuotient(basis, reciprocals)
	byWire := e.sumByWire(output, byConstraint)
	defer erase.Slices(byConstraint, byWire)
	e.subAll(weights, byWire)
	result.k = weights
	result.z = z
	return result
}

// lagrangeBasis returns Lⱼ(τ) = (τⁿ − 1)/n · ωʲ/(τ − ωʲ) for each constraint j, and
// the reciprocals 1/(τ − ωʲ).
func (e evaluator[S]) lagrangeBasis() (basis, reciprocals []S) {
	gaps := e.powers(e.one, e.omega, e.sys.NbConstraints)
	defer erase.Slices(gaps)
	for j := range gaps {
		e.sub(&gaps[j], &e.tau, &gaps[j])
	}
	reciprocals = e.invertAll(gaps)

	numerator := e.vanishing(e.tau, e.n)
	defer erase.Values(&numerator)
	basis = e.powers(*e.mul(&numerator, &numerator, &e.nInverse), e.omega, len(gaps))
	e.mulAll(basis, reciprocals)
	return basis, reciprocals
}

// sumByWire returns, for each wire, the sum over the constraints of its coefficient on
// one side times that constraint's value.
func (e evaluator[S]) sumByWire(side int, byConstraint []S) []S {
	sums := make([]S, e.sys.wires())
	var product S
	defer erase.Values(&product)
	for term := range e.sys.rewrittenTerms(side, e.ones) {
		sum := &sums[term.VID]
		value := &byConstraint[term.row]
		if term.CID != constraint.CoeffIdOne {
			value = e.mul(&product, &e.sys.coefficients[term.CID], value)
		}
		if term.isSubtracted {
			e.sub(sum, sum, value)
		} else {
			e.add(sum, sum, value)
		}
	}
	return sums
}

// quotientScale returns (τⁿ − 1)/δ, by which h(τ) is multiplied in a proof.
func (e evaluator[S]) quotientScale() S {
	var overDelta S
	scale := e.vanishing(e.tau, e.n)
	defer erase.Values(&scale, &overDelta)
	return *e.mul(&scale, &scale, e.inverse(&overDelta, &e.delta))
}

// standardQuotient returns τʲ·(τⁿ − 1)/δ for j < n−1, in bit-reversed order.
func (e evaluator[S]) standardQuotient() []S {
	z := e.powers(e.quotientScale(), e.tau, e.n)
	utils.BitReverseNaive(z) // The other ways copy values to a buffer that we cannot erase.
	return z[:e.n-1]         // Bit reversal leaves τⁿ⁻¹ last.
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
	n := e.integer(e.n)
	degree := e.integer(e.n - 1)
	vanishing := e.vanishing(e.tau, e.n)
	var tauToN, common, leading, term S
	defer erase.Values(&vanishing, &tauToN, &common, &leading, &term)
	e.add(&tauToN, &vanishing, &e.one)
	e.mul(&common, &tauToN, e.inverse(&term, &vanishing))
	e.mul(&common, &common, &n)
	e.mul(&leading, &tauToN, e.inverse(&term, &e.tau))
	e.mul(&leading, &leading, &e.nInverse)

	m = make([]S, len(basis))
	dm = make([]S, len(basis))
	for j := range basis {
		e.sub(&m[j], &basis[j], &leading)
		e.sub(&dm[j], &common, e.mul(&term, &e.tau, &reciprocals[j]))
		e.mul(&dm[j], &dm[j], &basis[j])
		e.sub(&dm[j], &dm[j], e.mul(&term, &degree, &leading))
		e.mul(&leading, &leading, &e.omega)
	}
	scale := e.quotientScale()
	defer erase.Values(&scale)
	e.mul(&scale, &scale, &e.nInverse)
	e.scaleAll(m, &scale)
	e.scaleAll(dm, &scale)
	return m, dm
}
