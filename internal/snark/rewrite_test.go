package snark

import (
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/utils"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/frontend"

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

// By how much a constraint fails must be the same for any wires, and not just for a solution.
func TestRewrittenConstraintsAreEquivalent(t *testing.T) {
	sys := bls12377Curve.system(must(Compile(ecc.BLS12_377, &gadget{define: onesGadget})).cs)
	wires := make(fr.Vector, sys.wires())
	wires.MustSetRandom()
	wires[0].SetOne()
	residues := func(form Form) (residues []fr.Element) {
		var sides [3][]fr.Element
		for side := range sides {
			sides[side] = make([]fr.Element, sys.NbConstraints)
			for term := range sys.rewrittenTerms(side, sys.findOnes(form)) {
				value := new(fr.Element).Mul(&sys.coefficients[term.CID], &wires[term.VID])
				if term.isSubtracted {
					value.Neg(value)
				}
				sides[side][term.row].Add(&sides[side][term.row], value)
			}
		}
		for j := range sys.NbConstraints {
			product := new(fr.Element).Mul(&sides[left][j], &sides[right][j])
			residues = append(residues, *product.Sub(product, &sides[output][j]))
		}
		return residues
	}
	got := residues(Lagrange)
	want := residues(Standard)
	counts := [3]int{}
	for j, side := range sys.findOnes(Lagrange) {
		counts[side]++
		if got[j] != want[j] {
			t.Errorf("constraint %d has changed its meaning", j)
		}
	}
	if counts[left] == 0 || counts[right] == 0 {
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
		for wire := 1; wire < p.sys.wires(); wire++ {
			p.solve = func(w witness.Witness, s solver.Solution[fr.Element], threads int) error {
				check(t, honest(w, s, threads))
				s.Wires[wire].Add(&s.Wires[wire], &p.fr.one)
				for j, sides := range p.sys.constraints() {
					for side, values := range [][]fr.Element{s.A, s.B, s.C} {
						values[j].SetZero()
						for _, term := range sides[side] {
							values[j].Add(&values[j], new(fr.Element).Mul(&p.sys.coefficients[term.CID], &s.Wires[term.VID]))
						}
					}
				}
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
	c := bls12377Curve
	sys := c.system(f.circuit.cs)
	d := c.provingKey(f.pk.points).domain()
	secret := &trapdoor[fr.Element]{tau: fr.NewElement(1234567), delta: fr.NewElement(89)}
	e := evaluator[fr.Element]{c.fr, sys, sys.findOnes(Lagrange), d, secret, 1}
	m, dm := e.lagrangeQuotient(e.lagrangeBasis())
	standard := append(e.standardQuotient(), fr.Element{})
	utils.BitReverse(standard)

	weight := *new(fr.Element).Square(&d.nInverse)
	for j, ratio := range c.fr.powers(c.fr.one, *new(fr.Element).Inverse(&d.omega), len(m)) {
		var wantM, wantDM fr.Element
		for k, term := range c.fr.powers(weight, ratio, d.n-1) {
			term.Mul(&term, &standard[k])
			wantM.Add(&wantM, &term)
			wantDM.Add(&wantDM, term.Mul(&term, new(c.fr.integer(k))))
		}
		if m[j] != wantM || dm[j] != wantDM {
			t.Errorf("the points of constraint %d are not the standard key's combination", j)
		}
	}
}
