package curve

import (
	"bytes"
	"errors"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fft377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	fft761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr/fft"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	groth761 "github.com/consensys/gnark/backend/groth16/bw6-761"

	"github.com/turnfold/turnfold/internal/backend"
)

var (
	// BLS12377 is the curve of leaves.
	BLS12377 = newBLS12377()
	// BW6761 is the curve of folds.
	BW6761 = newBW6761()
)

// The times of an addition in each group, relative to one another.
const (
	timeInBLS12377G1 = 2
	timeInBLS12377G2 = 5
	timeInBW6761     = 6
)

func newBLS12377() *Curve[fr377.Element, bls12377.G1Affine, bls12377.G2Affine] {
	_, _, g1, g2 := bls12377.Generators()
	decode := newDecoder(bls12377.NewDecoder, bls12377.NoSubgroupChecks())
	return &Curve[fr377.Element, bls12377.G1Affine, bls12377.G2Affine]{
		ID:      ecc.BLS12_377,
		Fr:      newField[fr377.Element, fr377.Vector](fr377.Modulus(), fr377.BatchInvert),
		G1:      newGroup[fp377.Element](g1, decode, timeInBLS12377G1),
		G2:      newGroup[bls12377.E2](g2, decode, timeInBLS12377G2),
		On:      (*backend.Backend).BLS12377,
		Verify:  newVerifier(groth377.Verify),
		domains: newDomains(fft377.NewDomain, fft377.WithoutPrecompute(), fft377.WithShift),
	}
}

func newBW6761() *Curve[fr761.Element, bw6761.G1Affine, bw6761.G2Affine] {
	_, _, g1, g2 := bw6761.Generators()
	decode := newDecoder(bw6761.NewDecoder, bw6761.NoSubgroupChecks())
	c := &Curve[fr761.Element, bw6761.G1Affine, bw6761.G2Affine]{
		ID:      ecc.BW6_761,
		Fr:      newField[fr761.Element, fr761.Vector](fr761.Modulus(), fr761.BatchInvert),
		G1:      newGroup[fp761.Element](g1, decode, timeInBW6761),
		G2:      newGroup[fp761.Element](g2, decode, timeInBW6761),
		On:      (*backend.Backend).BW6761,
		Verify:  newVerifier(groth761.Verify),
		domains: newDomains(fft761.NewDomain, fft761.WithoutPrecompute(), fft761.WithShift),
	}
	c.G2.Decompress = decompressBW6761G2
	return c
}

// decompressBW6761G2 accepts only points Q with r·Q = 0. That replaces gnark-crypto's
// subgroup test, which also passes Q plus a point of order 3 (GHSA-4g5f-3gmm-9q87).
func decompressBW6761G2(q *bw6761.G2Affine, data []byte) error {
	// There are bytes for x alone, and y is solved for, so Q is on the curve.
	decoder := bw6761.NewDecoder(bytes.NewReader(data), bw6761.NoSubgroupChecks())
	if err := decoder.Decode(q); err != nil {
		return err
	}
	// This is plain double-and-add. ScalarMultiplication would not do, because it uses an
	// endomorphism that is right only for points that are in the subgroup.
	var multiple bw6761.G2Jac
	r := fr761.Modulus()
	for i := r.BitLen() - 1; i >= 0; i-- {
		multiple.DoubleAssign()
		if r.Bit(i) == 1 {
			multiple.AddMixed(q)
		}
	}
	if !multiple.Z.IsZero() {
		return errors.New("not in the prime-order subgroup")
	}
	return nil
}
