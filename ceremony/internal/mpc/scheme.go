package mpc

import (
	"io"
	"runtime"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	update377 "github.com/consensys/gnark-crypto/ecc/bls12-377/mpcsetup"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	update761 "github.com/consensys/gnark-crypto/ecc/bw6-761/mpcsetup"
	"github.com/consensys/gnark-crypto/utils"
	mpc377 "github.com/consensys/gnark/backend/groth16/bls12-377/mpcsetup"
	mpc761 "github.com/consensys/gnark/backend/groth16/bw6-761/mpcsetup"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/msm/ntt"
)

// A scheme is what a ceremony needs on one curve, with scalars S and affine points G1 and G2.
// gnark's mpcsetup is named here and not in package curve, so that only ceremonies link it.
type scheme[S, G1, G2 comparable] struct {
	*curve.Curve[S, G1, G2]
	backend backend.Curve[S, G1, G2]
	// These work on many points at once.
	g1 group[G1, S]
	g2 group[G2, S]

	// newPhase1 returns the contribution that precedes the first: τ = α = β = 1.
	newPhase1 func(n int) phase1[S, G1, G2]
	newPhase2 func() phase2[S, G1, G2]
	// beaconSecrets is gnark-crypto's BeaconContributions.
	beaconSecrets func(hash, tag, beacon []byte, n int) []S
}

func bls12377Scheme(on *backend.Backend) *scheme[fr377.Element, bls12377.G1Affine, bls12377.G2Affine] {
	return newScheme[mpc377.Phase2](
		curve.BLS12377, on, mpc377.NewPhase1, update377.UpdateValues, update377.BeaconContributions)
}

func bw6761Scheme(on *backend.Backend) *scheme[fr761.Element, bw6761.G1Affine, bw6761.G2Affine] {
	return newScheme[mpc761.Phase2](
		curve.BW6761, on, mpc761.NewPhase1, update761.UpdateValues, update761.BeaconContributions)
}

// gnarkPhase is a pointer to gnark's Phase1 or Phase2.
type gnarkPhase[Phase any] interface {
	*Phase
	io.WriterTo
	Verify(next *Phase) error
}

func newScheme[Phase2, Phase1, Proof any, S, G1, G2 comparable, P1 gnarkPhase[Phase1], P2 gnarkPhase[Phase2]](
	c *curve.Curve[S, G1, G2], on *backend.Backend,
	newPhase1 func(n uint64) *Phase1, prove proveFunc[S, Proof], beaconSecrets func(_, _, _ []byte, _ int) []S,
) *scheme[S, G1, G2] {
	g1, g2 := bulk.NewGroups(c, on)
	return &scheme[S, G1, G2]{
		Curve:   c,
		backend: c.On(on),
		g1:      group[G1, S]{Group: g1, backend: c.On(on).G1, fr: c.Fr},
		g2:      group[G2, S]{Group: g2, backend: c.On(on).G2, fr: c.Fr},
		newPhase1: func(n int) phase1[S, G1, G2] {
			return viewPhase1[S, G1, G2, Proof, Phase1, P1](newPhase1(uint64(n)), prove)
		},
		newPhase2: func() phase2[S, G1, G2] {
			return viewPhase2[S, G1, G2, Proof, Phase2, P2](new(Phase2), prove)
		},
		beaconSecrets: beaconSecrets,
	}
}

// interpolate turns a polynomial's values on a domain into its coefficients.
func (c *scheme[S, G1, G2]) interpolate(values []S) {
	c.backend.NewDomain(len(values)).Interpolate(values, ntt.OnDomain, runtime.GOMAXPROCS(0))
	utils.BitReverse(values)
}
