package narrow

import (
	"math/big"
	"math/rand/v2"
	"testing"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
)

const (
	trials   = 50_000
	limbBits = 29
)

// draw returns an element whose limbs are each empty, full or random, or else one just below p.
func draw(random *rand.Rand) (z fp.Element) {
	n := new(big.Int)
	for range fp.Bits / limbBits {
		limbs := []int64{0, 1<<limbBits - 1, random.Int64N(1 << limbBits)}
		n.Lsh(n, limbBits).Add(n, big.NewInt(limbs[random.IntN(len(limbs))]))
	}
	if n.Cmp(fp.Modulus()) >= 0 {
		n.Sub(fp.Modulus(), big.NewInt(1+random.Int64N(4)))
	}
	for i := range z {
		z[i] = n.Uint64()
		n.Rsh(n, 64)
	}
	return z
}

func TestFpMatchesGnark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range trials {
		x := draw(random)
		y := draw(random)
		got := Fp(x)
		got.Mul(&got, (*Fp)(&y))
		if want := *new(fp.Element).Mul(&x, &y); fp.Element(got) != want {
			t.Fatalf("%x·%x is %x, want %x", x, y, got, want)
		}
		got = Fp(x)
		got.Square(&got)
		if want := *new(fp.Element).Square(&x); fp.Element(got) != want {
			t.Fatalf("%x² is %x, want %x", x, got, want)
		}
	}
}

func TestFp2MatchesGnark(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range trials {
		x := bls12377.E2{A0: draw(random), A1: draw(random)}
		y := bls12377.E2{A0: draw(random), A1: draw(random)}
		got := Fp2(x)
		got.Mul(&got, (*Fp2)(&y))
		if want := *new(bls12377.E2).Mul(&x, &y); bls12377.E2(got) != want {
			t.Fatalf("%x·%x is %x, want %x", x, y, got, want)
		}
		got = Fp2(x)
		got.Square(&got)
		if want := *new(bls12377.E2).Square(&x); bls12377.E2(got) != want {
			t.Fatalf("%x² is %x, want %x", x, got, want)
		}
	}
}

func BenchmarkMul(b *testing.B) {
	x := fp.NewElement(3)
	y := fp.NewElement(5)
	b.Run("narrow", func(b *testing.B) {
		for b.Loop() {
			(*Fp)(&x).Mul((*Fp)(&x), (*Fp)(&y))
		}
	})
	b.Run("gnark", func(b *testing.B) {
		for b.Loop() {
			x.Mul(&x, &y)
		}
	})
}
