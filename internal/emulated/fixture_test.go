package emulated

import (
	"math/big"
	"math/rand"
	"slices"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	cs "github.com/consensys/gnark/constraint/bls12-377"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/rankone"
	"github.com/turnfold/turnfold/internal/snark"
)

var (
	wantAccepted = circuittest.WantAccepted
	wantRefused  = circuittest.WantRefused
	override     = circuittest.Override
)

func must[T any](value T, err error) T { return circuittest.Must(value, err) }

// A compiled is a program with a circuit that asserts all or part of it.
type compiled struct {
	*Program
	system *cs.R1CS
}

type testCircuit struct {
	In     []variable
	define func(api frontend.API, in []variable) error
}

func (c *testCircuit) Define(api frontend.API) error { return c.define(api, c.In) }

// compilePart compiles some steps of a program's circuit alone, so that no other can cover for a missing check.
func compilePart(p *Program, inputs int, define func(c circuit, in []variable)) compiled {
	part := &testCircuit{In: make([]variable, inputs)}
	part.define = func(api frontend.API, in []variable) error {
		define(circuit{p, api, must(rankone.New(api))}, in)
		return nil
	}
	return compiled{p, must(snark.Compile(ecc.BLS12_377, part)).System().(*cs.R1CS)}
}

func ignoreSections(string, int) {}

// compile compiles a whole program. The circuit's inputs are its words.
func compile(b *Builder) compiled {
	p := must(b.Build())
	return compilePart(p, p.Words(), func(c circuit, words []variable) {
		must(p.Assert(c.api, words, ignoreSections))
	})
}

// solution answers the hints honestly, except where an option says otherwise.
func (c compiled) solution(in []*big.Int, options ...solver.Option) (*cs.R1CSSolution, error) {
	assignment := new(testCircuit)
	for _, x := range in {
		assignment.In = append(assignment.In, x)
	}
	honest := []solver.Option{solver.WithNbTasks(1)}
	for _, hint := range c.Hints() {
		honest = append(honest, override(hint, hint))
	}
	witness := must(frontend.NewWitness(assignment, fr.Modulus()))
	solution, err := c.system.Solve(witness, slices.Concat(honest, options)...)
	if err != nil {
		return nil, err
	}
	return solution.(*cs.R1CSSolution), nil
}

func (c compiled) solve(in []*big.Int, options ...solver.Option) error {
	_, err := c.solution(in, options...)
	return err
}

// product asserts that its third input is the product of the first two.
var product = sync.OnceValue(func() compiled {
	b := new(Builder)
	x := b.Input()
	y := b.Input()
	b.AssertEqual(x.Mul(y), b.Input())
	return compile(b)
})

// productWords returns a witness of [product] whose third input is too large by the given error.
func productWords(err *big.Int) []*big.Int {
	random := rand.New(rand.NewSource(1))
	x := randomElement(random)
	y := randomElement(random)
	return wordsFor(x, y, modP(plus(times(x, y), err)))
}

// wordsFor returns the witness whose elements are these numbers, which need not be below p.
func wordsFor(elements ...*big.Int) []*big.Int {
	var all bitString
	for _, x := range elements {
		all.append(x, fp.Bits)
	}
	return all.words()
}

// answer makes a hint give these values, whatever it is asked.
func answer(hint solver.Hint, values ...*big.Int) solver.Option {
	return override(hint, func(n *big.Int, _, out []*big.Int) error {
		for i, value := range values {
			out[i].Mod(value, n)
		}
		return nil
	})
}

// oversizedBits answers a value that is too long for its bits by putting all of it in the lowest. The bits
// then have the right sum, so only the rule that each is 0 or 1 can refuse them.
func oversizedBits() solver.Option {
	return override(bitsHint, func(n *big.Int, in, bits []*big.Int) error {
		if in[0].BitLen() <= len(bits) {
			return bitsHint(n, in, bits)
		}
		for _, bit := range bits {
			bit.SetInt64(0)
		}
		bits[0].Set(in[0])
		return nil
	})
}

func randomElement(random *rand.Rand) *big.Int { return new(big.Int).Rand(random, fp.Modulus()) }

func elementsOf(numbers ...*big.Int) []fp.Element {
	elements := make([]fp.Element, len(numbers))
	for i, x := range numbers {
		elements[i].SetBigInt(x)
	}
	return elements
}

func zeros(count int) []*big.Int {
	numbers := make([]*big.Int, count)
	for i := range numbers {
		numbers[i] = new(big.Int)
	}
	return numbers
}

// allOnes is the largest number that an element's bits can spell.
func allOnes() *big.Int { return minus(powerOfTwo(fp.Bits), big.NewInt(1)) }

func plus(x, y *big.Int) *big.Int  { return new(big.Int).Add(x, y) }
func minus(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
func times(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
func negated(x *big.Int) *big.Int  { return new(big.Int).Neg(x) }
func modP(x *big.Int) *big.Int     { return new(big.Int).Mod(x, fp.Modulus()) }
func modN(x *big.Int) *big.Int     { return new(big.Int).Mod(x, fr.Modulus()) }

// overN returns x/y in the circuit's field.
func overN(x, y *big.Int) *big.Int { return modN(times(x, new(big.Int).ModInverse(y, fr.Modulus()))) }
