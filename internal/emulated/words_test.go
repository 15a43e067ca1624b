package emulated

import (
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
)

func TestDigestMatchesTheCircuit(t *testing.T) {
	const count = 9 // This is more than one block of the sponge.
	b := new(Builder)
	var inputs []Value
	var numbers []*big.Int
	for i := range count {
		inputs = append(inputs, b.Input())
		numbers = append(numbers, modP(big.NewInt(int64(1-i))))
	}
	b.AssertEqual(inputs[0], inputs[0])
	p := must(b.Build())
	c := compilePart(p, 1+p.Words(), func(c circuit, in []variable) {
		witness := Witness{c.api, c.split(in[1:])}
		c.api.AssertIsEqual(in[0], witness.Digest("test", inputs))
	})
	solve := func(digest *big.Int, numbers []*big.Int) error {
		return c.solve(slices.Concat([]*big.Int{digest}, wordsFor(numbers...)))
	}

	digest := Digest("test", elementsOf(numbers...))
	wantAccepted(t, solve(digest, numbers))
	wantRefused(t, solve(Digest("another tag", elementsOf(numbers...)), numbers))
	for i, x := range numbers {
		for _, bit := range []int{0, fp.Bits - 1} {
			altered := slices.Clone(numbers)
			altered[i] = new(big.Int).SetBit(x, bit, 1-x.Bit(bit))
			wantRefused(t, solve(digest, altered))
		}
	}
	t.Run("an element plus p", func(t *testing.T) {
		altered := slices.Clone(numbers)
		altered[0] = plus(numbers[0], fp.Modulus())
		wantRefused(t, solve(digest, altered))
	})
}

func TestNumberHasTheFlagsLowestFirst(t *testing.T) {
	b := new(Builder)
	flags := []Flag{b.InputFlag(), b.InputFlag(), b.InputFlag()}
	b.AssertEqual(flags[0].Value, flags[0].Value)
	p := must(b.Build())
	c := compilePart(p, 1+p.Words(), func(c circuit, in []variable) {
		witness := must(p.Assert(c.api, in[1:], ignoreSections))
		c.api.AssertIsEqual(in[0], witness.Number(flags))
	})
	words := p.Run([]fp.Element{fp.One(), fp.One(), {}})
	wantAccepted(t, c.solve(slices.Concat([]*big.Int{big.NewInt(0b011)}, words)))
	wantRefused(t, c.solve(slices.Concat([]*big.Int{big.NewInt(0b110)}, words)))
}

func TestWitnessRefusesWhatItCannotBind(t *testing.T) {
	b := new(Builder)
	x := b.Input()
	tooMany := slices.Repeat([]Flag{b.InputFlag()}, wordBits+1)
	for want, misuse := range map[string]func(){
		"emulated: a computed value has no bits":                    func() { Witness{}.bitsOf(x.Mul(x)) },
		"emulated: the flags would wrap around the circuit's field": func() { Witness{}.Number(tooMany) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("got %v", got)
				}
			}()
			misuse()
		})
	}
}
