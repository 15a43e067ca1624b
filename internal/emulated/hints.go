package emulated

import (
	"math/big"
	"runtime"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark-crypto/parallel"
	"github.com/consensys/gnark/constraint/solver"
)

// This file is how an honest prover answers the circuit's hints. Soundness rests on none of it.

// Hints returns the hints that a solver of the program's circuit needs. gnark knows a hint by its
// function's name, so a process can register those of one program only.
func (p *Program) Hints() []solver.Hint { return []solver.Hint{bitsHint, p.sumHint, quotientHint} }

// bitsHint maps a number to its low bits.
func bitsHint(_ *big.Int, in, bits []*big.Int) error {
	for i, bit := range bits {
		bit.SetUint64(uint64(in[0].Bit(i)))
	}
	return nil
}

// sumHint maps the words of the witness and of the weights to the coefficients of the weighted sum.
// It evaluates the program at more roots of unity than the sum's degree, and interpolates.
func (p *Program) sumHint(_ *big.Int, words, coefficients []*big.Int) error {
	var chosenBits bitString
	for _, word := range words[:p.Words()] {
		chosenBits.append(word, wordBits)
	}
	chosenBits = chosenBits[:p.witnessBits]
	for _, word := range words[p.Words():] {
		chosenBits.append(word, wordBits)
	}

	domain := fft.NewDomain(uint64(max(p.sumLength(), limbsInElement, pointsAtOnce)))
	read := p.evaluateReadNodes(domain, chosenBits)
	sum := make([]fr.Element, domain.Cardinality)
	parallel.Execute(len(sum)/pointsAtOnce, func(start, end int) {
		values := make([]points, len(p.nodes))
		for batch := start; batch < end; batch++ {
			evaluate(p, atPoints{read, batch * pointsAtOnce}, values)
			copy(sum[batch*pointsAtOnce:], values[p.sum][:])
		}
	}, runtime.GOMAXPROCS(0))

	domain.FFTInverse(sum, fft.DIT)
	for k, coefficient := range coefficients {
		sum[k].BigInt(coefficient)
	}
	return nil
}

// evaluateReadNodes returns, for each chosen or constant node, its values on the domain in
// bit-reversed order.
func (p *Program) evaluateReadNodes(domain *fft.Domain, chosenBits bitString) [][]fr.Element {
	read := make([][]fr.Element, len(p.nodes))
	parallel.Execute(len(p.nodes), func(start, end int) {
		for i := start; i < end; i++ {
			var limbs []uint64
			switch n := &p.nodes[i]; n.operation {
			case chosen:
				limbs = chosenBits[n.firstBit:][:n.width].limbs()
			case constant:
				limbs = limbsOf(n.number)
			default:
				continue
			}
			read[i] = make([]fr.Element, domain.Cardinality)
			for l, limb := range limbs {
				read[i][l].SetUint64(limb)
			}
			domain.FFT(read[i], fft.DIF, fft.WithNbTasks(1))
		}
	}, runtime.GOMAXPROCS(0))
	return read
}

// pointsAtOnce is enough to fill gnark-crypto's vector instructions, and keeps a program's values
// within a few tens of megabytes.
const pointsAtOnce = 16

// points holds the values of one polynomial at some points.
type points [pointsAtOnce]fr.Element

func (p *points) vector() *fr.Vector { return new(fr.Vector(p[:])) }

// atPoints is the arithmetic of the nodes' polynomials at the points of the domain from first on.
type atPoints struct {
	onDomain [][]fr.Element
	first    int
}

func (a atPoints) read(result *points, index int) { copy(result[:], a.onDomain[index][a.first:]) }
func (atPoints) add(result, x, y *points)         { result.vector().Add(x[:], y[:]) }
func (atPoints) subtract(result, x, y *points)    { result.vector().Sub(x[:], y[:]) }
func (atPoints) multiply(result, x, y *points)    { result.vector().Mul(x[:], y[:]) }

// quotientHint maps the sum's coefficients to the quotient of [circuit.assertMultipleOfP].
func quotientHint(n *big.Int, coefficients, out []*big.Int) error {
	half := new(big.Int).Rsh(n, 1)
	total := new(big.Int)
	for k, power := range powersOfLimb(len(coefficients)) {
		signed := new(big.Int).Set(coefficients[k])
		if signed.Cmp(half) > 0 {
			signed.Sub(signed, n)
		}
		total.Add(total, signed.Mul(signed, power))
	}
	quotient := total.Div(total, fp.Modulus())
	out[0].Mod(quotient, n)
	return nil
}
