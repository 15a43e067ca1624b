package mpc

import (
	"cmp"

	"github.com/turnfold/turnfold/internal/bulk"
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
	Sigma []G2 // likewise
}

func (c *curve[S, G1, G2]) deltaLists(p phase2[S, G1, G2]) []list {
	return c.lists(p.proofs, [][]G1{single(&p.g1.Delta), p.g1.Z, p.g1.PKK}, [][]G2{single(&p.g2.Delta)})
}

func (c *circuit[S, G1, G2]) contributeDelta() plan {
	p := plan{lists: c.deltaLists(c.delta)}
	p.do(c.deltaCost(), func(job bulk.Job) error { return c.updateDelta(job, c.delta.drawSecrets()) })
	return p
}

func (c *circuit[S, G1, G2]) updateDelta(job bulk.Job, drawn []S) error {
	defer clear(drawn)
	by := drawn[0]
	inverse := *c.fr.inverse(new(S), &drawn[0])
	return cmp.Or(
		c.g1.scaleBy(job, single(&c.delta.g1.Delta), by),
		c.g2.scaleBy(job, single(&c.delta.g2.Delta), by),
		c.g1.scaleBy(job, c.delta.g1.Z, inverse),
		c.g1.scaleBy(job, c.delta.g1.PKK, inverse),
	)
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
	p.do(c.deltaCost()/2, func(bulk.Job) error {
		if err := c.delta.verify(next.value); err != nil {
			return invalid("δ does not follow from the step before: %w", err)
		}
		c.delta = next
		return nil
	})
	return p
}

// keyPoints are a pair of keys, laid out as gnark's are. In a ceremony γ is 1.
type keyPoints[G1, G2 any] struct {
	domain    int
	provingG1 struct {
		Alpha, Beta, Delta G1
		A, B, Z, K         []G1
	}
	provingG2 struct {
		Beta, Delta G2
		B           []G2
	}
	absentA, absentB []bool
	publicK          []G1
}

// makeKeys applies the beacon and gathers the keys, as gnark's Phase2.Seal does.
func (c *circuit[S, G1, G2]) makeKeys(beacon []byte, closed alphaBeta[G1, G2], keys *KeyPair) (p plan) {
	p.do(c.deltaCost(), func(job bulk.Job) error {
		err := c.updateDelta(job, c.beaconSecrets(c.delta.hash(), []byte(phase2BeaconTag), beacon, 1))
		if err != nil {
			return err
		}
		k := keyPoints[G1, G2]{domain: c.n, publicK: c.k[:len(c.r1cs.Public)]}
		g1 := &k.provingG1
		g2 := &k.provingG2
		g1.Alpha = closed.alpha
		g1.Beta = closed.beta
		g2.Beta = closed.beta2
		g1.Delta = c.delta.g1.Delta
		g2.Delta = c.delta.g2.Delta
		g1.Z = c.delta.g1.Z
		g1.K = c.delta.g1.PKK
		g1.A, k.absentA = finite(c.a)
		g1.B, k.absentB = finite(c.b)
		g2.B, _ = finite(c.b2)
		*keys, err = c.keyPair(k)
		return err
	})
	return p
}

// finite leaves out the points at infinity, and marks where they were.
func finite[P comparable](points []P) (kept []P, absent []bool) {
	var infinity P
	absent = make([]bool, len(points))
	for i := range points {
		absent[i] = points[i] == infinity
		if !absent[i] {
			kept = append(kept, points[i])
		}
	}
	return kept, absent
}
