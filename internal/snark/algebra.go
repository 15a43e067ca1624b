package snark

import (
	"crypto/rand"
	"io"
	"math/big"

	"github.com/turnfold/turnfold/internal/erase"
)

// A field is the arithmetic of a curve's scalars S. Holding gnark-crypto's
// methods as values spares every generic function a second, pointer-typed
// parameter for each of its types. The first argument is the destination.
//
// A variable whose address is passed to one of these moves to the heap. One that holds
// a secret must therefore be erased before its function returns.
type field[S comparable] struct {
	one           S
	bits          int // of the modulus
	add, sub, mul func(z, x, y *S) *S
	inverse       func(z, x *S) *S
	exp           func(z *S, x S, k *big.Int) *S
	setUint64     func(z *S, x uint64) *S
	setCanonical  func(z *S, bigEndian []byte) error
	bigInt        func(x *S, z *big.Int) *big.Int
	bytes         func(x *S) []byte

	invertAll              func(x []S) []S
	addAll, subAll, mulAll func(z, x []S)
	scaleAll               func(z []S, k *S)
}

func newField[S comparable, V ~[]S, P interface {
	*S
	SetOne() *S
	SetUint64(x uint64) *S
	Add(x, y *S) *S
	Sub(x, y *S) *S
	Mul(x, y *S) *S
	Inverse(x *S) *S
	Exp(x S, k *big.Int) *S
	SetBytesCanonical(bigEndian []byte) error
	BigInt(z *big.Int) *big.Int
	Marshal() []byte
}, PV interface {
	*V
	Add(x, y V)
	Mul(x, y V)
	Sub(x, y V)
	ScalarMul(x V, k *S)
}](bits int, invertAll func([]S) []S) field[S] {
	return field[S]{
		one:       *P(new(S)).SetOne(),
		bits:      bits,
		add:       func(z, x, y *S) *S { return P(z).Add(x, y) },
		sub:       func(z, x, y *S) *S { return P(z).Sub(x, y) },
		mul:       func(z, x, y *S) *S { return P(z).Mul(x, y) },
		inverse:   func(z, x *S) *S { return P(z).Inverse(x) },
		exp:       func(z *S, x S, k *big.Int) *S { return P(z).Exp(x, k) },
		setUint64: func(z *S, x uint64) *S { return P(z).SetUint64(x) },
		bigInt:    func(x *S, z *big.Int) *big.Int { return P(x).BigInt(z) },
		bytes:     func(x *S) []byte { return P(x).Marshal() },

		setCanonical: func(z *S, bigEndian []byte) error { return P(z).SetBytesCanonical(bigEndian) },

		invertAll: invertAll,
		addAll:    func(z, x []S) { PV(new(V(z))).Add(z, x) },
		mulAll:    func(z, x []S) { PV(new(V(z))).Mul(z, x) },
		subAll:    func(z, x []S) { PV(new(V(z))).Sub(z, x) },
		scaleAll:  func(z []S, k *S) { PV(new(V(z))).ScalarMul(z, k) },
	}
}

// randomize draws each scalar uniformly from the nonzero ones, with crypto/rand.
// gnark-crypto's SetRandom would leave the bytes that it drew on the heap.
func (f field[S]) randomize(scalars ...*S) error {
	drawn := make([]byte, (f.bits+7)/8)
	defer clear(drawn)
	var zero S
	for _, s := range scalars {
		for isInRange := false; !isInRange; {
			if _, err := io.ReadFull(rand.Reader, drawn); err != nil {
				return err
			}
			drawn[0] >>= 8*len(drawn) - f.bits
			isInRange = f.setCanonical(s, drawn) == nil && *s != zero
		}
	}
	return nil
}

// vanishing returns xⁿ − 1, the polynomial that is zero on a domain of size n.
func (f field[S]) vanishing(x S, n int) S {
	defer erase.Values(&x)
	f.exp(&x, x, big.NewInt(int64(n)))
	return *f.sub(&x, &x, &f.one)
}

func (f field[S]) integer(x int) S { return *f.setUint64(new(S), uint64(x)) }

// multiples returns the n values step·i.
func (f field[S]) multiples(step, n int) []S {
	values := make([]S, n)
	difference := f.integer(step)
	for i := 1; i < n; i++ {
		f.add(&values[i], &values[i-1], &difference)
	}
	return values
}

// powers returns the n values first·ratioⁱ.
func (f field[S]) powers(first, ratio S, n int) []S {
	defer erase.Values(&first, &ratio)
	values := make([]S, n)
	for i := range values {
		values[i] = first
		f.mul(&first, &first, &ratio)
	}
	return values
}

// A group is G1 or G2, with affine points P whose zero value is the identity.
type group[P comparable] struct {
	generator P
	sum       func(points ...P) P
	scale     func(p P, k *big.Int) P

	// compressedSize is the length of a point in a proof or a verifying key.
	compressedSize int
	// decompress reads a point and checks that it is in the prime-order subgroup.
	decompress func(p *P, data []byte) error
}

func newGroup[P comparable, Q interface {
	*P
	Add(a, b *P) *P
	ScalarMultiplication(a *P, k *big.Int) *P
	SetBytes(data []byte) (int, error)
}](generator P, compressedSize int) group[P] {
	return group[P]{
		generator: generator,
		sum: func(points ...P) (sum P) {
			for i := range points {
				Q(&sum).Add(&sum, &points[i])
			}
			return sum
		},
		scale:          func(p P, k *big.Int) P { return *Q(&p).ScalarMultiplication(&p, k) },
		compressedSize: compressedSize,
		decompress: func(p *P, data []byte) error {
			_, err := Q(p).SetBytes(data)
			return err
		},
	}
}
