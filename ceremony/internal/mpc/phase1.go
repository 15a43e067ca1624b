package mpc

import (
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/curve"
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

func viewPhase1[S, G1, G2, Proof, Phase any, P gnarkPhase[Phase]](
	value P, prove proveFunc[S, Proof],
) phase1[S, G1, G2] {
	proofs := curve.FieldOf[struct{ Tau, Alpha, Beta Proof }](value, "proofs")
	return phase1[S, G1, G2]{
		contribution: viewContribution[S, G1, G2, Proof, Phase](value, prove, &proofs.Tau, &proofs.Alpha, &proofs.Beta),
		g1:           curve.FieldOf[powersG1[G1]](value, "parameters", "G1"),
		g2:           curve.FieldOf[powersG2[G2]](value, "parameters", "G2"),
	}
}

// secrets are what one contributor, or the beacon, multiplies τ, α and β by.
type secrets[S any] struct{ tau, alpha, beta S }

// secretsOf names three scalars, and erases the list that they came in.
func secretsOf[S any](drawn []S) secrets[S] {
	defer clear(drawn)
	return secrets[S]{tau: drawn[0], alpha: drawn[1], beta: drawn[2]}
}

// powersLists returns phase 1 in file order. It leaves out τ⁰, which gnark's Verify takes
// to be the generator.
func (c *scheme[S, G1, G2]) powersLists(p *phase1[S, G1, G2]) []list {
	inG1 := [][]G1{p.g1.Tau[1:], p.g1.AlphaTau, p.g1.BetaTau}
	inG2 := [][]G2{p.g2.Tau[1:], single(&p.g2.Beta)}
	return c.lists(p.proofs, inG1, inG2)
}

func (c *scheme[S, G1, G2]) contributePowers(powers *phase1[S, G1, G2]) plan {
	p := plan{lists: c.powersLists(powers)}
	p.addTask(c.updateCost(len(powers.g2.Tau)), func(job bulk.Job) error {
		return c.updatePowers(job, powers, secretsOf(powers.drawSecrets()))
	})
	return p
}

// updatePowers multiplies τ, α and β by some secrets.
func (c *scheme[S, G1, G2]) updatePowers(job bulk.Job, p *phase1[S, G1, G2], by secrets[S]) error {
	if err := c.g1.scaleByPowers(job, p.g1.Tau, c.Fr.One, by.tau); err != nil {
		return err
	}
	if err := c.g1.scaleByPowers(job, p.g1.AlphaTau, by.alpha, by.tau); err != nil {
		return err
	}
	if err := c.g1.scaleByPowers(job, p.g1.BetaTau, by.beta, by.tau); err != nil {
		return err
	}
	if err := c.g2.scaleByPowers(job, p.g2.Tau, c.Fr.One, by.tau); err != nil {
		return err
	}
	return c.g2.scaleBy(job, single(&p.g2.Beta), by.beta)
}

// updateCost counts about 4n points in G1, and n in G2.
func (c *scheme[S, G1, G2]) updateCost(n int) int64 {
	return c.g1.TypicalCost(4*n) + c.g2.TypicalCost(n)
}

// acceptPowers has gnark check that the contributor knew the three secrets, that
// they lead on from the contribution before, and that each list is geometric.
func (c *scheme[S, G1, G2]) acceptPowers(powers *phase1[S, G1, G2]) plan {
	n := len(powers.g2.Tau)
	next := c.newPhase1(n)
	p := plan{lists: c.powersLists(&next)}
	const checksPerUpdate = 4 // A check takes about a quarter as long as an update.
	p.addTask(c.updateCost(n)/checksPerUpdate, func(bulk.Job) error {
		if err := powers.verify(next.value); err != nil {
			return invalid("the powers of τ do not follow from the step before: %w", err)
		}
		*powers = next
		return nil
	})
	return p
}
