package curve

import (
	"crypto/rand"
	"io"
	"math/big"

	"github.com/consensys/gnark/backend/witness"

	"github.com/turnfold/turnfold/internal/erase"
)

// A Field is the arithmetic of a curve's scalars S. It holds gnark-crypto's methods as
// values, so that generic code needs no second type parameter for *S. The first argument
// is the destination.
//
// A variable whose address is passed to one of these moves to the heap. One that holds
// a secret must therefore be erased before its function returns.
type Field[S comparable] struct {
	Modulus *big.Int
	One     S

	Add, Sub, Mul func(z, x, y *S) *S
	Inverse       func(z, x *S) *S
	BigInt        func(x *S, z *big.Int) *big.Int
	Bytes         func(x *S) []byte

	// These work on each element of a list.
	InvertAll              func(x []S) []S
	AddAll, SubAll, MulAll func(z, x []S)
	ScaleAll               func(z []S, k *S)

	// Inputs returns a witness's values, and reports whether they are in this field.
	Inputs func(w witness.Witness) ([]S, bool)

	exp          func(z *S, x S, k *big.Int) *S
	setUint64    func(z *S, x uint64) *S
	setCanonical func(z *S, bigEndian []byte) error
	setRandom    func(z *S) *S
}

// scalar is a pointer to one of gnark-crypto's scalars.
type scalar[S any] interface {
	*S
	SetOne() *S
	SetUint64(x uint64) *S
	SetBytesCanonical(bigEndian []byte) error
	MustSetRandom() *S
	Add(x, y *S) *S
	Sub(x, y *S) *S
	Mul(x, y *S) *S
	Inverse(x *S) *S
	Exp(x S, k *big.Int) *S
	BigInt(z *big.Int) *big.Int
	Marshal() []byte
}

// vector is a pointer to one of gnark-crypto's lists of scalars.
type vector[S, V any] interface {
	*V
	Add(x, y V)
	Sub(x, y V)
	Mul(x, y V)
	ScalarMul(x V, k *S)
}

func newField[S comparable, V ~[]S, PS scalar[S], PV vector[S, V]](r *big.Int, invertAll func([]S) []S) Field[S] {
	return Field[S]{
		Modulus: r,
		One:     *PS(new(S)).SetOne(),

		Add:     func(z, x, y *S) *S { return PS(z).Add(x, y) },
		Sub:     func(z, x, y *S) *S { return PS(z).Sub(x, y) },
		Mul:     func(z, x, y *S) *S { return PS(z).Mul(x, y) },
		Inverse: func(z, x *S) *S { return PS(z).Inverse(x) },
		BigInt:  func(x *S, z *big.Int) *big.Int { return PS(x).BigInt(z) },
		Bytes:   func(x *S) []byte { return PS(x).Marshal() },

		InvertAll: invertAll,
		AddAll:    func(z, x []S) { PV(new(V(z))).Add(z, x) },
		SubAll:    func(z, x []S) { PV(new(V(z))).Sub(z, x) },
		MulAll:    func(z, x []S) { PV(new(V(z))).Mul(z, x) },
		ScaleAll:  func(z []S, k *S) { PV(new(V(z))).ScalarMul(z, k) },

		Inputs: func(w witness.Witness) ([]S, bool) {
			inputs, ok := w.Vector().(V)
			return inputs, ok
		},

		exp:          func(z *S, x S, k *big.Int) *S { return PS(z).Exp(x, k) },
		setUint64:    func(z *S, x uint64) *S { return PS(z).SetUint64(x) },
		setCanonical: func(z *S, bigEndian []byte) error { return PS(z).SetBytesCanonical(bigEndian) },
		setRandom:    func(z *S) *S { return PS(z).MustSetRandom() },
	}
}

// DrawSecrets draws each scalar uniformly from the nonzero ones, with crypto/rand. It
// erases the bytes that it drew, which gnark-crypto's SetRandom would leave on the heap.
func (f Field[S]) DrawSecrets(scalars ...*S) error {
	bits := f.Modulus.BitLen()
	drawn := make([]byte, (bits+7)/8)
	defer clear(drawn)
	var zero S
	for _, s := range scalars {
		for isInRange := false; !isInRange; {
			if _, err := io.ReadFull(rand.Reader, drawn); err != nil {
				return err
			}
			drawn[0] >>= 8*len(drawn) - bits
			err := f.setCanonical(s, drawn)
			isInRange = err == nil && *s != zero
		}
	}
	return nil
}

// Random returns n uniform scalars from crypto/rand. Copies of them stay in memory, so
// use [Field.DrawSecrets] for any that must stay secret afterwards.
func (f Field[S]) Random(n int) []S {
	values := make([]S, n)
	for i := range values {
		f.setRandom(&values[i])
	}
	return values
}

// Integer returns x, which must not be negative, as a scalar.
func (f Field[S]) Integer(x int) S { return *f.setUint64(new(S), uint64(x)) }

// Vanishing returns xⁿ − 1, the polynomial that is zero on a domain of size n.
func (f Field[S]) Vanishing(x S, n int) S {
	defer erase.Values(&x)
	f.exp(&x, x, big.NewInt(int64(n)))
	f.Sub(&x, &x, &f.One)
	return x
}

// Multiples returns the n values step·i.
func (f Field[S]) Multiples(step, n int) []S {
	values := make([]S, n)
	difference := f.Integer(step)
	for i := 1; i < n; i++ {
		f.Add(&values[i], &values[i-1], &difference)
	}
	return values
}

// Powers returns the n values first·ratioⁱ.
func (f Field[S]) Powers(first, ratio S, n int) []S {
	defer erase.Values(&first, &ratio)
	values := make([]S, n)
	for i := range values {
		values[i] = first
		f.Mul(&first, &first, &ratio)
	}
	return values
}
