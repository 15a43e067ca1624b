package mpc

import (
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/bulk"
)

// A curveTrack implements [track].
type curveTrack[S, G1, G2 comparable] struct {
	*curve[S, G1, G2]
	circuits []*circuit[S, G1, G2]
	// n is the largest domain. A smaller circuit uses the first of the same powers.
	n int

	// powers is phase 1, from its first use until it is closed.
	powers *phase1[S, G1, G2]
	// closed is what the keys keep of phase 1, or nil while that is open.
	closed *alphaBeta[G1, G2]
}

type alphaBeta[G1, G2 any] struct {
	alpha, beta G1
	beta2       G2
}

// appendTrack adds a track for those of the circuits that are on this curve, if any are.
func (c *curve[S, G1, G2]) appendTrack(tracks []track, all []constraint.ConstraintSystem) []track {
	t := &curveTrack[S, G1, G2]{curve: c}
	for i, cs := range all {
		if system, coefficients := c.system(cs); system != nil {
			t.circuits = append(t.circuits, &circuit[S, G1, G2]{curve: c, index: i, r1cs: system, coefficients: coefficients, n: Domain(cs)})
			t.n = max(t.n, Domain(cs))
		}
	}
	if t.circuits == nil {
		return tracks
	}
	return append(tracks, t)
}

func (t *curveTrack[S, G1, G2]) phase1() *phase1[S, G1, G2] {
	if t.powers == nil {
		t.powers = new(t.newPhase1(t.n))
	}
	return t.powers
}

func (t *curveTrack[S, G1, G2]) eachCircuit(step func(*circuit[S, G1, G2]) plan) (whole plan) {
	for _, c := range t.circuits {
		whole.add(step(c))
	}
	return whole
}

func (t *curveTrack[S, G1, G2]) contribute() plan {
	if t.closed == nil {
		return t.contributePowers(t.phase1())
	}
	return t.eachCircuit((*circuit[S, G1, G2]).contributeDelta)
}

func (t *curveTrack[S, G1, G2]) acceptContribution() plan {
	if t.closed == nil {
		return t.acceptPowers(t.phase1())
	}
	return t.eachCircuit((*circuit[S, G1, G2]).acceptDelta)
}

func (t *curveTrack[S, G1, G2]) closePhase1(beacon []byte) plan {
	powers, seal, p := t.leavePhase1(beacon)
	p.do(t.updateCost(powers), func(job bulk.Job) error { return t.updatePowers(job, powers, seal) })
	p.add(t.eachCircuit(func(c *circuit[S, G1, G2]) plan { return c.evaluate(powers) }))
	return p
}

func (t *curveTrack[S, G1, G2]) acceptPhase1(beacon []byte) plan {
	powers, seal, p := t.leavePhase1(beacon)
	p.add(t.eachCircuit(func(c *circuit[S, G1, G2]) plan { return c.audit(powers, seal) }))
	return p
}

// leavePhase1 returns the last contribution, what the beacon multiplies it by, and
// the plan for the three points of it that the keys hold.
func (t *curveTrack[S, G1, G2]) leavePhase1(beacon []byte) (powers *phase1[S, G1, G2], seal secrets[S], p plan) {
	powers = t.phase1()
	seal = secretsOf(t.beaconSecrets(powers.hash(), []byte(phase1BeaconTag), beacon, len(powers.proofs)))
	t.powers = nil
	t.closed = &alphaBeta[G1, G2]{powers.g1.AlphaTau[0], powers.g1.BetaTau[0], powers.g2.Beta}
	p.do(0, func(job bulk.Job) error { return t.g1.scaleBy(job, single(&t.closed.alpha), seal.alpha) })
	p.do(0, func(job bulk.Job) error { return t.g1.scaleBy(job, single(&t.closed.beta), seal.beta) })
	p.do(0, func(job bulk.Job) error { return t.g2.scaleBy(job, single(&t.closed.beta2), seal.beta) })
	return powers, seal, p
}

func (t *curveTrack[S, G1, G2]) closePhase2(beacon []byte, keys []KeyPair) plan {
	return t.eachCircuit(func(c *circuit[S, G1, G2]) plan { return c.makeKeys(beacon, *t.closed, &keys[c.index]) })
}
