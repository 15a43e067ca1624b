package mpc

import (
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/curve"
)

// phase2BeaconTag is gnark's, down to the missing space.
const phase2BeaconTag = "Groth16 MPC Setup - Phase2"

// A phase2 views gnark's Phase2 for one circuit. Its δ is the product of one secret
// from every contributor so far.
type phase2[S, G1, G2 any] struct {
	contribution[S, G1, G2]
	g1 *deltaG1[G1]
	g2 *deltaG2[G2]
}

type deltaG1[G1 any] = struct {
	Delta    G1
	Z, PKK   []G1   // the circuit's z, and its k for the private wires, over δ
	SigmaCKK [][]G1 // for commitments, and so empty
}

type deltaG2[G2 any] = struct {
	Delta G2
	Sigma []G2 // also for commitments
}

func viewPhase2[S, G1, G2, Proof, Phase any, P gnarkPhase[Phase]](
	value P, prove proveFunc[S, Proof],
) phase2[S, G1, G2] {
	proof := curve.FieldOf[Proof](value, "Delta")
	return phase2[S, G1, G2]{
		contribution: viewContribution[S, G1, G2, Proof, Phase](value, prove, proof),
		g1:           curve.FieldOf[deltaG1[G1]](value, "Parameters", "G1"),
		g2:           curve.FieldOf[deltaG2[G2]](value, "Parameters", "G2"),
	}
}

// deltaLists returns phase 2 in file order.
func (c *scheme[S, G1, G2]) deltaLists(p phase2[S, G1, G2]) []list {
	inG1 := [][]G1{single(&p.g1.Delta), p.g1.Z, p.g1.PKK}
	inG2 := [][]G2{single(&p.g2.Delta)}
	return c.lists(p.proofs, inG1, inG2)
}

func (c *circuit[S, G1, G2]) contributeDelta() plan {
	p := plan{lists: c.deltaLists(c.delta)}
	p.addTask(c.deltaCost(), func(job bulk.Job) error { return c.updateDelta(job, c.delta.drawSecrets()) })
	return p
}

// updateDelta multiplies δ by the one secret in drawn, and then erases that list.
func (c *circuit[S, G1, G2]) updateDelta(job bulk.Job, drawn []S) error {
	defer clear(drawn)
	by := drawn[0]
	if err := c.g1.scaleBy(job, single(&c.delta.g1.Delta), by); err != nil {
		return err
	}
	if err := c.g2.scaleBy(job, single(&c.delta.g2.Delta), by); err != nil {
		return err
	}
	inverse := *c.Fr.Inverse(&drawn[0], &drawn[0])
	if err := c.g1.scaleBy(job, c.delta.g1.Z, inverse); err != nil {
		return err
	}
	return c.g1.scaleBy(job, c.delta.g1.PKK, inverse)
}

func (c *circuit[S, G1, G2]) deltaCost() int64 {
	return c.g1.TypicalCost(len(c.delta.g1.Z) + len(c.delta.g1.PKK))
}

// acceptDelta has gnark check that the contributor knew a secret, multiplied δ by
// it, and divided every other point by it.
func (c *circuit[S, G1, G2]) acceptDelta() plan {
	next := c.newPhase2()
	next.g1.Z = make([]G1, len(c.delta.g1.Z))
	next.g1.PKK = make([]G1, len(c.delta.g1.PKK))
	p := plan{lists: c.deltaLists(next)}
	const checksPerUpdate = 2 // A check takes about half as long as an update.
	p.addTask(c.deltaCost()/checksPerUpdate, func(bulk.Job) error {
		if err := c.delta.verify(next.value); err != nil {
			return invalid("δ does not follow from the step before: %w", err)
		}
		c.delta = next
		return nil
	})
	return p
}

// makeKeys applies the beacon and gathers the keys, as gnark's Phase2.Seal does.
func (c *circuit[S, G1, G2]) makeKeys(job bulk.Job, beacon []byte, closed alphaBeta[G1, G2]) (KeyPair, error) {
	byBeacon := c.beaconSecrets(c.delta.hash(), []byte(phase2BeaconTag), beacon, len(c.delta.proofs))
	if err := c.updateDelta(job, byBeacon); err != nil {
		return KeyPair{}, err
	}
	pk := c.NewProvingKey(c.n)
	pk.AddFFTTables()
	pk.AbsentA.Set(curve.MarkZeros(c.a))
	pk.AbsentB.Set(curve.MarkZeros(c.b))
	*pk.G1 = curve.ProvingG1[G1]{
		Alpha: closed.alpha,
		Beta:  closed.beta,
		Delta: c.delta.g1.Delta,
		A:     curve.AppendPresent(nil, c.a, pk.AbsentA.Wires()),
		B:     curve.AppendPresent(nil, c.b, pk.AbsentB.Wires()),
		Z:     c.delta.g1.Z,
		K:     c.delta.g1.PKK,
	}
	*pk.G2 = curve.ProvingG2[G2]{
		Beta:  closed.beta2,
		Delta: c.delta.g2.Delta,
		B:     curve.AppendPresent(nil, c.b2, curve.MarkZeros(c.b2)),
	}
	gamma := c.G2.Generator // In a ceremony γ is 1.
	vk, err := c.VerifyingKeyFor(pk, gamma, c.k[:c.sys.PublicWires()])
	if err != nil {
		return KeyPair{}, err
	}
	return KeyPair{Proving: pk.Gnark, Verifying: vk}, nil
}
