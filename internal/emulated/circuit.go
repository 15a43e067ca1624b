package emulated

import (
	"errors"
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/rankone"
	"github.com/turnfold/turnfold/internal/sponge"
)

const transcriptTag = "turnfold/emulated"

type variable = frontend.Variable

// A circuit is one program on its way into constraints.
type circuit struct {
	*Program
	api     frontend.API
	rankOne rankone.Builder
}

// Assert constrains the words to be a witness for which every identity holds modulo p. It calls
// endSection after each of its parts, with the number of constraints so far.
//
// The prover commits to each thing before the challenge that tests it: the witness before the
// weights, and the coefficients of the sum before the point.
func (p *Program) Assert(api frontend.API, words []variable, endSection func(name string, total int)) (Witness, error) {
	rankOne, err := rankone.New(api)
	if err != nil || api.Compiler().Field().Cmp(fr.Modulus()) != 0 || len(words) != p.Words() {
		return Witness{}, errors.New("emulated: a program compiles only to R1CS over BLS12-377, with all its words")
	}
	c := circuit{p, api, rankOne}

	witness := c.split(words)
	endSection("bits", rankOne.Constraints())

	transcript := sponge.OverBLS12377(api, sponge.Tag(transcriptTag))
	transcript.Absorb(words...)
	weights := sponge.SqueezeBits(rankOne, transcript, p.weightsBits)
	coefficients := c.hint(p.sumHint, p.sumLength(), slices.Concat(words, wordsOf(api, weights))...)
	transcript.Absorb(coefficients...)
	z := transcript.Squeeze()
	endSection("challenges", rankOne.Constraints())

	c.assertIsTheSum(coefficients, slices.Concat(witness, weights), z)
	endSection("identities", rankOne.Constraints())

	c.assertMultipleOfP(coefficients)
	endSection("quotient and carries", rankOne.Constraints())
	return Witness{api, witness}, nil
}

func (p *Program) sumLength() int { return p.nodes[p.sum].degree + 1 }

// split returns the bits of the witness, which bound every limb.
func (c circuit) split(words []variable) []variable {
	var all []variable
	for _, word := range words {
		all = append(all, c.bitsOf(word, min(wordBits, c.witnessBits-len(all)))...)
	}
	return all
}

// bitsOf returns the bits of v, lowest first, and so asserts that it is less than 2^width. That is less than
// the circuit's modulus, so no other bits spell v. It compiles in half the time of gnark's ToBinary.
func (c circuit) bitsOf(v variable, width int) []variable {
	bits := c.hint(bitsHint, width, v)
	for _, bit := range bits {
		c.rankOne.AssertProduct(bit, bit, bit)
	}
	c.api.AssertIsEqual(numberOf(c.api, bits), v)
	return bits
}

// hint returns wires that the prover is free to choose. An honest one calls f.
func (c circuit) hint(f solver.Hint, count int, inputs ...variable) []variable {
	outputs, err := c.api.Compiler().NewHint(f, count, inputs...)
	if err != nil {
		panic(err) // Only a mistake in this package can cause one.
	}
	return outputs
}

// assertIsTheSum shows that the coefficients are those of the weighted sum, modulo the circuit's
// field. Both polynomials were fixed before z was drawn. If they differed, they would agree at
// no more points than their degree.
func (c circuit) assertIsTheSum(coefficients, chosenBits []variable, z variable) {
	point := atChallenge{circuit: c, chosenBits: chosenBits, powers: []variable{1}}
	for len(point.powers) < max(len(coefficients), limbsInElement) {
		point.powers = append(point.powers, c.api.Mul(point.powers[len(point.powers)-1], z))
	}
	values := make([]variable, len(c.nodes))
	evaluate(c.Program, point, values)
	c.api.AssertIsEqual(values[c.sum], point.polynomial(coefficients))
}

const limbsInElement = (fp.Bits + limbBits - 1) / limbBits

// atChallenge is the arithmetic of the nodes' polynomials at the point z, in wires.
type atChallenge struct {
	circuit
	chosenBits []variable
	powers     []variable
}

func (a atChallenge) read(result *variable, index int) {
	n := &a.nodes[index]
	if n.operation == constant {
		*result = innerProduct(a.api, a.powers, limbsOf(n.number))
		return
	}
	var limbs []variable
	for some := range slices.Chunk(a.chosenBits[n.firstBit:][:n.width], limbBits) {
		limbs = append(limbs, numberOf(a.api, some))
	}
	*result = a.polynomial(limbs)
}

func (a atChallenge) polynomial(coefficients []variable) variable {
	total := coefficients[0]
	for i := 1; i < len(coefficients); i++ {
		total = a.rankOne.MulAdd(coefficients[i], a.powers[i], total)
	}
	return total
}

func (a atChallenge) add(result, x, y *variable)      { *result = a.api.Add(*x, *y) }
func (a atChallenge) subtract(result, x, y *variable) { *result = a.api.Sub(*x, *y) }
func (a atChallenge) multiply(result, x, y *variable) { *result = a.api.Mul(*x, *y) }

// assertMultipleOfP shows that the sum S, which is its polynomial at 2^limbBits, is a multiple of p.
//
// The true coefficients are integers whose sizes add up to less than 2^m. Each is multiplied by its
// power of two modulo p, limb by limb. That leaves S the same modulo p, in as few limbs as p has,
// each of less than 2^(m + limbBits) in size. The quotient and every carry are bounded here, so that no
// equation below can be off by as much as 2^(m + limbBits + 2). [Builder.Build] has checked that
// this is less than the circuit's modulus, so each equation holds between integers.
func (c circuit) assertMultipleOfP(coefficients []variable) {
	m := c.nodes[c.sum].norm.BitLen()
	quotient := c.hint(quotientHint, 1, coefficients...)[0]
	c.assertSigned(quotient, m)

	// Column l has limb l of each coefficient's power of two.
	var columns [limbsInElement][]uint64
	for _, power := range powersOfLimb(len(coefficients)) {
		var limbs [limbsInElement]uint64
		copy(limbs[:], limbsOf(power))
		for l, limb := range limbs {
			columns[l] = append(columns[l], limb)
		}
	}

	var carry variable = 0
	for l, limbOfP := range limbsOf(fp.Modulus()) {
		column := innerProduct(c.api, coefficients, columns[l])
		total := c.api.Add(c.api.Sub(column, c.api.Mul(quotient, limbOfP)), carry)
		if l == limbsInElement-1 {
			c.api.AssertIsEqual(total, 0)
			break
		}
		// This divides in the circuit's field. The result is small only if the division is exact.
		carry = c.api.Div(total, 1<<limbBits)
		c.assertSigned(carry, m+1)
	}
}

// assertSigned asserts that −2^width ≤ v < 2^width.
func (c circuit) assertSigned(v variable, width int) {
	c.bitsOf(c.api.Add(v, powerOfTwo(width)), width+1)
}

// powersOfLimb returns 2^(k·limbBits) modulo p, for each k below count.
func powersOfLimb(count int) []*big.Int {
	p := fp.Modulus()
	powers := []*big.Int{big.NewInt(1)}
	for len(powers) < count {
		next := new(big.Int).Lsh(powers[len(powers)-1], limbBits)
		powers = append(powers, next.Mod(next, p))
	}
	return powers
}

// innerProduct returns Σ constants[i]·variables[i], which takes no constraint.
func innerProduct(api frontend.API, variables []variable, constants []uint64) variable {
	terms := make([]variable, len(constants))
	for i, k := range constants {
		terms[i] = api.Mul(variables[i], k)
	}
	return api.Add(0, 0, terms...)
}
