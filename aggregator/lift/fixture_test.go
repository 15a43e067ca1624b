package lift

import (
	"math/big"
	"math/rand"
	"sync"

	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	groth16bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/emulated"
)

type (
	proof        = groth16bw6761.Proof
	verifyingKey = groth16bw6761.VerifyingKey
)

func must[T any](value T, err error) T { return circuittest.Must(value, err) }

// A setup keeps the logarithms of its key's points, so it can make a valid proof for any inputs.
type setup struct {
	alpha, beta, gamma, delta *big.Int
	k                         [1 + Inputs]*big.Int

	vk  *verifyingKey
	key *Key
}

func newSetup(seed int64) *setup {
	random := rand.New(rand.NewSource(seed))
	s := &setup{
		alpha: randomScalar(random), beta: randomScalar(random),
		gamma: randomScalar(random), delta: randomScalar(random),
		vk: new(verifyingKey),
	}
	for i := range s.k {
		s.k[i] = randomScalar(random)
		s.vk.G1.K = append(s.vk.G1.K, g1Times(s.k[i]))
	}
	s.vk.G1.Alpha = g1Times(s.alpha)
	s.vk.G2.Beta = g2Times(s.beta)
	s.vk.G2.Gamma = g2Times(s.gamma)
	s.vk.G2.Delta = g2Times(s.delta)
	s.key = must(NewKey(s.vk))
	return s
}

// ours holds the key that the verifier trusts, and theirs another.
var (
	ours   = sync.OnceValue(func() *setup { return newSetup(1) })
	theirs = sync.OnceValue(func() *setup { return newSetup(2) })
)

// A claim is all that a lift is given.
type claim struct {
	vk     *verifyingKey
	key    *Key
	proof  proof
	inputs [Inputs]*big.Int
}

// rightSide returns the logarithm of e(α, β)·e(K₀ + x₁·K₁ + x₂·K₂, γ).
func (s *setup) rightSide(inputs [Inputs]*big.Int) *big.Int {
	sum := s.k[0]
	for i, x := range inputs {
		sum = plus(sum, times(x, s.k[1+i]))
	}
	return plus(times(s.alpha, s.beta), times(sum, s.gamma))
}

// claimWith returns the valid claim whose A and B have these logarithms.
func (s *setup) claimWith(a, b *big.Int, inputs [Inputs]*big.Int) claim {
	c := overR(minus(times(a, b), s.rightSide(inputs)), s.delta)
	return claim{s.vk, s.key, proof{Ar: g1Times(a), Bs: g2Times(b), Krs: g1Times(c)}, inputs}
}

func (s *setup) claim(x1, x2 *big.Int) claim {
	return s.claimWith(big.NewInt(12345), big.NewInt(67890), [Inputs]*big.Int{x1, x2})
}

// goodClaim returns a valid claim with full-size inputs, for a test to spoil.
var goodClaim = sync.OnceValue(func() claim {
	random := rand.New(rand.NewSource(3))
	return ours().claim(randomScalar(random), randomScalar(random))
})

func (c claim) halves() []*big.Int { return PublicInputs(c.key, c.inputs[:])[1:] }

// try runs the lift's program, which is far quicker than solving its circuit.
func (c claim) try(cheat emulated.Cheat) emulated.Trial {
	return theVerifier().Try(programInputs(c.key, c.halves(), &c.proof), cheat)
}

// A gadget is a piece of the program, built alone so that no later identity can cover for a missing one.
type gadget struct {
	program *emulated.Program
	outputs []value
}

func newGadget(inputs int, define func(b builder, in []value) []value) gadget {
	b := builder{new(emulated.Builder)}
	in := make([]value, inputs)
	for i := range in {
		in[i] = b.Input()
	}
	outputs := define(b, in)
	b.AssertZero(b.Int(0)) // A program must assert something.
	return gadget{must(b.Build()), outputs}
}

func (g gadget) holds(in []fp.Element, cheat emulated.Cheat) bool {
	return g.program.Try(in, cheat).Holds()
}

// run returns the outputs for an honest prover, or nil if some identity is false.
func (g gadget) run(in []fp.Element) []fp.Element {
	trial := g.program.Try(in, nil)
	if !trial.Holds() {
		return nil
	}
	var out []fp.Element
	for _, v := range g.outputs {
		out = append(out, trial.Of(v))
	}
	return out
}

// answering gives these values as one piece of advice. All later advice follows from them.
func answering(target int, values ...fp.Element) emulated.Cheat {
	return func(call int, answer []fp.Element) {
		if call == target {
			copy(answer, values)
		}
	}
}

// addingOne adds 1 to one value of one piece of advice. All later advice follows from it.
func addingOne(target, index int) emulated.Cheat {
	return func(call int, answer []fp.Element) {
		if call == target {
			answer[index].Add(&answer[index], new(fp.One()))
		}
	}
}

// An affine is a point of the curve or of its twist, with (0, 0) for infinity. The two have the same formulas
// for addition, so one type serves both.
type affine = bw6761.G1Affine

func g1Times(n *big.Int) affine { return *new(affine).ScalarMultiplicationBase(modR(n)) }

func g2Times(n *big.Int) bw6761.G2Affine {
	return *new(bw6761.G2Affine).ScalarMultiplicationBase(modR(n))
}

func sum(p, q affine) affine   { return *p.Add(&p, &q) }
func opposite(p affine) affine { return *p.Neg(&p) }

// multiple multiplies any point, where gnark-crypto assumes the subgroup.
func multiple(n *big.Int, p affine) affine {
	var total bw6761.G1Jac
	total.FromAffine(&affine{})
	for i := n.BitLen() - 1; i >= 0; i-- {
		total.DoubleAssign()
		if n.Bit(i) == 1 {
			total.AddMixed(&p)
		}
	}
	return *new(affine).FromJacobian(&total)
}

func sigmaOf(p affine, omega fp.Element) affine {
	p.X.Mul(&p.X, &omega)
	return opposite(p)
}

// rescaled moves a point to an isomorphic curve, which only the curve's equation tells apart.
func rescaled(p affine) affine {
	p.X.Mul(&p.X, new(fp.NewElement(4)))
	p.Y.Mul(&p.Y, new(fp.NewElement(8)))
	return p
}

func coordinates(points ...affine) []fp.Element {
	var all []fp.Element
	for _, p := range points {
		all = append(all, p.X, p.Y)
	}
	return all
}

// A weierstrass is the curve y² = x³ + constant, which has cofactor·r points.
type weierstrass struct {
	constant int64
	cofactor string
}

var (
	theCurve = weierstrass{-1, "2664243587933581668398767770148807386775111827005265065594210250231297759250169335304" +
		"7140953112195348280268661194876"}
	theTwist = weierstrass{4, "2664243587933581668398767770148807386775111827005265065594210250231297759250169335304" +
		"7140953112195348280268661194869"}
)

// outsideGroup returns a finite point with no part in the group of order r. Each start gives another.
func (w weierstrass) outsideGroup(start int64) affine {
	for x := start; ; x++ {
		var p affine
		p.X.SetInt64(x)
		if p.Y.Sqrt(new(fp.Element).SetInt64(x*x*x+w.constant)) != nil {
			return multiple(fr.Modulus(), p)
		}
	}
}

// pointOfOrder returns a point whose order is a prime that divides the cofactor.
func (w weierstrass) pointOfOrder(prime int64) affine {
	order := big.NewInt(prime)
	rest, _ := new(big.Int).SetString(w.cofactor, 10)
	for new(big.Int).Mod(rest, order).Sign() == 0 {
		rest.Div(rest, order)
	}
	for start := int64(2); ; start++ {
		p := multiple(rest, w.outsideGroup(start))
		if multiple(order, p) != (affine{}) {
			panic("the cofactor is wrong")
		}
		if p != (affine{}) {
			return p
		}
	}
}

// torsionOfCurve and torsionOfTwist have points outside the groups, by their order.
var (
	torsionOfCurve = sync.OnceValue(func() map[string]affine {
		two := theCurve.pointOfOrder(2)
		odd := theCurve.pointOfOrder(127)
		return map[string]affine{"2": two, "127": odd, "254": sum(two, odd), "large": theCurve.outsideGroup(2)}
	})
	torsionOfTwist = sync.OnceValue(func() map[string]affine {
		three := affine{Y: fp.NewElement(2)}
		thirteen := theTwist.pointOfOrder(13)
		return map[string]affine{
			"3, at (0, 2)": three, "3, at (0, −2)": opposite(three),
			"13": thirteen, "39": sum(three, thirteen), "large": theTwist.outsideGroup(2),
		}
	})
)

func randomScalar(random *rand.Rand) *big.Int { return new(big.Int).Rand(random, fr.Modulus()) }

func randomElements(random *rand.Rand, count int) []fp.Element {
	elements := make([]fp.Element, count)
	for i := range elements {
		elements[i].SetBigInt(new(big.Int).Rand(random, fp.Modulus()))
	}
	return elements
}

func plus(x, y *big.Int) *big.Int  { return new(big.Int).Add(x, y) }
func minus(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
func times(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
func modR(x *big.Int) *big.Int     { return new(big.Int).Mod(x, fr.Modulus()) }
func overR(x, y *big.Int) *big.Int { return modR(times(x, new(big.Int).ModInverse(y, fr.Modulus()))) }
func powerOfTwo(n int) *big.Int    { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }
