package snark

import (
	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	"github.com/consensys/gnark/backend/groth16"
	native "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	r1cs "github.com/consensys/gnark/constraint/bls12-377"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/solver"
)

var bls12377Curve = func() *curve[fr.Element, bls12377.G1Affine, bls12377.G2Affine] {
	type (
		S  = fr.Element
		G1 = bls12377.G1Affine
		G2 = bls12377.G2Affine
	)
	_, _, g1, g2 := bls12377.Generators()
	return &curve[S, G1, G2]{
		id: ecc.BLS12_377,
		on: func(b *backend.Backend) backend.Curve[S, G1, G2] { return b.BLS12377 },
		fr: newField[S, fr.Vector](fr.Bits, fr.BatchInvert),
		g1: newGroup(g1, bls12377.SizeOfG1AffineCompressed),
		g2: newGroup(g2, bls12377.SizeOfG2AffineCompressed),

		// An action may read a player's secrets.
		blinded: true,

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
