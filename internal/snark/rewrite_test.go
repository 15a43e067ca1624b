package snark

import (
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/utils"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/solver"
)

// onesGadget has a 1 on the left, on the right, on both sides and by itself.
func onesGadget(api frontend.API, x, y frontend.Variable) {
	for _, bit := range api.ToBinary(y, 4) {
		api.Mul(api.Add(x, 1), api.Sub(1, bit))
		api.Mul(api.Add(x, y, bit), api.Add(bit, 1))
	}
	api.AssertIsEqual(api.Mul(api.Add(x, 1), y), 12)
}

// evaluateSides returns the three sides of each constraint, as rewritten for a form of key.
func evaluateSides(sys curve.System[fr.Element], form Form, wires []fr.Element) (sides [3][]fr.Element) {
	removed := findOnes(sys, form)
	for side := range sides {
		sides[side] = make([]fr.Element, sys.NbConstraints)
		for term := range rewrittenTerms(sys, side, removed) {
			value := new(fr.Element).Mul(&sys.Coefficients[term.CID], &wires[term.VID])
			if term.isSubtracted {
				value.Neg(value)
			}
			sides[side][term.row].Add(&sides[side][term.row], value)
		}
	}
	return sides
}

// residues returns left·right − output for each constraint.
func residues(sides [3][]fr.Element) []fr.Element {
	result := make([]fr.Element, len(sides[curve.Output]))
	for j := range result {
		result[j].Mul(&sides[curve.Left][j], &sides[curve.Right][j])
		result[j].Sub(&result[j], &sides[curve.Output][j])
	}
	return result
}

// A rewritten constraint must fail by the same amount for any wires, and not just hold for a solution.
func TestRewrittenConstraintsAreEquivalent(t *testing.T) {
	sys := curve.BLS12377.System(must(Compile(ecc.BLS12_377, &gadget{define: onesGadget})).cs)
	wires := make(fr.Vector, sys.Wires())
	wires.MustSetRandom()
	wires[0].SetOne()
	got := residues(evaluateSides(sys, Lagrange, wires))
	want := residues(evaluateSides(sys, Standard, wires))
	var counts [3]int
	for j, side := range findOnes(sys, Lagrange) {
		counts[side]++
		if got[j] != want[j] {
			t.Errorf("constraint %d has changed its meaning", j)
		}
	}
	if counts[curve.Left] == 0 || counts[curve.Right] == 0 {
		t.Errorf("the sides that lost a 1 number %v", counts)
	}
}

// A cheat skips the solver's checks. gnark's verifier must then refuse whatever wire is wrong.
func TestKeysBindEveryWire(t *testing.T) {
	f := newFixture(t, ecc.BLS12_377, &gadget{define: onesGadget}, &gadget{X: 2, Y: 4})
	for _, form := range forms {
		f.setUp(t, usual, form).prove(t)
		p := f.prover.typed.(*prover[fr.Element, bls12377.G1Affine, bls12377.G2Affine])
		honest := p.solve
		for wire := 1; wire < p.sys.Wires(); wire++ {
			p.solve = func(w witness.Witness, s solver.Solution[fr.Element], threads int) error {
				check(t, honest(w, s, threads))
				s.Wires[wire].Add(&s.Wires[wire], &p.Fr.One)
				sides := evaluateSides(p.sys, Standard, s.Wires)
				copy(s.A, sides[curve.Left])
				copy(s.B, sides[curve.Right])
				copy(s.C, sides[curve.Output])
				return nil
			}
			_, err := f.prover.Prove(t.Context(), f.full, Options{})
			wantError(t, err, ErrWrongKey, "a proof made with them fails")
		}
	}
}

// Proofs would verify even if the quotient's points had a term in τⁿ⁻¹, which Groth's key
// lacks. So they are checked here against their definition, from the standard key's points.
func TestLagrangePointsAreCombinationsOfStandardOnes(t *testing.T) {
	f := newFixture(t, ecc.BLS12_377, &gadget{define: onesGadget}, &gadget{X: 2, Y: 4})
	c := bls12377Scheme
	sys := c.System(f.circuit.cs)
	d := c.ProvingKey(f.pk.points).Domain()
	secret := &trapdoor[fr.Element]{tau: fr.NewElement(1234567), delta: fr.NewElement(89)}
	e := evaluator[fr.Element]{
		Field: c.Fr, sys: sys, removed: findOnes(sys, Lagrange), Domain: d, trapdoor: secret, threads: 1,
	}
	m, dm := e.lagrangeQuotient(e.lagrangeBasis())
	standard := append(e.standardQuotient(), fr.Element{})
	utils.BitReverse(standard)

	weight := *new(fr.Element).Square(&d.NInverse)
	for j, ratio := range c.Fr.Powers(c.Fr.One, *new(fr.Element).Inverse(&d.Omega), len(m)) {
		var wantM, wantDM fr.Element
		for k, term := range c.Fr.Powers(weight, ratio, d.N-1) {
			term.Mul(&term, &standard[k])
			wantM.Add(&wantM, &term)
			term.Mul(&term, new(c.Fr.Integer(k)))
			wantDM.Add(&wantDM, &term)
		}
		if m[j] != wantM || dm[j] != wantDM {
			t.Errorf("the points of constraint %d are not the standard key's combination", j)
		}
	}
}
