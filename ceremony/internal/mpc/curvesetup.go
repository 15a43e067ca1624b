package mpc

import (
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/bulk"
)

// A typedSetup implements [curveSetup].
type typedSetup[S, G1, G2 comparable] struct {
	*scheme[S, G1, G2]
	circuits []*circuit[S, G1, G2]
	// n is the largest domain. A smaller circuit uses the first of the same powers.
	n int

	// powers is phase 1, from its first use until it is closed.
	powers *phase1[S, G1, G2]
	// closed is what the keys keep of phase 1, or nil while that is open.
	closed *alphaBeta[G1, G2]
}

// alphaBeta is α and β in G1, and β in G2.
type alphaBeta[G1, G2 any] struct {
	alpha, beta G1
	beta2       G2
}

// appendCurve adds a setup for those of the circuits that are on one curve, if any are.
func appendCurve[S, G1, G2 comparable](
	setups []curveSetup, c *scheme[S, G1, G2], all []constraint.ConstraintSystem,
) []curveSetup {
	t := &typedSetup[S, G1, G2]{scheme: c}
	for i, cs := range all {
		if !c.Has(cs) {
			continue
		}
		t.circuits = append(t.circuits, &circuit[S, G1, G2]{scheme: c, index: i, sys: c.System(cs), n: Domain(cs)})
		t.n = max(t.n, Domain(cs))
	}
	if t.circuits == nil {
		return setups
	}
	return append(setups, t)
}

// phase1 returns the powers so far. They are large, so they are made only when first needed.
func (t *typedSetup[S, G1, G2]) phase1() *phase1[S, G1, G2] {
	if t.powers == nil {
		t.powers = new(t.newPhase1(t.n))
	}
	return t.powers
}

func (t *typedSetup[S, G1, G2]) eachCircuit(step func(*circuit[S, G1, G2]) plan) (whole plan) {
	for _, c := range t.circuits {
		whole.add(step(c))
	}
	return whole
}

func (t *typedSetup[S, G1, G2]) contribute() plan {
	if t.closed == nil {
		return t.contributePowers(t.phase1())
	}
	return t.eachCircuit((*circuit[S, G1, G2]).contributeDelta)
}

func (t *typedSetup[S, G1, G2]) acceptContribution() plan {
	if t.closed == nil {
		return t.acceptPowers(t.phase1())
	}
	return t.eachCircuit((*circuit[S, G1, G2]).acceptDelta)
}

func (t *typedSetup[S, G1, G2]) closePhase1(beacon []byte) plan {
	powers, byBeacon, p := t.leavePhase1(beacon)
	p.addTask(t.g1.TypicalCost(len(powers.g1.Tau)), func(job bulk.Job) error {
		return t.g1.scaleByPowers(job, powers.g1.Tau, t.Fr.One, byBeacon.tau)
	})
	p.add(t.eachCircuit(func(c *circuit[S, G1, G2]) plan { return c.evaluate(powers, byBeacon) }))
	return p
}

func (t *typedSetup[S, G1, G2]) acceptPhase1(beacon []byte) plan {
	powers, byBeacon, p := t.leavePhase1(beacon)
	p.add(t.eachCircuit(func(c *circuit[S, G1, G2]) plan { return c.audit(powers, byBeacon) }))
	return p
}

// leavePhase1 returns the last contribution, what the beacon multiplies it by, and
// the plan for the three points of it that the keys hold.
func (t *typedSetup[S, G1, G2]) leavePhase1(beacon []byte) (powers *phase1[S, G1, G2], byBeacon secrets[S], p plan) {
	powers = t.phase1()
	t.powers = nil
	byBeacon = secretsOf(t.beaconSecrets(powers.hash(), []byte(phase1BeaconTag), beacon, len(powers.proofs)))
	t.closed = &alphaBeta[G1, G2]{alpha: powers.g1.AlphaTau[0], beta: powers.g1.BetaTau[0], beta2: powers.g2.Beta}
	p.addTask(negligible, func(job bulk.Job) error {
		if err := t.g1.scaleBy(job, single(&t.closed.alpha), byBeacon.alpha); err != nil {
			return err
		}
		if err := t.g1.scaleBy(job, single(&t.closed.beta), byBeacon.beta); err != nil {
			return err
		}
		return t.g2.scaleBy(job, single(&t.closed.beta2), byBeacon.beta)
	})
	return powers, byBeacon, p
}

func (t *typedSetup[S, G1, G2]) closePhase2(beacon []byte, keys []KeyPair) (p plan) {
	for _, c := range t.circuits {
		p.addTask(c.deltaCost(), func(job bulk.Job) (err error) {
			keys[c.index], err = c.makeKeys(job, beacon, *t.closed)
			return err
		})
	}
	return p
}
