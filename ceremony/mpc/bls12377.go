package mpc

import (
	"io"
	"runtime"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/fft"
	update "github.com/consensys/gnark-crypto/ecc/bls12-377/mpcsetup"
	"github.com/consensys/gnark-crypto/utils"
	native "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/backend/groth16/bls12-377/mpcsetup"
	"github.com/consensys/gnark/constraint"
	r1cs "github.com/consensys/gnark/constraint/bls12-377"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/msm/ntt"
)

func bls12377Curve(on *backend.Backend) *curve[fr.Element, bls12377.G1Affine, bls12377.G2Affine] {
	type (
		S     = fr.Element
		G1    = bls12377.G1Affine
		G2    = bls12377.G2Affine
		Proof = update.UpdateProof
	)
	_, _, g1, g2 := bls12377.Generators()
	bulkG1 := bulk.BLS12377G1(on)
	bulkG2 := bulk.BLS12377G2(on)
	scalars := newField[S](bulkG1.Splitter)
	newDecoder := func(r io.Reader) decoder { return bls12377.NewDecoder(r, bls12377.NoSubgroupChecks()) }
	return &curve[S, G1, G2]{
		fr: scalars,
		g1: newGroup(bulkG1, on.BLS12377.G1, scalars, g1, newDecoder),
		g2: newGroup(bulkG2, on.BLS12377.G2, scalars, g2, newDecoder),

		system: func(cs constraint.ConstraintSystem) (*constraint.System, []S) {
			if s, ok := cs.(*r1cs.R1CS); ok {
				return &s.System, s.Coefficients
			}
			return nil, nil
		},
		interpolate: func(values []S) {
			on.BLS12377.NewDomain(len(values)).Interpolate(values, ntt.OnDomain, runtime.GOMAXPROCS(0))
			utils.BitReverse(values)
		},
		inverses: func(n int) (omega, size S) {
			d := fft.NewDomain(uint64(n), fft.WithoutPrecompute())
			return d.GeneratorInv, d.CardinalityInv
		},
		newPhase1: func(n int) phase1[S, G1, G2] {
			p := mpcsetup.NewPhase1(uint64(n))
			proofs := hidden[struct{ Tau, Alpha, Beta Proof }](p, "proofs")
			powers := hidden[mpcsetup.SrsCommons](p, "parameters")
			view := viewContribution[S, G1, G2](p, &p.Challenge, update.UpdateValues, &proofs.Tau, &proofs.Alpha, &proofs.Beta)
			return phase1[S, G1, G2]{view, &powers.G1, &powers.G2}
		},
		newPhase2: func() phase2[S, G1, G2] {
			p := new(mpcsetup.Phase2)
			view := viewContribution[S, G1, G2](p, &p.Challenge, update.UpdateValues, &p.Delta)
			return phase2[S, G1, G2]{view, &p.Parameters.G1, &p.Parameters.G2}
		},
		beaconSecrets: update.BeaconContributions,
		keyPair: func(k keyPoints[G1, G2]) (KeyPair, error) {
			pk := &native.ProvingKey{Domain: *fft.NewDomain(uint64(k.domain)), G1: k.provingG1, G2: k.provingG2}
			pk.InfinityA, pk.NbInfinityA = k.absentA, uint64(len(k.absentA)-len(pk.G1.A))
			pk.InfinityB, pk.NbInfinityB = k.absentB, uint64(len(k.absentB)-len(pk.G1.B))
			vk := new(native.VerifyingKey)
			vk.G1.Alpha = pk.G1.Alpha
			vk.G1.Beta = pk.G1.Beta
			vk.G1.Delta = pk.G1.Delta
			vk.G1.K = k.publicK
			vk.G2.Beta = pk.G2.Beta
			vk.G2.Gamma = g2
			vk.G2.Delta = pk.G2.Delta
			return KeyPair{pk, vk}, vk.Precompute()
		},
	}
}
