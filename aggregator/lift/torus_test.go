package lift

import (
	"math/rand"
	"slices"
	"testing"

	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
)

func e6At(in []value) e6 {
	var f e6
	for i := range f {
		f[i] = &in[i]
	}
	return f
}

func TestProductInFp6(t *testing.T) {
	multiply := newGadget(2*degree, func(b builder, in []value) []value {
		return b.coefficients(e6At(in).mul(e6At(in[degree:])))
	})
	in := randomElements(rand.New(rand.NewSource(1)), 2*degree)
	want := new(bw6761.E6).Mul(new(nativeE6(in)), new(nativeE6(in[degree:])))
	if nativeE6(multiply.run(in)) != *want {
		t.Error("wrong product")
	}
}

func TestFrobenius(t *testing.T) {
	const size = len(compressed{})
	raise := newGadget(size, func(b builder, in []value) []value {
		image := b.frobenius(compressed(in))
		return image[:]
	})
	g := randomElements(rand.New(rand.NewSource(1)), size)
	f := nativeE6([]fp.Element{0: g[0], 1: fp.One(), 2: g[1], 4: g[2], 5: {}})
	if !slices.Equal(raise.run(g), compressNatively(*f.Exp(f, fp.Modulus()))) {
		t.Error("wrong image")
	}
	for call := range size {
		if raise.holds(g, addingOne(call, 0)) {
			t.Errorf("coefficient %d is free", call)
		}
	}
}

func TestCompressionHasOneResult(t *testing.T) {
	compress := newGadget(degree, func(b builder, in []value) []value {
		g := b.compress(e6At(in))
		return g[:]
	})
	random := rand.New(rand.NewSource(1))
	f := randomElements(random, degree)
	g := compress.run(f)
	quotient := nativeE6([]fp.Element{0: g[0], 1: fp.One(), 2: g[1], 4: g[2], 5: {}})
	quotient.Mul(&quotient, new(bw6761.E6).Inverse(new(nativeE6(f))))
	if !quotient.B1.IsZero() {
		t.Error("the result is not the same up to Fp3")
	}

	// For f = w, each value of the answer meets just one of the identities.
	w := []fp.Element{1: fp.One(), degree - 1: {}}
	for i := range g {
		if compress.holds(f, addingOne(0, i)) || compress.holds(w, addingOne(0, i)) {
			t.Errorf("value %d is free", i)
		}
	}

	// The form g + w has no place for 1.
	one := []fp.Element{0: fp.One(), degree - 1: {}}
	if compress.holds(one, nil) || compress.holds(one, answering(0, g...)) {
		t.Error("1 has a compressed form")
	}
}
