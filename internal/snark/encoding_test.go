package snark

import (
	"bytes"
	"io"
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark/backend/groth16"

	ours "github.com/turnfold/turnfold/internal/groth16"
)

var proofSizes = map[ecc.ID]int{ecc.BLS12_377: 244, ecc.BW6_761: 388}

func TestEncodingIsGnarks(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		proofData := EncodeProof(f.prove(t))
		keyData := EncodeVerifyingKey(f.vk)
		if want := proofSizes[curve]; len(proofData) != want {
			t.Errorf("a proof has %d bytes, want %d", len(proofData), want)
		}
		decodedKey := must(DecodeVerifyingKey(curve, keyData))
		check(t, groth16.Verify(must(DecodeProof(curve, proofData)), decodedKey, f.public))

		proof := groth16.NewProof(curve)
		vk := groth16.NewVerifyingKey(curve)
		must(proof.ReadFrom(bytes.NewReader(proofData)))
		must(vk.ReadFrom(bytes.NewReader(keyData)))
		check(t, groth16.Verify(proof, vk, f.public))
	})
}

func TestDecodersRefuseEveryOtherLength(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		testLengths(t, curve, DecodeProof, EncodeProof(f.prove(t)))
		testLengths(t, curve, DecodeVerifyingKey, EncodeVerifyingKey(f.vk))
	})
}

func testLengths[T any](t *testing.T, curve ecc.ID, decode func(ecc.ID, []byte) (T, error), valid []byte) {
	doubled := slices.Concat(valid, valid)
	for n := range doubled {
		_, err := decode(curve, doubled[:n:n])
		if n != len(valid) {
			wantError(t, err, ErrEncoding, "")
		}
	}
}

func replaced(data []byte, offset int, with []byte) []byte {
	data = bytes.Clone(data)
	copy(data[offset:], with)
	return data
}

// badPoints returns compressed forms that must not stand in for a BW6-761 point.
func badPoints(valid []byte) map[string][]byte {
	const flags = 0b1110_0000
	withFlags := func(point []byte, f byte) []byte { return replaced(point, 0, []byte{point[0]&^flags | f}) }
	x := new(big.Int).SetBytes(withFlags(valid, 0))
	withX := func(x *big.Int) []byte { return withFlags(x.FillBytes(make([]byte, fp.Bytes)), valid[0]&flags) }
	return map[string][]byte{
		"infinity":     withFlags(make([]byte, fp.Bytes), 0b1100_0000),
		"uncompressed": withFlags(valid, 0),
		"bad flags":    withFlags(valid, flags),
		"x + p":        withX(new(big.Int).Add(x, fp.Modulus())),
		"x = 0":        withX(big.NewInt(0)), // Off G1's curve, and of order 3 on G2's.
		"x = 1":        withX(big.NewInt(1)), // Of order 2 on G1's curve.
	}
}

func TestDecodersRefuseBadPointsAndCounts(t *testing.T) {
	f := chainFixture(t, ecc.BW6_761, smallChain)
	// These are the offsets of the points, and of the fields that must have one fixed value.
	proofPoints := []int{0, 96, 192}
	proofConstants := []int{288, 292, 384}
	keyPoints := []int{0, 96, 192, 288, 384, 480, 580, 676, 772}
	keyConstants := []int{576, 868, 872}
	testFields(t, DecodeProof, EncodeProof(f.prove(t)), proofPoints, proofConstants)
	testFields(t, DecodeVerifyingKey, EncodeVerifyingKey(f.vk), keyPoints, keyConstants)
}

func testFields[T any](t *testing.T, decode func(ecc.ID, []byte) (T, error), valid []byte, points, constants []int) {
	for _, offset := range points {
		for name, point := range badPoints(valid[offset:][:fp.Bytes]) {
			if _, err := decode(ecc.BW6_761, replaced(valid, offset, point)); err == nil {
				t.Errorf("accepted the point %q at offset %d", name, offset)
			}
		}
	}
	for _, offset := range constants {
		_, err := decode(ecc.BW6_761, replaced(valid, offset, []byte{0xff, 0xff, 0xff, 0xff}))
		wantError(t, err, ErrEncoding, "between and after")
	}
}

func TestDecodeProofRefusesThreeTorsion(t *testing.T) {
	proof := chainFixture(t, ecc.BW6_761, smallChain).prove(t)
	b := bw6761Scheme.Proof(proof).B
	b.Add(b, &bw6761.G2Affine{Y: fp.NewElement(2)}) // (0, 2) has order 3 on y² = x³ + 4.
	if !b.IsInSubGroup() {
		t.Error("gnark-crypto now refuses this point itself, so package curve needs no check of its own")
	}
	_, err := DecodeProof(ecc.BW6_761, EncodeProof(proof))
	wantError(t, err, ErrEncoding, "point B")
}

func FuzzDecodeProof(f *testing.F) {
	fuzzDecoder(f, DecodeProof, func(x *fixture) ours.Proof { return x.prove(f) })
}

func FuzzDecodeVerifyingKey(f *testing.F) {
	fuzzDecoder(f, DecodeVerifyingKey, func(x *fixture) ours.VerifyingKey { return x.vk })
}

// fuzzDecoder checks that whatever decodes has no other spelling.
func fuzzDecoder[T io.WriterTo](f *testing.F, decode func(ecc.ID, []byte) (T, error), seed func(*fixture) T) {
	for _, curve := range curves {
		f.Add(encode(seed(chainFixture(f, curve, smallChain))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, curve := range curves {
			if value, err := decode(curve, data); err != nil {
				wantError(t, err, ErrEncoding, "")
			} else if !bytes.Equal(encode(value), data) {
				t.Error("accepted a second spelling")
			}
		}
	})
}
