package mpc

import (
	"cmp"

	"github.com/turnfold/turnfold/internal/bulk"
)

// phase1BeaconTag is gnark's, so that a beacon means the same here and there.
const phase1BeaconTag = "Groth16 MPC Setup - Phase 1"

// A phase1 views gnark's Phase1 for a domain of size n. Its τ, α and β are each
// the product of one secret from every contributor so far.
type phase1[S, G1, G2 any] struct {
	contribution[S, G1, G2]
	g1 *powersG1[G1]
	g2 *powersG2[G2]
}

type powersG1[G1 any] = struct {
	Tau      []G1 // τⁱ for i < 2n−1
	AlphaTau []G1 // α·τⁱ for i < n
	BetaTau  []G1 // β·τⁱ for i < n
}

type powersG2[G2 any] = struct {
	Tau  []G2 // τⁱ for i < n
	Beta G2
}

// secrets are what one contributor, or the beacon, multiplies τ, α and β by.
type secrets[S any] struct{ tau, alpha, beta S }

func secretsOf[S any](drawn []S) secrets[S] {
	defer clear(drawn)
	return secrets[S]{drawn[0], drawn[1], drawn[2]}
}

// powersLists leaves out τ⁰, which gnark's Verify takes to be the generator.
func (c *curve[S, G1, G2]) powersLists(p *phase1[S, G1, G2]) []list {
	return c.lists(p.proofs, [][]G1{p.g1.Tau[1:], p.g1.AlphaTau, p.g1.BetaTau}, [][]G2{p.g2.Tau[1:], single(&p.g2.Beta)})
}

func (c *curve[S, G1, G2]) contributePowers(powers *phase1[S, G1, G2]) plan {
	p := plan{lists: c.powersLists(powers)}
	p.do(c.updateCost(powers), func(job bulk.Job) error {
		return c.updatePowers(job, powers, secretsOf(powers.drawSecrets()))
	})
	return p
}

func (c *curve[S, G1, G2]) updatePowers(job bulk.Job, p *phase1[S, G1, G2], by secrets[S]) error {
	// Only the job's end can fail one of these, and then it cuts the rest short.
	return cmp.Or(
		c.g1.scaleByPowers(job, p.g1.Tau, c.fr.one, by.tau),
		c.g1.scaleByPowers(job, p.g1.AlphaTau, by.alpha, by.tau),
		c.g1.scaleByPowers(job, p.g1.BetaTau, by.beta, by.tau),
		c.g2.scaleByPowers(job, p.g2.Tau, c.fr.one, by.tau),
		c.g2.scaleBy(job, single(&p.g2.Beta), by.beta),
	)
}

func (c *curve[S, G1, G2]) updateCost(p *phase1[S, G1, G2]) int64 {
	return c.g1.TypicalCost(4*len(p.g2.Tau)) + c.g2.TypicalCost(len(p.g2.Tau))
}

// acceptPowers has gnark check that the contributor knew the three secrets, that
// they lead on from the contribution before, and that each list is geometric.
func (c *curve[S, G1, G2]) acceptPowers(powers *phase1[S, G1, G2]) plan {
	n := len(powers.g2.Tau)
	next := c.newPhase1(n)
	p := plan{lists: c.powersLists(&next)}
	p.do(c.updateCost(powers)/4, func(bulk.Job) error {
		if err := powers.verify(next.value); err != nil {
			return invalid("the powers of τ do not follow from the step before: %w", err)
		}
		*powers = next
		return nil
	})
	return p
}
