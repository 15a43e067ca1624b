package fold

import (
	"errors"
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/groth16"
	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/snark"
)

// stride is the leaves' circuit: any state may follow any other. Its inputs enter
// only as To − From, so its key has K₁ = −K₂, which is a hard case for the sums.
type stride struct {
	From, To     variable `gnark:",public"`
	Step, Square variable
}

func (s *stride) Define(api frontend.API) error {
	api.AssertIsEqual(api.Add(s.From, s.Step), s.To)
	api.AssertIsEqual(api.Mul(s.Step, s.Step), s.Square)
	return nil
}

// A prover makes real proofs of one circuit under one setup.
type prover struct {
	system constraint.ConstraintSystem
	pk     groth16.ProvingKey
	key    *groth16bls12377.VerifyingKey
}

func newProver(c frontend.Circuit) prover {
	system := must(snark.Compile(ecc.BLS12_377, c)).System()
	pk, key, err := groth16.Setup(system)
	check(err)
	return prover{system, pk, key.(*groth16bls12377.VerifyingKey)}
}

// ours holds the key that the verifier trusts, and theirs another for the same circuit.
var (
	ours   = sync.OnceValue(func() prover { return newProver(new(stride)) })
	theirs = sync.OnceValue(func() prover { return newProver(new(stride)) })
)

func (p prover) prove(assignment frontend.Circuit) *proof {
	witness := must(frontend.NewWitness(assignment, ecc.BLS12_377.ScalarField()))
	return must(groth16.Prove(p.system, p.pk, witness)).(*proof)
}

func (p prover) leaf(from, to fr.Element) Leaf {
	var step, square fr.Element
	step.Sub(&to, &from)
	square.Square(&step)
	return Leaf{Span: Span{from, to}, Proof: p.prove(&stride{from, to, step, square})}
}

// span returns the leaves of one span through the states.
func (p prover) span(states ...int64) []Leaf {
	var leaves []Leaf
	for i := range states[1:] {
		leaves = append(leaves, p.leaf(state(states[i]), state(states[i+1])))
	}
	leaves[0].StartsSpan = true
	return leaves
}

// chain returns the leaves of one span of n steps through full-size states.
func (p prover) chain(n int) []Leaf {
	states := make([]int64, n+1)
	for i := range states {
		states[i] = int64(-1 - i*i)
	}
	return p.span(states...)
}

// state returns n modulo r, so that −1 is the last state.
func state(n int64) (s fr.Element) {
	return *s.SetInt64(n)
}

// narrow is the width at which most tests run: enough for a first, a last and
// two neighbouring middle slots.
const narrow = 4

var narrowSystem = sync.OnceValue(func() constraint.ConstraintSystem {
	return compileFold(narrow)
})

// narrowFold returns the honest witness for the leaves, for a test to spoil.
func narrowFold(leaves []Leaf) *circuit {
	return must(assign(narrow, ours().key, leaves))
}

// claim sets the spans that a fold's verifier expects.
func (c *circuit) claim(spans ...Span) *circuit {
	c.SpansDigest = PublicInputs(nil, spans)[1]
	return c
}

func span(from, to int64) Span {
	return Span{state(from), state(to)}
}

func compileFold(slots int) constraint.ConstraintSystem {
	return compile(blankFold(slots, nil))
}

func compile(c frontend.Circuit) constraint.ConstraintSystem {
	return must(snark.Compile(ecc.BW6_761, c)).System()
}

func solve(system constraint.ConstraintSystem, assignment frontend.Circuit, opts ...solver.Option) error {
	_, err := system.Solve(must(frontend.NewWitness(assignment, ecc.BW6_761.ScalarField())), opts...)
	return err
}

var (
	wantAccepted = circuittest.WantAccepted
	wantRefused  = circuittest.WantRefused
	override     = circuittest.Override
)

// A gadget is a piece of the circuit, compiled alone so that no later check can
// cover for a missing one.
type gadget struct{ system constraint.ConstraintSystem }

type gadgetCircuit struct {
	In     []variable
	define func(b builder, in []variable) []variable
}

func (g *gadgetCircuit) Define(api frontend.API) error {
	b := must(newBuilder(api))
	b.hint(outputHint, 1, g.define(b, g.In)...)
	return nil
}

// outputHint stands in for the hint through which run reads a gadget's outputs.
func outputHint(_ *big.Int, _, _ []*big.Int) error { return errors.ErrUnsupported }

func newGadget(inputs int, define func(b builder, in []variable) []variable) gadget {
	return gadget{compile(&gadgetCircuit{make([]variable, inputs), define})}
}

func (g gadget) run(in []variable, opts ...solver.Option) (out []fp.Element, err error) {
	capture := override(outputHint, func(_ *big.Int, values, _ []*big.Int) error {
		out = read(values)
		return nil
	})
	err = solve(g.system, &gadgetCircuit{In: in}, append(opts, capture)...)
	return out, err
}

func (g gadget) check(in []variable, opts ...solver.Option) error {
	_, err := g.run(in, opts...)
	return err
}

// answer makes a hint give these values, whatever it is asked.
func answer(hint solver.Hint, values ...fp.Element) solver.Option {
	return override(hint, func(_ *big.Int, _, out []*big.Int) error {
		write(out, values...)
		return nil
	})
}

func (p g1) coordinates() []variable { return []variable{p.X, p.Y} }
func (q g2) coordinates() []variable { return []variable{q.X.A0, q.X.A1, q.Y.A0, q.Y.A1} }

func g1At(in []variable) g1 { return g1{in[0], in[1]} }
func g2At(in []variable) g2 { return g2{e2{in[0], in[1]}, e2{in[2], in[3]}} }

func g1Times(n *big.Int) (p bls12377.G1Affine) { return *p.ScalarMultiplicationBase(n) }
func g2Times(n *big.Int) (q bls12377.G2Affine) { return *q.ScalarMultiplicationBase(n) }

func plus(p, q bls12377.G1Affine) bls12377.G1Affine { return *p.Add(&p, &q) }

// times multiplies any point of a curve, where gnark-crypto assumes the subgroup.
func times[T any, P interface {
	*T
	Add(p, q *T) *T
	Double(p *T) *T
}](n *big.Int, p T) (product T) {
	for i := n.BitLen() - 1; i >= 0; i-- {
		P(&product).Double(&product)
		if n.Bit(i) == 1 {
			P(&product).Add(&product, &p)
		}
	}
	return product
}

// pointOfOrder returns a point of the curve whose order is n, a divisor of x₀ − 1.
func pointOfOrder(n uint64) bls12377.G1Affine {
	rest := new(big.Int).Mul(fr.Modulus(), new(big.Int).SetUint64((seed-1)/n))
search:
	for x := 3; ; x++ {
		p := bls12377.G1Affine{X: fpOf(x)}
		square := fpOf(x*x*x + 1)
		if p.Y.Sqrt(&square) == nil {
			continue
		}
		p = times(rest, p)
		for _, prime := range []uint64{2, 3, 7, 13, 499} {
			if n%prime == 0 && times(new(big.Int).SetUint64(n/prime), p) == (bls12377.G1Affine{}) {
				continue search
			}
		}
		return p
	}
}

// twistCofactorPoint returns a finite point of the twist with no part in G2.
func twistCofactorPoint() bls12377.G2Affine {
	b := bls12377.E2{A1: fp.One()}
	b.Inverse(&b)
	for x := 1; ; x++ {
		q := bls12377.G2Affine{X: bls12377.E2{A0: fpOf(x)}}
		square := bls12377.E2{A0: fpOf(x * x * x), A1: b.A1}
		if square.Legendre() == 1 {
			q.Y.Sqrt(&square)
			return times(fr.Modulus(), q)
		}
	}
}

// rescaled1 and rescaled2 move a point to an isomorphic curve. Its group law has
// the same formulas, so only the curve's equation tells it apart.
func rescaled1(p bls12377.G1Affine) bls12377.G1Affine {
	four := fpOf(4)
	eight := fpOf(8)
	p.X.Mul(&p.X, &four)
	p.Y.Mul(&p.Y, &eight)
	return p
}

func rescaled2(q bls12377.G2Affine) bls12377.G2Affine {
	four := fpOf(4)
	eight := fpOf(8)
	q.X.MulByElement(&q.X, &four)
	q.Y.MulByElement(&q.Y, &eight)
	return q
}

func must[T any](value T, err error) T { return circuittest.Must(value, err) }
