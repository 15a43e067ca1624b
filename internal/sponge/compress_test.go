package sponge

import (
	"math"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/frontend"
)

func TestNativeCompressionMatchesTheCircuit(t *testing.T) {
	var in [CompressionWidth]fr.Element
	for i := range in {
		in[i].SetInt64(int64(i - 1))
	}
	both := asVariables([][]fr.Element{in[:], {NativeCompress(in)}})
	apply := func(api frontend.API, values []frontend.Variable) []frontend.Variable {
		return []frontend.Variable{Compress(api, [CompressionWidth]frontend.Variable(values))}
	}
	function{both[0], both[1], apply}.wantSolved(t, ecc.BLS12_377)
}

func TestCompressionAddsItsInputToThePermutation(t *testing.T) {
	in := [CompressionWidth]fr.Element{fr.NewElement(5), fr.NewElement(6), fr.NewElement(7), fr.NewElement(8)}
	permuted := in
	nativeCompression().permute(permuted[:])
	got := NativeCompress(in)
	if *got.Sub(&got, &permuted[0]) != in[0] {
		t.Error("the first input is not fed forward")
	}
}

// The bounds are those of the Poseidon2 paper against interpolation and Gröbner bases.
func TestCompressionHasThePapersRounds(t *testing.T) {
	const security, statisticalRounds, margin = 128, 6, 1.075
	width := float64(compressionShape.width)
	log2Degree := math.Log2(float64(int(1)<<compressionShape.squarings + 1))
	rounds := max(
		1+math.Ceil(security/log2Degree)+math.Ceil(math.Log2(width)/log2Degree),
		security/log2Degree,
		width-1+min(security/(width+1), fr.Bits/2.0)/log2Degree,
	)
	partial := int(math.Ceil(margin * (math.Ceil(rounds) - statisticalRounds)))
	if fullRounds != statisticalRounds+2 || compressionShape.partialRounds != partial {
		t.Errorf("it has %d and %d rounds, and needs 8 and %d", fullRounds, compressionShape.partialRounds, partial)
	}
}

func TestCompressionHasTheLeastSafeDiagonal(t *testing.T) {
	field := ring{ecc.BLS12_377.ScalarField()}
	s := compressionShape
	s.lastOfDiagonal = s.width
	for !hasNoInvariantSubspace(field, s) {
		s.lastOfDiagonal++
	}
	if s != compressionShape {
		t.Errorf("the diagonal should end in %d", s.lastOfDiagonal)
	}
}

func BenchmarkNativeCompress(b *testing.B) {
	var in [CompressionWidth]fr.Element
	for b.Loop() {
		in[0] = NativeCompress(in)
	}
}
