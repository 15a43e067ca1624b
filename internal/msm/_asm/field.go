package main

import (
	"math"
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A target is an instruction set, and the way that it holds numbers.
type target struct {
	name            string
	lanes, limbBits int
	newArithmetic   func(*field) arithmetic
	// review checks the finished assembly file.
	review func(path string)
}

// vectorBytes is the size of one limb of every lane.
func (t target) vectorBytes() int { return 8 * t.lanes }

// arithmetic is how a target makes the values of one field.
type arithmetic interface {
	// literal returns x mod p in every lane.
	literal(x *big.Int) value
	load(s stored) value
	// gather reads one of gnark-crypto's elements into each lane.
	gather(from addresses) value
	// sumOfProducts returns (Σ x·y)/R′, with only one reduction.
	sumOfProducts(products []product, prefetches ...prefetch) value
	// reduced encloses every product that the formulas make, and every element.
	reduced() bounds
	// separate writes a byte to marks, with a bit for each lane in which x or other may
	// be zero, or the two may be equal. It changes x in the lanes where they may be
	// equal, so that they never are. Both must be fresh from gather.
	separate(x value, other stored, marks Mem)
}

// A value is an integer in each lane, on its way from memory to memory. Methods change
// it in place, and return it for chaining. A target may put off reading the operands
// until the value is stored, so they must not be overwritten before that.
type value interface {
	extent() bounds
	isCarried() bool
	clone() value

	add(s stored) value
	sub(s stored) value
	// subFrom sets the value to s less itself.
	subFrom(s stored) value
	// addMultiple adds k·s, and times multiplies by k, for a small integer of either sign.
	addMultiple(k int, s stored) value
	times(k int) value
	// negateWhere negates the lanes whose flag, a Go bool that follows a word, is set.
	negateWhere(flags addresses) value
	// carry shortens the limbs to fit a factor, and changes nothing modulo p.
	carry() value
	// shiftLeft multiplies a carried value by 2^bits.
	shiftLeft(bits int) value

	store(at Mem)
	// scatter writes the value as gnark-crypto's elements, from 0 to p − 1.
	scatter(to addresses)
}

// A field is the integers modulo a prime p, on one target.
//
// gnark-crypto keeps x as x·R mod p, with R = 2^(64·words). Our products divide by
// R′ = 2^(limbBits·limbs) instead. R′ is far above p, so sums need no reduction before
// they are multiplied.
type field struct {
	target
	arithmetic
	bits         string // of p, which names the field
	p            *big.Int
	words, limbs int
	// scratch is for the temporaries of the function that is being emitted.
	scratch *region
}

func newField(t target, bits, modulus string) *field {
	p, ok := new(big.Int).SetString(modulus, 16)
	require(ok, "the modulus of field %s is not hexadecimal", bits)
	f := &field{target: t, bits: bits, p: p}
	f.words = (p.BitLen() + 63) / 64
	f.limbs = (p.BitLen() + t.limbBits - 1) / t.limbBits
	f.arithmetic = t.newArithmetic(f)
	return f
}

// scratchBase points to the scratch memory in every function.
var scratchBase = reg.RSI

// begin starts a function that has a parameter named scratch. It returns that region.
func (f *field) begin(name, parameters string) *region {
	TEXT(name+f.name, NOSPLIT, "func("+parameters+")")
	f.scratch = &region{base: Load(Param("scratch"), scratchBase)}
	const productRoom = 4 // A target may multiply out a product at the start, in so many values.
	f.scratch.reserve(productRoom * f.length())
	return f.scratch
}

func (f *field) end() {
	VZEROUPPER()
	RET()
}

// length is the bytes of a stored value.
func (f *field) length() int { return f.limbs * f.vectorBytes() }

// wholeRadix is R′.
func (f *field) wholeRadix() *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(f.limbBits*f.limbs))
}

// radixGap is log₂(R′/R).
func (f *field) radixGap() int { return f.limbBits*f.limbs - 64*f.words }

// headroom is R′/p, rounded down to a power of two.
func (f *field) headroom() float64 { return math.Ldexp(1, f.limbBits*f.limbs-f.p.BitLen()) }

// bounds enclose a number, in multiples of p. They exist only in the generator, where
// they choose offsets and prove that nothing overflows.
type bounds struct {
	low, high float64
}

func (b bounds) extent() bounds       { return b }
func (b bounds) magnitude() float64   { return max(-b.low, b.high) }
func (b bounds) plus(c bounds) bounds { return bounds{b.low + c.low, b.high + c.high} }
func (b bounds) holds(c bounds) bool  { return b.low <= c.low && c.high <= b.high }

func (b bounds) scaled(k float64) bounds {
	return bounds{min(k*b.low, k*b.high), max(k*b.low, k*b.high)}
}

func (b bounds) eitherSign() bounds { return bounds{-b.magnitude(), b.magnitude()} }

// A stored value is in memory. Only a carried one can be a factor.
type stored struct {
	*field
	bounds
	carried bool
	at      Mem
}

func (s stored) limb(i int) Mem { return s.at.Offset(i * s.vectorBytes()) }
func (s stored) value() value   { return s.load(s) }

// set overwrites s with v.
func (s stored) set(v value) {
	require(s.holds(v.extent()), "a value within %v does not fit a place for %v", v.extent(), s.bounds)
	require(v.isCarried() || !s.carried, "a value must be carried before it is stored here")
	v.store(s.at)
}

// put stores v in a new place in r.
func (f *field) put(r *region, v value) stored {
	s := stored{field: f, bounds: v.extent(), carried: v.isCarried(), at: r.reserve(f.length())}
	s.set(v)
	return s
}

// temporary stores v in the scratch memory.
func (f *field) temporary(v value) stored { return f.put(f.scratch, v) }

// variable stores v where a loop may overwrite it with any product.
func (f *field) variable(v value) stored {
	s := stored{field: f, bounds: f.reduced(), carried: true, at: f.scratch.reserve(f.length())}
	s.set(v)
	return s
}

// A product is two factors, not yet multiplied.
type product struct {
	x, y stored
}

// mul returns x·y/R′.
func mul(x, y stored, prefetches ...prefetch) value { return sumOf([]product{{x, y}}, prefetches) }

// dot returns (x₀·y₀ + x₁·y₁)/R′.
func dot(x0, y0, x1, y1 stored, prefetches ...prefetch) value {
	return sumOf([]product{{x0, y0}, {x1, y1}}, prefetches)
}

func sumOf(products []product, prefetches []prefetch) value {
	for _, pr := range products {
		require(pr.x.carried && pr.y.carried, "a factor has not been carried")
	}
	return products[0].x.sumOfProducts(products, prefetches...)
}

func isSquare(products []product) bool {
	return len(products) == 1 && products[0].x.at == products[0].y.at
}

// unreducedPart bounds |Σ x·y|/R′.
func unreducedPart(products []product) (sum float64) {
	for _, pr := range products {
		sum += pr.x.magnitude() * pr.y.magnitude() / pr.x.headroom()
	}
	return sum
}

// A prefetch is done in steps that a target may spread over a product. A target may
// take up to one step for each limb, even if that is more than were asked for.
type prefetch struct {
	steps int
	// do is given a function that moves an address on by one stride for each earlier step.
	do func(advance func(first Mem, stride int) Mem)
}

// addresses locate one of gnark-crypto's field elements for each lane.
type addresses []Mem

// array returns the addresses of the consecutive elements that a parameter points to.
func (f *field) array(parameter string) (at addresses) {
	base := Load(Param(parameter), GP64())
	for lane := range f.lanes {
		at = append(at, Mem{Base: base, Disp: lane * 8 * f.words})
	}
	return at
}

// skip returns the addresses a number of elements further on.
func (at addresses) skip(f *field, elements int) (further addresses) {
	for _, address := range at {
		further = append(further, address.Offset(elements*8*f.words))
	}
	return further
}
