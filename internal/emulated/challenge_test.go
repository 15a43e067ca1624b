package emulated

import (
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/constraint/solver"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/sponge"
)

const (
	side       = 2
	identities = side * side
)

// equalities asserts that its inputs are equal in pairs. Its words fill more than one block of the sponge.
var equalities = sync.OnceValue(func() compiled {
	b := new(Builder)
	for range identities {
		b.AssertEqual(b.Input(), b.Input())
	}
	return compile(b)
})

// wordsWithErrors returns a witness of [equalities] in which each identity is off by its error.
func wordsWithErrors(errors []*big.Int) []*big.Int {
	var elements []*big.Int
	for i, err := range errors {
		right := big.NewInt(int64(100 + i))
		elements = append(elements, modP(plus(right, err)), right)
	}
	return wordsFor(elements...)
}

// A transcript is what the circuit hashes and draws for one witness.
type transcript struct {
	words, weightWords, coefficients []*big.Int
}

// transcriptOf watches the honest prover, who gets as far as the coefficients even with a false witness.
func (c compiled) transcriptOf(words []*big.Int) transcript {
	seen := transcript{words: words, coefficients: zeros(c.sumLength())}
	watch := override(c.sumHint, func(n *big.Int, in, out []*big.Int) error {
		for _, word := range in[len(words):] {
			seen.weightWords = append(seen.weightWords, new(big.Int).Set(word))
		}
		err := c.sumHint(n, in, out)
		for k := range out {
			seen.coefficients[k].Set(out[k])
		}
		return err
	})
	_ = c.solve(words, watch)
	return seen
}

func (t transcript) weightBits() bitString {
	var bits bitString
	for _, word := range t.weightWords {
		bits.append(word, wordBits)
	}
	return bits
}

// weight returns the weights of the columns, and then those of the rows.
func (t transcript) weight(index int) *big.Int {
	return t.weightBits()[index*weightBits:][:weightBits].words()[0]
}

func (t transcript) weightOfIdentity(index int) *big.Int {
	return times(t.weight(index%side), t.weight(side+index/side))
}

// usableBits is how many bits of each squeezed element go to the weights, as docs/lift.md has it.
const usableBits = 244

// replay draws the challenges outside a circuit. The point follows the words, and then the given coefficients.
func (c compiled) replay(words, coefficients []*big.Int) (weights bitString, z *big.Int) {
	hash := sponge.NativeBLS12377(sponge.Tag("turnfold/emulated"))
	absorb := func(numbers []*big.Int) {
		message := make([]fr.Element, len(numbers))
		for i, x := range numbers {
			message[i].SetBigInt(x)
		}
		hash.Absorb(message...)
	}
	squeeze := func() *big.Int { return new(hash.Squeeze()).BigInt(new(big.Int)) }

	absorb(words)
	for len(weights) < c.weightsBits {
		weights.append(squeeze(), usableBits)
	}
	absorb(coefficients)
	return weights[:c.weightsBits], squeeze()
}

// solveWithChallenges solves a circuit that takes its challenges as given. A forgery that passes it is a real
// one, which only the hash can stop.
func (c compiled) solveWithChallenges(words []*big.Int, weights bitString, z *big.Int, options ...solver.Option) error {
	in := slices.Concat([]*big.Int{z}, words)
	for _, bit := range weights {
		in = append(in, big.NewInt(int64(bit)))
	}
	unhashed := compilePart(c.Program, len(in), func(part circuit, in []variable) {
		words := in[1:][:c.Words()]
		weights := in[1+c.Words():]
		coefficients := part.hint(c.sumHint, c.sumLength(), slices.Concat(words, wordsOf(part.api, weights))...)
		part.assertIsTheSum(coefficients, slices.Concat(part.split(words), weights), in[0])
		part.assertMultipleOfP(coefficients)
	})
	return unhashed.solve(in, options...)
}

func TestChallengesAreTheSpongeOfAllThatCameBefore(t *testing.T) {
	c := equalities()
	seen := c.transcriptOf(wordsWithErrors(zeros(identities)))
	weights, z := c.replay(seen.words, seen.coefficients)
	if !slices.Equal(weights, seen.weightBits()[:c.weightsBits]) {
		t.Error("the circuit draws other weights")
	}
	// The circuit has a wire for each power of z from the square on.
	square := new(fr.Element).SetBigInt(times(z, z))
	if !slices.Contains(must(c.solution(seen.words)).W, *square) {
		t.Error("the circuit draws another point")
	}
}

func TestEveryWeightDependsOnEveryWord(t *testing.T) {
	c := equalities()
	drawn := map[string]bool{}
	draw := func(words []*big.Int) {
		seen := c.transcriptOf(words)
		for i := range 2 * side {
			if drawn[seen.weight(i).String()] {
				t.Fatalf("weight %d repeats after %d others", i, len(drawn))
			}
			drawn[seen.weight(i).String()] = true
		}
	}
	draw(zeros(c.Words()))
	for i := range c.Words() {
		words := zeros(c.Words())
		words[i].SetInt64(1)
		draw(words)
	}
}

func TestHashesSplitIntoBitsOneWay(t *testing.T) {
	c := equalities()
	aliased := false
	for n := int64(0); !aliased; n++ {
		words := wordsFor(slices.Repeat([]*big.Int{big.NewInt(n)}, 2*identities)...)
		err := c.solve(words, circuittest.BitsPlusModulus(&aliased))
		if aliased {
			wantRefused(t, err)
		}
	}
}

// cancelling returns errors in two identities that cancel under the weights of a transcript.
func cancelling(seen transcript, i, j int) []*big.Int {
	errors := zeros(identities)
	errors[i] = seen.weightOfIdentity(j)
	errors[j] = negated(seen.weightOfIdentity(i))
	return errors
}

func TestErrorsCannotCancel(t *testing.T) {
	c := equalities()
	honest := c.transcriptOf(wordsWithErrors(zeros(identities)))
	for i := range identities {
		errors := zeros(identities)
		errors[i] = big.NewInt(1)
		wantRefused(t, c.solve(wordsWithErrors(errors)))
		for j := range i {
			t.Run(fmt.Sprint("identities ", j, " and ", i), func(t *testing.T) {
				opposite := slices.Clone(errors)
				opposite[j] = big.NewInt(-1)
				wantRefused(t, c.solve(wordsWithErrors(opposite)))
				wantRefused(t, c.solve(wordsWithErrors(cancelling(honest, i, j))))
			})
		}
	}
	t.Run("in every row and column", func(t *testing.T) {
		errors := []*big.Int{big.NewInt(1), big.NewInt(-1), big.NewInt(-1), big.NewInt(1)}
		wantRefused(t, c.solve(wordsWithErrors(errors)))
	})

	forged := wordsWithErrors(cancelling(honest, 0, identities-1))
	t.Run("unless the weights stay as they were", func(t *testing.T) {
		weights, z := c.replay(honest.words, honest.coefficients)
		wantAccepted(t, c.solveWithChallenges(forged, weights, z))
	})
	t.Run("with honest words to hash, and the bits of others", func(t *testing.T) {
		wantRefused(t, c.solve(honest.words, c.swapWords(honest.words, forged)...))
	})
}

// swapWords makes the hints answer for other words than those that the circuit hashes.
func (c compiled) swapWords(hashed, used []*big.Int) []solver.Option {
	calls := 0
	bits := override(bitsHint, func(n *big.Int, in, out []*big.Int) error {
		if calls < len(hashed) {
			in = used[calls:]
		}
		calls++
		return bitsHint(n, in, out)
	})
	sum := override(c.sumHint, func(n *big.Int, in, out []*big.Int) error {
		return c.sumHint(n, slices.Concat(used, in[len(hashed):]), out)
	})
	return []solver.Option{bits, sum}
}

func valueAt(coefficients []*big.Int, z *big.Int) *big.Int {
	value := new(big.Int)
	for _, c := range slices.Backward(coefficients) {
		value = modN(plus(times(value, z), c))
	}
	return value
}

// forgedAt returns coefficients that agree with the true ones at z, and whose every column is zero. They are
// a multiple of Xᵏ − Rₖ(X), where Rₖ has the limbs of that power modulo p.
func forgedAt(z *big.Int, truth []*big.Int) []*big.Int {
	forged := zeros(len(truth))
	last := len(truth) - 1
	forged[last].SetInt64(1)
	for l, limb := range limbsOf(powersOfLimb(len(truth))[last]) {
		forged[l].SetInt64(-int64(limb))
	}
	scale := overN(valueAt(truth, z), valueAt(forged, z))
	for k := range forged {
		forged[k] = modN(times(forged[k], scale))
	}
	return forged
}

func TestCoefficientsCannotBeForged(t *testing.T) {
	c := product()
	seen := c.transcriptOf(productWords(big.NewInt(1)))
	claiming := func(coefficients []*big.Int) []solver.Option {
		return []solver.Option{answer(c.sumHint, coefficients...), answer(quotientHint, new(big.Int))}
	}
	t.Run("as zeros", func(t *testing.T) {
		wantRefused(t, c.solve(seen.words, claiming(zeros(c.sumLength()))...))
	})
	for name, absorbed := range map[string][]*big.Int{
		"at the point that the true ones give": seen.coefficients,
		"at the point that the words give":     nil,
	} {
		t.Run(name, func(t *testing.T) {
			weights, z := c.replay(seen.words, absorbed)
			forgery := claiming(forgedAt(z, seen.coefficients))
			wantRefused(t, c.solve(seen.words, forgery...))
			wantAccepted(t, c.solveWithChallenges(seen.words, weights, z, forgery...))
		})
	}
}
