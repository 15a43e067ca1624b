package mpc

import (
	"cmp"
	"slices"

	"github.com/turnfold/turnfold/internal/bulk"
)

// audit checks a circuit's points without repeating [circuit.evaluate], and shares
// no arithmetic on points with it but addition.
//
// Give each wire a random weight ρᵢ. Then Σ ρᵢ·Aᵢ must be U(τ) for the polynomial
// U = Σ ρᵢ·uᵢ, whose coefficients an FFT of scalars finds, and which is then one sum
// over the powers of τ. Likewise for the other lists. The points are in a group of
// prime order r, so a wrong one passes with probability 1/r.
//
// The powers are those of the last contribution. The beacon's seal is applied to
// the coefficients instead, which is nearly free.
func (c *circuit[S, G1, G2]) audit(powers *phase1[S, G1, G2], seal secrets[S]) plan {
	p := plan{lists: c.allocate()}
	p.do(c.g1.checkCost(12*c.n)+c.g2.checkCost(2*c.n), func(job bulk.Job) error {
		f := c.fr
		g1 := powers.g1
		rho := f.random(len(c.a))
		u := c.weighted(left, rho)
		v := c.weighted(right, rho)
		w := c.weighted(output, rho)

		// Σ σⱼ·Xʲ·(Xⁿ − 1), for random σⱼ.
		sigma := f.random(c.n - 1)
		z := make([]S, 2*c.n-1)
		for j := range sigma {
			z[c.n+j] = sigma[j]
			f.sub(&z[j], &z[j], &sigma[j])
		}

		sealed := func(polynomial []S, by S) []S {
			scaled := f.powers(by, seal.tau, len(polynomial))
			for i := range scaled {
				f.mul(&scaled[i], &scaled[i], &polynomial[i])
			}
			return scaled
		}
		return cmp.Or(
			c.g1.checkSums(job, "A", c.a, rho, g1.Tau, sealed(u, f.one)),
			c.g1.checkSums(job, "B", c.b, rho, g1.Tau, sealed(v, f.one)),
			c.g2.checkSums(job, "B", c.b2, rho, powers.g2.Tau, sealed(v, f.one)),
			c.g1.checkSums(job, "K", c.k, rho,
				slices.Concat(g1.BetaTau[:c.n], g1.AlphaTau[:c.n], g1.Tau[:c.n]),
				slices.Concat(sealed(u, seal.beta), sealed(v, seal.alpha), sealed(w, f.one))),
			c.g1.checkSums(job, "Z", c.z, bitReversed(sigma), g1.Tau, sealed(z, f.one)),
		)
	})
	return p
}

// weighted returns the coefficients of the weighted sum of one side's polynomials.
func (c *circuit[S, G1, G2]) weighted(s side, weights []S) []S {
	values := make([]S, c.n)
	var product S
	for j, term := range c.terms(s) {
		c.fr.add(&values[j], &values[j], c.fr.mul(&product, &c.coefficients[term.CID], &weights[term.VID]))
	}
	c.interpolate(values)
	return values
}

// checkSums requires that Σ weights[i]·claimed[i] = Σ coefficients[j]·powers[j].
func (g group[P, S]) checkSums(job bulk.Job, name string, claimed []P, weights []S, powers []P, coefficients []S) error {
	got, err := g.combine(job, claimed, weights)
	if err != nil {
		return err
	}
	want, err := g.combine(job, powers[:len(coefficients)], coefficients)
	if err == nil && got != want {
		return invalid("the points %s do not follow from the circuit, phase 1 and its beacon", name)
	}
	return err
}
