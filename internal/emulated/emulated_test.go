package emulated

import (
	"fmt"
	"math/big"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/circuittest"
)

func TestProductsOfEdgeValues(t *testing.T) {
	p := fp.Modulus()
	one := big.NewInt(1)
	edges := []*big.Int{new(big.Int), one, minus(p, one), p, plus(p, one), allOnes()}
	for i, x := range edges {
		for _, y := range edges[i:] {
			z := modP(times(x, y))
			wantAccepted(t, product().solve(wordsFor(x, y, z)))
			wantRefused(t, product().solve(wordsFor(x, y, plus(z, one))))
			if alias := plus(z, p); alias.BitLen() <= fp.Bits {
				wantAccepted(t, product().solve(wordsFor(x, y, alias)))
			}
		}
	}
}

// A randomProgram works out with math/big what each of its values should be.
type randomProgram struct {
	*Builder
	random *rand.Rand
	given  []*big.Int
	values []Value
	wanted []*big.Int
}

func newRandomProgram(seed int64) *randomProgram {
	const inputs, operations = 3, 30
	r := &randomProgram{Builder: new(Builder), random: rand.New(rand.NewSource(seed))}
	for range inputs {
		x := randomElement(r.random)
		r.given = append(r.given, x)
		r.record(r.Input(), x)
	}
	for range operations {
		r.record(r.randomOperation())
	}
	return r
}

// record reduces a value that has grown heavy, so that any two can be multiplied.
func (r *randomProgram) record(v Value, wanted *big.Int) {
	const heavyBits = 40
	if v.node().norm.BitLen() > heavyBits {
		v = v.Reduced()
	}
	r.values = append(r.values, v)
	r.wanted = append(r.wanted, modP(wanted))
}

func (r *randomProgram) randomFlag() (Flag, bool) {
	bit := r.random.Int63n(2)
	r.given = append(r.given, big.NewInt(bit))
	return r.InputFlag(), bit == 1
}

func (r *randomProgram) randomOperation() (Value, *big.Int) {
	i := r.random.Intn(len(r.values))
	j := r.random.Intn(len(r.values))
	switch r.random.Intn(8) {
	case 0:
		return r.values[i].Add(r.values[j]), plus(r.wanted[i], r.wanted[j])
	case 1:
		return r.values[i].Sub(r.values[j]), minus(r.wanted[i], r.wanted[j])
	case 2:
		return r.values[i].Neg(), negated(r.wanted[i])
	case 3:
		n := r.random.Int63n(4)
		return r.values[i].Times(uint64(n)), times(r.wanted[i], big.NewInt(n))
	case 4:
		x := randomElement(r.random)
		return r.Constant(elementsOf(x)[0]), x
	case 5:
		f, fIsSet := r.randomFlag()
		g, gIsSet := r.randomFlag()
		selected := f.Equals(g).Select(r.values[i], r.values[j])
		if fIsSet == gIsSet {
			return selected, r.wanted[i]
		}
		return selected, r.wanted[j]
	default:
		return r.values[i].Mul(r.values[j]), times(r.wanted[i], r.wanted[j])
	}
}

// assertTotal asserts that one more input is the sum of all the values, and gives it its true value.
func (r *randomProgram) assertTotal() {
	total := r.Int(0)
	wanted := new(big.Int)
	for i, v := range r.values {
		total = total.Add(v)
		wanted.Add(wanted, r.wanted[i])
	}
	r.AssertEqual(total, r.Input())
	r.given = append(r.given, modP(wanted))
}

func TestRandomProgramsAgreeWithMathBig(t *testing.T) {
	seeds := int64(4)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRandomProgram(seed)
			r.assertTotal()
			c := compile(r.Builder)
			inputs := elementsOf(r.given...)
			trial := c.Try(inputs, nil)
			for i, v := range r.values {
				if trial.Of(v) != elementsOf(r.wanted[i])[0] {
					t.Errorf("value %d is wrong", i)
				}
			}
			if !trial.Holds() {
				t.Error("the true total does not hold")
			}
			wantAccepted(t, c.solve(c.Run(inputs)))

			total := &inputs[len(inputs)-1]
			total.Add(total, new(fp.One()))
			if c.Try(inputs, nil).Holds() {
				t.Error("a false total holds")
			}
			wantRefused(t, c.solve(c.Run(inputs)))
		})
	}
}

// polynomials is the arithmetic of the nodes' polynomials over the integers, lowest coefficient first.
type polynomials struct {
	*Program
	chosenBits bitString
}

func (a polynomials) read(result *[]*big.Int, index int) {
	n := a.nodes[index]
	var limbs []uint64
	if n.operation == constant {
		limbs = limbsOf(n.number)
	} else {
		limbs = a.chosenBits[n.firstBit:][:n.width].limbs()
	}
	*result = zeros(max(1, len(limbs)))
	for i, limb := range limbs {
		(*result)[i].SetUint64(limb)
	}
}

func (polynomials) add(result, x, y *[]*big.Int)      { *result = termByTerm(*x, *y, plus) }
func (polynomials) subtract(result, x, y *[]*big.Int) { *result = termByTerm(*x, *y, minus) }

func (polynomials) multiply(result, x, y *[]*big.Int) {
	sums := zeros(len(*x) + len(*y) - 1)
	var term big.Int
	for i, a := range *x {
		for j, b := range *y {
			sums[i+j].Add(sums[i+j], term.Mul(a, b))
		}
	}
	*result = sums
}

func termByTerm(x, y []*big.Int, combine func(x, y *big.Int) *big.Int) []*big.Int {
	result := zeros(max(len(x), len(y)))
	copy(result, x)
	for i := range y {
		result[i] = combine(result[i], y[i])
	}
	return result
}

// wantBounded checks the norm and the degree of every node, and returns the true norm of the weighted sum.
func wantBounded(t *testing.T, p *Program, chosenBits bitString) *big.Int {
	t.Helper()
	values := make([][]*big.Int, len(p.nodes))
	evaluate(p, polynomials{p, chosenBits}, values)
	norms := zeros(len(values))
	for i, coefficients := range values {
		for _, c := range coefficients {
			norms[i].Add(norms[i], new(big.Int).Abs(c))
		}
		n := p.nodes[i]
		if norms[i].Cmp(n.norm) > 0 || len(coefficients)-1 > n.degree {
			t.Fatalf("node %d has norm %v and degree %d, over its bounds of %v and %d",
				i, norms[i], len(coefficients)-1, n.norm, n.degree)
		}
	}
	return norms[p.sum]
}

func allBitsSet(p *Program) bitString {
	return slices.Repeat(bitString{1}, p.witnessBits+p.weightsBits)
}

// A norm is largest where each chosen value is all ones or all zeros, so this tries every such choice.
func TestNormAndDegreeBoundEveryNode(t *testing.T) {
	b := new(Builder)
	x := b.Input()
	y := b.Input()
	f := b.InputFlag()
	g := b.InputFlag()
	heavy := x.Mul(x).Times(3)
	same := f.Equals(g)
	b.AssertEqual(f.Select(heavy, y), same.Select(y, heavy.Neg()))
	b.AssertEqual(same.Equals(f).Mul(x), y.Mul(b.Constant(elementsOf(big.NewInt(-1))[0])))
	p := must(b.Build())

	for choice := range 1 << len(p.inputs) {
		bits := allBitsSet(p)
		for i, index := range p.inputs {
			n := p.nodes[index]
			if choice>>i&1 == 0 {
				clear(bits[n.firstBit:][:n.width])
			}
		}
		wantBounded(t, p, bits)
	}

	for seed := range int64(4) {
		r := newRandomProgram(seed)
		r.assertTotal()
		p := must(r.Build())
		wantBounded(t, p, allBitsSet(p))
	}
}

func TestAllOnesReachTheNorm(t *testing.T) {
	b := new(Builder)
	x := b.Input()
	b.AssertZero(x.Mul(x).Times(5).Add(x))
	p := must(b.Build())
	if got := wantBounded(t, p, allBitsSet(p)); got.Cmp(p.nodes[p.sum].norm) != 0 {
		t.Errorf("the norm is %v, and its bound is %v", got, p.nodes[p.sum].norm)
	}
}

const heavyPower = 12

// heavyProgram asserts that its second input is the first to the heavyPower, times 2^doublings.
func heavyProgram(doublings int) *Builder {
	b := new(Builder)
	x := b.Input()
	power := b.Int(1)
	for range heavyPower {
		power = power.Mul(x)
	}
	for range doublings {
		power = power.Add(power)
	}
	b.AssertEqual(power, b.Input())
	return b
}

func TestHeaviestProgram(t *testing.T) {
	if widest := powerOfTwo(maxNormBits + limbBits + 2); widest.Cmp(fr.Modulus()) >= 0 {
		t.Error("a carry's equation could wrap around the circuit's field")
	}
	lightest := must(heavyProgram(0).Build())
	doublings := maxNormBits - lightest.nodes[lightest.sum].norm.BitLen()
	_, err := heavyProgram(doublings + 1).Build()
	if err == nil || !strings.Contains(err.Error(), "could take 240 bits, and the limit is 239") {
		t.Errorf("a program that is one bit too heavy gives %v", err)
	}

	circuittest.SkipIfShort(t)
	c := compile(heavyProgram(doublings))
	power := new(big.Int).Exp(allOnes(), big.NewInt(heavyPower), nil)
	want := modP(times(power, powerOfTwo(doublings)))
	wantAccepted(t, c.solve(wordsFor(allOnes(), want)))
	wantRefused(t, c.solve(wordsFor(allOnes(), plus(want, big.NewInt(1)))))
}

func TestProgramMustAssertSomething(t *testing.T) {
	b := new(Builder)
	b.Input()
	if _, err := b.Build(); err == nil {
		t.Error("built a program without identities")
	}
}

func TestReducedValueIsConstrained(t *testing.T) {
	b := new(Builder)
	x := b.Input()
	x.Mul(x).Reduced()
	c := compile(b)
	inputs := elementsOf(big.NewInt(-3))
	wantAccepted(t, c.solve(c.Run(inputs)))

	trial := c.Try(inputs, func(_ int, advice []fp.Element) { advice[0].SetZero() })
	if trial.Holds() {
		t.Error("a false reduction holds")
	}
	wantRefused(t, c.solve(trial.Words()))
}

func TestDerivatives(t *testing.T) {
	b := new(Builder)
	x := b.Input()
	advised := b.Advise(2, func([]fp.Element) []fp.Element { return elementsOf(big.NewInt(3), big.NewInt(5)) })
	u := advised[0]
	v := advised[1]
	b.AssertZero(u.Mul(u).Mul(x).Sub(v.Times(7)).Add(u.Mul(v)))

	got := must(b.Build()).Try(elementsOf(big.NewInt(2)), nil).Derivatives()[0]
	want := elementsOf(big.NewInt(2*3*2+5), big.NewInt(-7+3))
	if len(got) != len(want) || got[u.index] != want[0] || got[v.index] != want[1] {
		t.Errorf("got %v, want %v", got, want)
	}
}
