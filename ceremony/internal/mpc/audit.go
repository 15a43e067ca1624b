package mpc

import (
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/curve"
)

// audit checks a circuit's points without repeating [circuit.evaluate], and shares
// no arithmetic on points with it but addition.
//
// Give each wire a random weight ρᵢ. Then Σ ρᵢ·Aᵢ must be U(τ) for the polynomial
// U = Σ ρᵢ·uᵢ, whose coefficients an FFT of scalars finds, and which is then one sum
// over the powers of τ. Likewise for the other lists. The points are in a group of
// prime order r, so a wrong one passes with probability 1/r.
//
// The powers are those of the last contribution. The beacon's secrets are applied to
// the coefficients instead, which is nearly free.
func (c *circuit[S, G1, G2]) audit(powers *phase1[S, G1, G2], byBeacon secrets[S]) plan {
	p := plan{lists: c.allocate()}
	// The sums are over about 12n points in G1, and 2n in G2.
	cost := c.g1.checkCost(12*c.n) + c.g2.checkCost(2*c.n)
	p.addTask(cost, func(job bulk.Job) error {
		if err := c.auditWires(job, powers, byBeacon); err != nil {
			return err
		}
		return c.auditQuotient(job, powers, byBeacon)
	})
	return p
}

// auditWires checks the lists that have a point for each wire.
func (c *circuit[S, G1, G2]) auditWires(job bulk.Job, powers *phase1[S, G1, G2], byBeacon secrets[S]) error {
	rho := c.Fr.Random(len(c.a))
	u := c.weighted(curve.Left, rho)
	v := c.weighted(curve.Right, rho)
	w := c.weighted(curve.Output, rho)
	for _, polynomial := range [][]S{u, v, w} {
		c.substitute(polynomial, byBeacon.tau)
	}

	g1 := powers.g1
	if err := c.g1.checkSums(job, "A", c.a, rho, [][]G1{g1.Tau}, u); err != nil {
		return err
	}
	if err := c.g1.checkSums(job, "B", c.b, rho, [][]G1{g1.Tau}, v); err != nil {
		return err
	}
	if err := c.g2.checkSums(job, "B", c.b2, rho, [][]G2{powers.g2.Tau}, v); err != nil {
		return err
	}
	// K is β·u + α·v + w.
	c.Fr.ScaleAll(u, &byBeacon.beta)
	c.Fr.ScaleAll(v, &byBeacon.alpha)
	return c.g1.checkSums(job, "K", c.k, rho, [][]G1{g1.BetaTau, g1.AlphaTau, g1.Tau}, u, v, w)
}

// auditQuotient checks the points Z against the polynomial Σ σⱼ·Xʲ·(Xⁿ − 1), for random σⱼ.
func (c *circuit[S, G1, G2]) auditQuotient(job bulk.Job, powers *phase1[S, G1, G2], byBeacon secrets[S]) error {
	sigma := c.Fr.Random(c.n - 1)
	z := make([]S, 2*c.n-1)
	for j := range sigma {
		z[c.n+j] = sigma[j]
		c.Fr.Sub(&z[j], &z[j], &sigma[j])
	}
	c.substitute(z, byBeacon.tau)
	return c.g1.checkSums(job, "Z", c.z, bitReversed(sigma), [][]G1{powers.g1.Tau}, z)
}

// substitute turns the coefficients of p(X) into those of p(k·X).
func (c *scheme[S, G1, G2]) substitute(p []S, k S) {
	c.Fr.MulAll(p, c.Fr.Powers(c.Fr.One, k, len(p)))
}

// weighted returns the coefficients of the weighted sum of one side's polynomials.
func (c *circuit[S, G1, G2]) weighted(side int, weights []S) []S {
	values := make([]S, c.n)
	var product S
	for j, term := range c.terms(side) {
		c.Fr.Mul(&product, &c.sys.Coefficients[term.CID], &weights[term.VID])
		c.Fr.Add(&values[j], &values[j], &product)
	}
	c.interpolate(values)
	return values
}

// checkSums requires that Σ weights[i]·claimed[i] = Σ polynomials[k][j]·powers[k][j].
func (g group[P, S]) checkSums(
	job bulk.Job, name string, claimed []P, weights []S, powers [][]P, polynomials ...[]S,
) error {
	got, err := g.multiExp(job, claimed, weights)
	if err != nil {
		return err
	}
	values := make([]P, len(polynomials))
	for k, coefficients := range polynomials {
		values[k], err = g.multiExp(job, powers[k][:len(coefficients)], coefficients)
		if err != nil {
			return err
		}
	}
	if got != g.Sum(values...) {
		return invalid("the points %s do not follow from the circuit, phase 1 and its beacon", name)
	}
	return nil
}
