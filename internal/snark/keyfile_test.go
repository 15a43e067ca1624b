package snark

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	"github.com/consensys/gnark/backend/groth16"
)

func provingKeyBytes(t testing.TB, pk *ProvingKey) []byte {
	var buf bytes.Buffer
	check(t, WriteProvingKey(&buf, pk))
	return buf.Bytes()
}

func readProvingKey(curve ecc.ID, data []byte) (*ProvingKey, error) {
	return ReadProvingKey(curve, bytes.NewReader(data), int64(len(data)))
}

func TestProvingKeySurvivesItsEncoding(t *testing.T) {
	onEachCurveUnlessShort(t, func(t *testing.T, curve ecc.ID) {
		// The longer has lists of several chunks, and the shorter an empty one.
		for _, shape := range []chain{{}, {Rounds: 1500, Bits: 8}} {
			for _, form := range forms {
				pk := chainFixture(t, curve, shape).setUp(t, usual, form).pk
				read := must(readProvingKey(curve, provingKeyBytes(t, pk)))
				if read.form != form || !bytes.Equal(encode(read.points), encode(pk.points)) {
					t.Errorf("form %d comes back as another key", form)
				}
			}
		}
	})
}

// The format is defined by arithmetic, not by how gnark-crypto lays out memory.
func TestCoordinatesAreLittleEndianMontgomery(t *testing.T) {
	f := chainFixture(t, ecc.BLS12_377, smallChain)
	pk := bls12377Scheme.ProvingKey(f.pk.points)
	var want []byte
	for _, coordinate := range []fp.Element{
		pk.G1.Alpha.X, pk.G1.Alpha.Y, pk.G1.Beta.X, pk.G1.Beta.Y, pk.G1.Delta.X, pk.G1.Delta.Y,
		pk.G2.Beta.X.A0, pk.G2.Beta.X.A1, pk.G2.Beta.Y.A0, pk.G2.Beta.Y.A1,
	} {
		v := coordinate.BigInt(new(big.Int))
		v.Lsh(v, 8*fp.Bytes)
		v.Mod(v, fp.Modulus())
		digits := v.FillBytes(make([]byte, fp.Bytes))
		slices.Reverse(digits)
		want = append(want, digits...)
	}
	const headerSize = 44
	points := provingKeyBytes(t, f.pk)[headerSize+len(pk.AbsentA.Wires()):]
	if !bytes.HasPrefix(points, want) {
		t.Error("the first points are not where and what the format says")
	}
}

func TestReadProvingKeyTrustsNoCount(t *testing.T) {
	for _, form := range forms {
		f := chainFixture(t, ecc.BLS12_377, smallChain).setUp(t, usual, form)
		testCountsAreChecked(t, provingKeyBytes(t, f.pk))
	}
}

func testCountsAreChecked(t *testing.T, valid []byte) {
	headerSize := binary.Size(keyHeader{})
	tooLong := slices.Concat(valid, []byte{0})
	unknownFlag := replaced(valid, headerSize, []byte{4})
	bad := [][]byte{nil, valid[:10], valid[:headerSize], valid[:len(valid)-1], tooLong, unknownFlag}
	for offset := 0; offset < headerSize; offset += 4 {
		bad = append(bad, replaced(valid, offset, []byte{0, 0, 0, 0x80}))
	}
	for _, data := range bad {
		_, err := readProvingKey(ecc.BLS12_377, data)
		wantError(t, err, ErrEncoding, "")
	}
	_, err := readProvingKey(ecc.BW6_761, valid)
	wantError(t, err, ErrEncoding, "not a bw6_761 proving key")
}

// A key that loads has one spelling, and gives an error or a true proof.
func FuzzReadProvingKey(f *testing.F) {
	x := chainFixture(f, ecc.BLS12_377, chain{Rounds: 2})
	valid := provingKeyBytes(f, x.pk)
	f.Add(valid)
	f.Add(provingKeyBytes(f, chainFixture(f, ecc.BLS12_377, chain{Rounds: 2}).setUp(f, usual, Standard).pk))
	f.Add(replaced(valid, len(valid)-200, bytes.Repeat([]byte{0xff}, 200)))
	f.Fuzz(func(t *testing.T, data []byte) {
		pk, err := readProvingKey(ecc.BLS12_377, data)
		if err != nil {
			wantError(t, err, ErrEncoding, "")
			return
		}
		if !bytes.Equal(provingKeyBytes(t, pk), data) {
			t.Error("accepted a second spelling")
		}
		var proof groth16.Proof
		prover, err := NewProver(x.circuit, pk, x.vk, usual)
		if err == nil {
			proof, err = prover.Prove(t.Context(), x.full, Options{})
		}
		if err != nil {
			wantError(t, err, ErrWrongKey, "")
			return
		}
		check(t, groth16.Verify(proof, x.vk, x.public))
	})
}
