package lift

import (
	"fmt"
	"math/big"
	"math/rand"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/backend/groth16"
	groth16bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/emulated"
	"github.com/turnfold/turnfold/internal/snark"
)

// gnarkAccepts is the verdict of gnark's verifier. The order of B is also checked by multiplying, since gnark also
// accepts B plus a point of order 3 (GHSA-4g5f-3gmm-9q87).
func (c claim) gnarkAccepts() bool {
	vk := *c.vk
	if err := vk.Precompute(); err != nil {
		panic(err)
	}
	public := make(fr.Vector, Inputs)
	for i, x := range c.inputs {
		public[i].SetBigInt(x)
	}
	return groth16bw6761.Verify(&c.proof, &vk, public) == nil && multiple(fr.Modulus(), affine(c.proof.Bs)) == affine{}
}

func wantVerdict(t *testing.T, c claim, want bool) {
	t.Helper()
	lifts := c.try(nil).Holds()
	if accepts := c.gnarkAccepts(); lifts != want || accepts != want {
		t.Errorf("the lift says %t and gnark says %t, want %t", lifts, accepts, want)
	}
}

// factors is a circuit for a real proof. Its secret is the product of its public inputs.
type factors struct {
	X, Y    frontend.Variable `gnark:",public"`
	Product frontend.Variable
}

func (f *factors) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(f.X, f.Y), f.Product)
	return nil
}

func TestProofFromGnark(t *testing.T) {
	system := must(snark.Compile(ecc.BW6_761, new(factors))).System()
	pk, vk, err := groth16.Setup(system)
	if err != nil {
		t.Fatal(err)
	}
	witness := must(frontend.NewWitness(&factors{X: 3, Y: 5, Product: 15}, fr.Modulus()))
	c := claim{
		vk:     vk.(*verifyingKey),
		key:    must(NewKey(vk.(*verifyingKey))),
		proof:  *must(groth16.Prove(system, pk, witness)).(*proof),
		inputs: [Inputs]*big.Int{big.NewInt(3), big.NewInt(5)},
	}
	wantVerdict(t, c, true)
	slices.Reverse(c.inputs[:])
	wantVerdict(t, c, false)
}

func TestValidProofs(t *testing.T) {
	edges := []*big.Int{new(big.Int), big.NewInt(1), modR(big.NewInt(-1))}
	for _, x1 := range edges {
		for _, x2 := range edges {
			wantVerdict(t, ours().claim(x1, x2), true)
		}
	}
	random := rand.New(rand.NewSource(1))
	for _, s := range []*setup{ours(), theirs()} {
		x := randomScalar(random)
		wantVerdict(t, s.claimWith(randomScalar(random), randomScalar(random), [Inputs]*big.Int{x, x}), true)
	}

	s := ours()
	t.Run("the inputs sum to infinity", func(t *testing.T) {
		wantVerdict(t, s.claim(overR(new(big.Int).Neg(s.k[0]), s.k[1]), new(big.Int)), true)
	})
	t.Run("A is α and B is δ", func(t *testing.T) {
		wantVerdict(t, s.claimWith(s.alpha, s.delta, goodClaim().inputs), true)
	})
	t.Run("A is C", func(t *testing.T) {
		inputs := goodClaim().inputs
		c := s.claimWith(big.NewInt(1), plus(s.rightSide(inputs), s.delta), inputs)
		if c.proof.Ar != c.proof.Krs {
			t.Fatal("the test's points differ")
		}
		wantVerdict(t, c, true)
	})
}

func TestRerandomisedProofs(t *testing.T) {
	factor := big.NewInt(987654321)
	for name, rerandomise := range map[string]func(*proof){
		"A and B negated": func(p *proof) {
			p.Ar.Neg(&p.Ar)
			p.Bs.Neg(&p.Bs)
		},
		"A and B scaled": func(p *proof) {
			p.Ar.ScalarMultiplication(&p.Ar, factor)
			p.Bs.ScalarMultiplication(&p.Bs, overR(big.NewInt(1), factor))
		},
		"B and C shifted": func(p *proof) {
			p.Bs.Add(&p.Bs, &ours().vk.G2.Delta)
			p.Krs.Add(&p.Krs, &p.Ar)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := goodClaim()
			rerandomise(&c.proof)
			wantVerdict(t, c, true)
		})
	}
}

// spoilers lists ways to make a point of a proof bad, given a generator of its group and points outside it.
func spoilers(generator affine, torsion map[string]affine) map[string]func(affine) affine {
	all := map[string]func(affine) affine{
		"moved":                  func(p affine) affine { return sum(p, generator) },
		"negated":                opposite,
		"infinite":               func(affine) affine { return affine{} },
		"off the curve":          func(p affine) affine { return affine{X: fp.One(), Y: p.Y} },
		"on an isomorphic curve": rescaled,
	}
	for order, outside := range torsion {
		all["of order "+order] = func(affine) affine { return outside }
		all["plus a point of order "+order] = func(p affine) affine { return sum(p, outside) }
	}
	return all
}

func TestBadPoints(t *testing.T) {
	circuittest.SkipIfShort(t)
	one := big.NewInt(1)
	for name, spoil := range spoilers(g1Times(one), torsionOfCurve()) {
		t.Run("A "+name, func(t *testing.T) {
			c := goodClaim()
			c.proof.Ar = spoil(c.proof.Ar)
			wantVerdict(t, c, false)
		})
		t.Run("C "+name, func(t *testing.T) {
			c := goodClaim()
			c.proof.Krs = spoil(c.proof.Krs)
			wantVerdict(t, c, false)
		})
	}
	for name, spoil := range spoilers(affine(g2Times(one)), torsionOfTwist()) {
		t.Run("B "+name, func(t *testing.T) {
			c := goodClaim()
			c.proof.Bs = bw6761.G2Affine(spoil(affine(c.proof.Bs)))
			wantVerdict(t, c, false)
		})
	}
	t.Run("A and B on isomorphic curves", func(t *testing.T) {
		c := goodClaim()
		c.proof.Ar = rescaled(c.proof.Ar)
		c.proof.Bs = bw6761.G2Affine(rescaled(affine(c.proof.Bs)))
		wantVerdict(t, c, false)
	})
}

// This is the one place where the lift is stricter than gnark. Only someone who knows the setup's secrets can
// make a proof that is valid with a point at infinity.
func TestInfinityIsRefusedEvenIfTheEquationHolds(t *testing.T) {
	s := ours()
	inputs := goodClaim().inputs
	for name, c := range map[string]claim{
		"A": s.claimWith(new(big.Int), big.NewInt(1), inputs),
		"B": s.claimWith(big.NewInt(1), new(big.Int), inputs),
		"C": s.claimWith(big.NewInt(1), s.rightSide(inputs), inputs),
	} {
		if !c.gnarkAccepts() || c.try(nil).Holds() {
			t.Errorf("with %s infinite, want gnark to accept and the lift to refuse", name)
		}
	}
}

func TestAlteredInputs(t *testing.T) {
	for i := range Inputs {
		c := goodClaim()
		c.inputs[i] = plus(c.inputs[i], big.NewInt(1))
		wantVerdict(t, c, false)
	}

	c := goodClaim()
	for i := range Halves {
		for _, place := range []int{0, Steps / 2, Steps - 1} {
			halves := c.halves()
			halves[i].SetBit(halves[i], place, 1-halves[i].Bit(place))
			if theVerifier().Try(programInputs(c.key, halves, &c.proof), nil).Holds() {
				t.Errorf("bit %d of half %d is not bound", place, i)
			}
		}
	}
}

func TestAlteredKey(t *testing.T) {
	other := theirs().vk
	alterations := map[string]func(*verifyingKey){
		"all": func(vk *verifyingKey) { *vk = *other },
		"α":   func(vk *verifyingKey) { vk.G1.Alpha = other.G1.Alpha },
		"β":   func(vk *verifyingKey) { vk.G2.Beta = other.G2.Beta },
		"γ":   func(vk *verifyingKey) { vk.G2.Gamma = other.G2.Gamma },
		"δ":   func(vk *verifyingKey) { vk.G2.Delta = other.G2.Delta },
	}
	for i := range other.G1.K {
		alterations[fmt.Sprint("K", i)] = func(vk *verifyingKey) { vk.G1.K[i] = other.G1.K[i] }
	}
	for name, alter := range alterations {
		t.Run(name, func(t *testing.T) {
			c := goodClaim()
			c.vk = alteredKey(alter)
			c.key = must(NewKey(c.vk))
			wantVerdict(t, c, false)
			if c.key.Digest().Cmp(ours().key.Digest()) == 0 {
				t.Error("the digest has not changed")
			}
		})
	}
}

func TestInputsFactorForEverySign(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	m1 := nativeE6(randomElements(random, degree))
	m2 := nativeE6(randomElements(random, degree))
	bases := [Halves]bw6761.E6{m1, *new(bw6761.E6).Frobenius(&m1), m2, *new(bw6761.E6).Frobenius(&m2)}

	var table []fp.Element
	for _, entry := range tableOf(m1, m2) {
		table = append(table, compressNatively(entry)...)
	}
	factor := newGadget(0, func(b builder, _ []value) []value {
		var v verifier
		for i := range v.key.table {
			v.key.table[i] = b.inputCompressed()
		}
		for i := range v.halves {
			v.halves[i][0] = b.InputFlag()
		}
		selected := v.inputsFactor(0)
		return selected[:]
	})

	for signs := range uint64(1 << Halves) {
		in := slices.Clone(table)
		want := new(bw6761.E6).SetOne()
		for i, base := range bases {
			bit := signs >> i & 1
			in = append(in, fp.NewElement(bit))
			if bit == 0 {
				base.Inverse(&base)
			}
			want.Mul(want, &base)
		}
		if !slices.Equal(factor.run(in), compressNatively(*want)) {
			t.Errorf("signs %04b give the wrong factor", signs)
		}
	}
}

// The kinds of advice.
const (
	rootOfB     = "root of B"
	sigmaImage  = "σ"
	tangent     = "tangent's slope"
	chord       = "chord's slope"
	reducedX    = "reduced x"
	residue     = "residue"
	frobenius   = "residue's Frobenius"
	accumulator = "accumulator"
)

// kindsOfAdvice names each piece of advice, in the order in which the program asks for them.
func kindsOfAdvice() []string {
	walk := func(period int) []string {
		kinds := []string{sigmaImage}
		for i := Steps - 1; i > 0; i-- {
			kinds = append(kinds, tangent)
			if curve().digits[i].sign != 0 {
				kinds = append(kinds, chord)
			}
			if i%period == 0 {
				kinds = append(kinds, reducedX)
			}
		}
		return append(kinds, tangent)
	}
	return slices.Concat(
		[]string{rootOfB}, walk(stepsBetweenReductionsIfNoLines), []string{chord},
		walk(stepsBetweenReductions), walk(stepsBetweenReductions),
		[]string{residue, frobenius, frobenius, frobenius}, slices.Repeat([]string{accumulator}, Steps+additions),
	)
}

// honestAdvice returns each piece of advice that an honest prover gives.
func (c claim) honestAdvice() [][]fp.Element {
	var all [][]fp.Element
	c.try(func(_ int, answer []fp.Element) { all = append(all, slices.Clone(answer)) })
	return all
}

// replaying gives the advice as it stands, and then lets the cheat change it. Nothing follows from a change.
func replaying(advice [][]fp.Element, cheat emulated.Cheat) emulated.Cheat {
	return func(call int, answer []fp.Element) {
		copy(answer, advice[call])
		cheat(call, answer)
	}
}

func TestEachKindOfAdviceAnsweredFalsely(t *testing.T) {
	circuittest.SkipIfShort(t)
	c := goodClaim()
	honest := c.honestAdvice()
	kinds := kindsOfAdvice()
	if len(kinds) != len(honest) {
		t.Fatalf("the program asks for advice %d times, and the test knows of %d", len(honest), len(kinds))
	}
	callsOf := map[string][]int{}
	for call, kind := range kinds {
		callsOf[kind] = append(callsOf[kind], call)
	}

	for kind, calls := range callsOf {
		for _, call := range slices.Compact([]int{calls[0], calls[len(calls)/2], calls[len(calls)-1]}) {
			lies := map[string]emulated.Cheat{"zero": answering(call, make([]fp.Element, len(honest[call]))...)}
			for i := range honest[call] {
				lies[fmt.Sprint("one more in value ", i)] = addingOne(call, i)
			}
			for name, lie := range lies {
				if c.try(replaying(honest, lie)).Holds() {
					t.Errorf("%s, call %d, %s: holds", kind, call, name)
				}
				if c.try(lie).Holds() {
					t.Errorf("%s, call %d, %s: holds if later advice follows from it", kind, call, name)
				}
			}
		}
	}
}

func TestNoAdviceSavesABadProof(t *testing.T) {
	good := goodClaim()
	bad := good
	bad.inputs[0] = plus(bad.inputs[0], big.NewInt(1))
	honest := good.honestAdvice()
	firstOfProduct := slices.Index(kindsOfAdvice(), residue)

	// The two claims have the same points, so their advice differs only from the residue on.
	for _, first := range []int{0, firstOfProduct, firstOfProduct + 1, len(honest) - 1} {
		zeros := func(call int, answer []fp.Element) {
			if call >= first {
				clear(answer)
			}
		}
		ofGoodProof := func(call int, answer []fp.Element) {
			if call >= first {
				copy(answer, honest[call])
			}
		}
		if bad.try(zeros).Holds() || bad.try(ofGoodProof).Holds() {
			t.Errorf("holds with zeros, or with a good proof's advice, from call %d on", first)
		}
	}
}

// A lie in one value is easily caught. This test looks for any number of values that could move together: it
// differentiates every identity at an honest solution, with the inputs held still, and wants no direction left free.
func TestNoAdviceIsFree(t *testing.T) {
	circuittest.SkipIfShort(t)
	c := goodClaim()
	values := len(slices.Concat(c.honestAdvice()...))
	if free := values - circuittest.Rank(c.try(nil).Derivatives()); free != 0 {
		t.Errorf("the prover has %d degrees of freedom", free)
	}
}

func TestSizesInTheDocs(t *testing.T) {
	circuittest.SkipIfShort(t)
	const (
		keyElements, proofElements = 29, 6
		elements, flags            = 1430, 756
		identities                 = 1513
		wordBits                   = 252
	)
	c := goodClaim()
	if got := len(c.key.elements); got != keyElements || len(theVerifier().key.values()) != keyElements {
		t.Errorf("a key has %d elements", got)
	}
	if got := keyElements + proofElements + len(slices.Concat(c.honestAdvice()...)); got != elements {
		t.Errorf("the program has %d elements", got)
	}
	if got := theVerifier().Words(); Halves*Steps != flags || got != (elements*fp.Bits+flags+wordBits-1)/wordBits {
		t.Errorf("the program has %d words", got)
	}
	if got := len(c.try(nil).Derivatives()); got != identities {
		t.Errorf("the program has %d identities", got)
	}
}
