package snark

import (
	"bytes"
	"errors"

	"github.com/consensys/gnark-crypto/ecc"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr/fft"
	"github.com/consensys/gnark/backend/groth16"
	native "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	r1cs "github.com/consensys/gnark/constraint/bw6-761"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/solver"
)

var bw6761Curve = func() *curve[fr.Element, bw6761.G1Affine, bw6761.G2Affine] {
	type (
		S  = fr.Element
		G1 = bw6761.G1Affine
		G2 = bw6761.G2Affine
	)
	_, _, g1, g2 := bw6761.Generators()
	return &curve[S, G1, G2]{
		id: ecc.BW6_761,
		on: func(b *backend.Backend) backend.Curve[S, G1, G2] { return b.BW6761 },
		fr: newField[S, fr.Vector](fr.Bits, fr.BatchInvert),
		g1: newGroup(g1, bw6761.SizeOfG1AffineCompressed),
		g2: refusingTorsion(newGroup(g2, bw6761.SizeOfG2AffineCompressed)),

		// A fold's witness is action proofs and their public inputs, which are no
		// secret.
		blinded: false,

		system: func(cs constraint.ConstraintSystem) system[S] {
			s := cs.(*r1cs.R1CS)
			solveWithGnark := func(w witness.Witness) (solver.Solution[S], error) {
				solved, err := s.Solve(w)
				if err != nil {
					return solver.Solution[S]{}, err
				}
				v := solved.(*r1cs.R1CSSolution)
				return solver.Solution[S]{Wires: v.W, A: v.A, B: v.B, C: v.C}, nil
			}
			return system[S]{&s.System, s.Coefficients, func() solveFunc[S] {
				return newSolveFunc[fr.Vector](&s.System, s.Coefficients, solveWithGnark)
			}}
		},
		provingKey: func(pk groth16.ProvingKey) provingKey[S, G1, G2] {
			k := pk.(*native.ProvingKey)
			d := &k.Domain
			return provingKey[S, G1, G2]{
				g1:        &k.G1,
				g2:        &k.G2,
				absentA:   absence{&k.InfinityA, &k.NbInfinityA},
				absentB:   absence{&k.InfinityB, &k.NbInfinityB},
				clone:     func() groth16.ProvingKey { return new(*k) },
				setDomain: func(constraints int) { *d = *fft.NewDomain(uint64(constraints), fft.WithoutPrecompute()) },
				withFFTTables: func() groth16.ProvingKey {
					twin := *k
					twin.Domain = *fft.NewDomain(d.Cardinality, fft.WithShift(d.FrMultiplicativeGen))
					return &twin
				},
				domain: func() domain[S] {
					return domain[S]{int(d.Cardinality), d.CardinalityInv, d.Generator, d.FrMultiplicativeGen}
				},
			}
		},
		verifyingKey: func(vk groth16.VerifyingKey) verifyingKey[G1, G2] {
			k := vk.(*native.VerifyingKey)
			return verifyingKey[G1, G2]{&k.G1, &k.G2.Beta, &k.G2.Gamma, &k.G2.Delta, k.Precompute}
		},
		proof: func(p groth16.Proof) proof[G1, G2] {
			q := p.(*native.Proof)
			return proof[G1, G2]{&q.Ar, &q.Bs, &q.Krs}
		},
		verify: func(vk groth16.VerifyingKey, p groth16.Proof, inputs []S) error {
			return native.Verify(p.(*native.Proof), vk.(*native.VerifyingKey), inputs)
		},
	}
}()

// refusingTorsion makes G2 decode only points Q with r·Q = 0. That replaces
// gnark-crypto's subgroup test, which also passes Q plus a point of order 3
// (GHSA-4g5f-3gmm-9q87).
func refusingTorsion(g group[bw6761.G2Affine]) group[bw6761.G2Affine] {
	g.decompress = func(q *bw6761.G2Affine, data []byte) error {
		// There are bytes for x alone, and y is solved for, so Q is on the curve.
		if err := bw6761.NewDecoder(bytes.NewReader(data), bw6761.NoSubgroupChecks()).Decode(q); err != nil {
			return err
		}
		// Plain double-and-add: ScalarMultiplication uses an endomorphism, which
		// presumes the very thing to be shown.
		var multiple bw6761.G2Jac
		r := fr.Modulus()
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
	return g
}
