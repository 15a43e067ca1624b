package emulated

import (
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/frontend/cs/scs"

	"github.com/turnfold/turnfold/internal/circuittest"
)

func TestEachHintAnsweredFalsely(t *testing.T) {
	c := product()
	solve := func(options ...solver.Option) error { return c.solve(productWords(new(big.Int)), options...) }
	circuittest.LieInEachHint(t, c.system.MHintsDependencies, solve, c.Hints()...)
}

// The coefficients are held still, since it is the hash that fixes them, and not the algebra.
func TestNoWireIsFree(t *testing.T) {
	c := product()
	solution := must(c.solution(productWords(new(big.Int))))
	solved := circuittest.Solution[fr.Element]{
		System: c.system, Coefficients: c.system.Coefficients, Left: solution.A, Right: solution.B,
	}
	if free := circuittest.FreeWires(solved, c.outputsOf(c.sumHint)...); free != 0 {
		t.Errorf("the prover has %d degrees of freedom", free)
	}
}

// outputsOf returns the wires that a hint answers.
func (c compiled) outputsOf(hint solver.Hint) []int {
	var wires []int
	for i, instruction := range c.system.Instructions {
		blueprint, isHint := c.system.Blueprints[instruction.BlueprintID].(constraint.BlueprintHint)
		if !isHint {
			continue
		}
		var call constraint.HintMapping
		blueprint.DecompressHint(&call, c.system.GetInstruction(i))
		if call.HintID != solver.GetHintID(hint) {
			continue
		}
		for wire := call.OutputRange.Start; wire < call.OutputRange.End; wire++ {
			wires = append(wires, int(wire))
		}
	}
	return wires
}

// The lie moves 2 from one bit to the next. That keeps every sum as it was.
func TestEveryBitIsZeroOrOne(t *testing.T) {
	c := product()
	words := productWords(new(big.Int))
	splittings := len(words) + limbsInElement // The words, the quotient and the carries.
	for target := range splittings {
		calls := 0
		lie := override(bitsHint, func(n *big.Int, in, bits []*big.Int) error {
			err := bitsHint(n, in, bits)
			if calls == target {
				bits[0].Add(bits[0], big.NewInt(2))
				bits[1].Set(modN(minus(bits[1], big.NewInt(1))))
			}
			calls++
			return err
		})
		wantRefused(t, c.solve(words, lie))
	}
}

// A bit that no element reads would let a word spell its elements in more than one way.
func TestWordsHaveNoSpareBits(t *testing.T) {
	c := product()
	for i := range c.Words() {
		words := productWords(new(big.Int))
		width := min(wordBits, c.witnessBits-i*wordBits)
		// The circuit's field has room for a short word and one more bit. A full word must be small to fit.
		if width == wordBits {
			words = zeros(len(words))
		}
		words[i].SetBit(words[i], width, 1)
		wantRefused(t, c.solve(words))
		wantRefused(t, c.solve(words, oversizedBits()))
	}
}

// wrappingQuotient answers with the quotient that closes the chain of carries in the circuit's field.
func wrappingQuotient() solver.Option {
	return override(quotientHint, func(_ *big.Int, coefficients, out []*big.Int) error {
		total := new(big.Int)
		for k, power := range powersOfLimb(len(coefficients)) {
			total.Add(total, times(coefficients[k], power))
		}
		out[0].Set(overN(total, fp.Modulus()))
		return nil
	})
}

func TestFalseProductWithCarriesThatWrap(t *testing.T) {
	for name, err := range map[string]*big.Int{
		"off by one":                   big.NewInt(1),
		"off by the circuit's modulus": fr.Modulus(),
		"off by its opposite":          negated(fr.Modulus()),
		"off by a multiple of it":      times(fr.Modulus(), powerOfTwo(wordBits)),
	} {
		t.Run(name, func(t *testing.T) {
			words := productWords(err)
			wantRefused(t, product().solve(words))
			wantRefused(t, product().solve(words, wrappingQuotient()))
			wantRefused(t, product().solve(words, wrappingQuotient(), oversizedBits()))
		})
	}
	t.Run("true in the circuit's field alone", func(t *testing.T) {
		x := powerOfTwo(200)
		words := wordsFor(x, x, modN(times(x, x)))
		wantRefused(t, product().solve(words))
		wantRefused(t, product().solve(words, wrappingQuotient(), oversizedBits()))
	})
}

// multipleOfP is the last step alone, for the heaviest program that is allowed. Its inputs are as many
// coefficients as p has limbs, so each column is one coefficient.
var multipleOfP = sync.OnceValue(func() compiled {
	heaviest := &Program{nodes: []node{{norm: minus(powerOfTwo(maxNormBits), big.NewInt(1))}}}
	return compilePart(heaviest, limbsInElement, circuit.assertMultipleOfP)
})

// wantRange wants a value accepted just if it is at least −2^width and less than 2^width.
func wantRange(t *testing.T, width int, solve func(value *big.Int, options ...solver.Option) error) {
	t.Helper()
	one := big.NewInt(1)
	bound := powerOfTwo(width)
	wantAccepted(t, solve(minus(bound, one)))
	wantAccepted(t, solve(negated(bound)))
	for _, outside := range []*big.Int{bound, negated(plus(bound, one))} {
		wantRefused(t, solve(outside))
		wantRefused(t, solve(outside, oversizedBits()))
	}
}

// Every carry is zero here, so only the quotient's own bound can refuse.
func TestQuotientIsBounded(t *testing.T) {
	wantRange(t, maxNormBits, func(quotient *big.Int, options ...solver.Option) error {
		var coefficients []*big.Int
		for _, limb := range limbsOf(fp.Modulus()) {
			coefficients = append(coefficients, modN(times(quotient, new(big.Int).SetUint64(limb))))
		}
		return multipleOfP().solve(coefficients, append(options, answer(quotientHint, quotient))...)
	})
}

// The quotient and all carries but one are zero here, so only that carry's own bound can refuse.
func TestEveryCarryIsBounded(t *testing.T) {
	solveWithCarry := func(column int, carry *big.Int, options ...solver.Option) error {
		coefficients := zeros(limbsInElement)
		coefficients[column] = modN(times(carry, powerOfTwo(limbBits)))
		coefficients[column+1] = modN(negated(carry))
		return multipleOfP().solve(coefficients, append(options, answer(quotientHint, new(big.Int)))...)
	}
	const carries = limbsInElement - 1
	for _, column := range []int{0, carries - 1} {
		wantRange(t, maxNormBits+1, func(carry *big.Int, options ...solver.Option) error {
			return solveWithCarry(column, carry, options...)
		})
	}

	// With this carry the coefficients spell the circuit's modulus, which is no multiple of p.
	inexact := overN(big.NewInt(1), powerOfTwo(limbBits))
	for column := range carries {
		t.Run(fmt.Sprint("column ", column), func(t *testing.T) { wantRefused(t, solveWithCarry(column, inexact)) })
	}
}

func TestNothingIsCarriedOutOfTheLastColumn(t *testing.T) {
	for _, last := range []*big.Int{big.NewInt(1), powerOfTwo(limbBits)} {
		coefficients := slices.Concat(zeros(limbsInElement-1), []*big.Int{last})
		wantRefused(t, multipleOfP().solve(coefficients, answer(quotientHint, new(big.Int))))
	}
}

func TestCompilesOnlyToR1CSOverBLS12377(t *testing.T) {
	p := product().Program
	withWords := func(count int) *testCircuit {
		return &testCircuit{make([]variable, count), func(api frontend.API, words []variable) error {
			_, err := p.Assert(api, words, ignoreSections)
			return err
		}}
	}
	if _, err := frontend.Compile(fr.Modulus(), scs.NewBuilder, withWords(p.Words())); err == nil {
		t.Error("compiled for PLONK")
	}
	if _, err := frontend.Compile(ecc.BN254.ScalarField(), r1cs.NewBuilder, withWords(p.Words())); err == nil {
		t.Error("compiled over BN254")
	}
	if _, err := frontend.Compile(fr.Modulus(), r1cs.NewBuilder, withWords(p.Words()-1)); err == nil {
		t.Error("compiled without the last word")
	}
}
