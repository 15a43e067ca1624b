package emulated

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
)

// A Program is a finished list of identities. It is safe for concurrent use.
type Program struct {
	nodes      []node
	inputs     []int
	identities []Value
	// The bits of the chosen values are first the witness, and then the weights.
	witnessBits, weightsBits int
	// sum is the node of the weighted sum of the identities.
	sum int
}

// Build sums the identities with weights. It fails if that sum could be too large to check,
// and then some value must be [Value.Reduced]. The builder must not be used again.
func (b *Builder) Build() (*Program, error) {
	if len(b.identities) == 0 {
		return nil, errors.New("emulated: the program asserts nothing")
	}
	witnessBits := b.bits
	sum := b.weightedSum()
	if normBits := sum.node().norm.BitLen(); normBits > maxNormBits {
		return nil, fmt.Errorf("emulated: the sum could take %d bits, and the limit is %d", normBits, maxNormBits)
	}
	return &Program{
		nodes: b.nodes, inputs: b.inputs, identities: b.identities,
		witnessBits: witnessBits, weightsBits: b.bits - witnessBits, sum: sum.index,
	}, nil
}

// weightedSum lays the identities out in a square, and multiplies each by a weight for its
// row and one for its column. A weight for each identity would cost far more bits.
//
// If some identity is false, the sum is a polynomial of degree 2 in the weights that is not
// zero modulo p. By the Schwartz–Zippel lemma it then vanishes for at most 2 in 2^weightBits
// of their values.
func (b *Builder) weightedSum() Value {
	columns := make([]Value, int(math.Ceil(math.Sqrt(float64(len(b.identities))))))
	for i := range columns {
		columns[i] = b.choose(weightBits)
	}
	sum := b.Int(0)
	for row := range slices.Chunk(b.identities, len(columns)) {
		rowSum := b.Int(0)
		for i, identity := range row {
			rowSum = rowSum.Add(identity.Mul(columns[i]))
		}
		sum = sum.Add(rowSum.Mul(b.choose(weightBits)))
	}
	return sum
}

// Words returns the length of a witness, in elements of the circuit's field.
func (p *Program) Words() int { return (p.witnessBits + wordBits - 1) / wordBits }

// An arithmetic computes with one kind of thing that a node can stand for.
type arithmetic[T any] interface {
	// read gives the value of a chosen or constant node.
	read(result *T, index int)
	add(result, x, y *T)
	subtract(result, x, y *T)
	multiply(result, x, y *T)
}

// evaluate fills in the value of every node.
func evaluate[T any](p *Program, a arithmetic[T], values []T) {
	for i := range p.nodes {
		switch n := &p.nodes[i]; n.operation {
		case add:
			a.add(&values[i], &values[n.x], &values[n.y])
		case subtract:
			a.subtract(&values[i], &values[n.x], &values[n.y])
		case multiply:
			a.multiply(&values[i], &values[n.x], &values[n.y])
		default:
			a.read(&values[i], i)
		}
	}
}

// Run returns the words of the honest witness for the inputs, which are in the order that they
// were declared. It checks no identity: a false one leaves the circuit unsatisfied.
func (p *Program) Run(inputs []fp.Element) []*big.Int {
	return p.pack(p.run(inputs))
}

func (p *Program) run(inputs []fp.Element) []fp.Element {
	prover := honestProver{p, make([]fp.Element, len(p.nodes))}
	for i, index := range p.inputs {
		prover.values[index] = inputs[i]
	}
	evaluate(p, prover, prover.values)
	return prover.values
}

// pack returns the witness that has these values for its chosen nodes.
func (p *Program) pack(values []fp.Element) []*big.Int {
	var witness bitString
	for i, n := range p.nodes {
		if n.operation == chosen && n.firstBit < p.witnessBits {
			witness.append(values[i].BigInt(new(big.Int)), n.width)
		}
	}
	return witness.words()
}

// An honestProver is the arithmetic of Fp. It leaves the weights at zero.
type honestProver struct {
	program *Program
	values  []fp.Element
}

func (h honestProver) read(result *fp.Element, index int) {
	switch n := &h.program.nodes[index]; {
	case n.operation == constant:
		result.SetBigInt(n.number)
	case n.advice != nil:
		known := make([]fp.Element, len(n.advice.from))
		for i, v := range n.advice.from {
			known[i] = h.values[v.index]
		}
		copy(h.values[index:], n.advice.solve(known))
	}
}

func (honestProver) add(result, x, y *fp.Element)      { result.Add(x, y) }
func (honestProver) subtract(result, x, y *fp.Element) { result.Sub(x, y) }
func (honestProver) multiply(result, x, y *fp.Element) { result.Mul(x, y) }
