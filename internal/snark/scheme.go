package snark

import (
	"context"
	"fmt"
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/solver"
)

// A scheme is Groth16 on one curve, with the curve's types hidden.
type scheme interface {
	hints(cs constraint.ConstraintSystem) []string
	digest(cs constraint.ConstraintSystem) [32]byte
	setup(context.Context, constraint.ConstraintSystem, *backend.Backend, SetupOptions) (keyPair, error)
	newProver(constraint.ConstraintSystem, *ProvingKey, groth16.VerifyingKey, *backend.Backend) (typedProver, error)
	decodeProof(data []byte) (groth16.Proof, error)
	decodeVerifyingKey(data []byte) (groth16.VerifyingKey, error)
	writeProvingKey(w io.Writer, form Form, pk groth16.ProvingKey) error
	readProvingKey(r io.Reader, size int64) (*ProvingKey, error)
	withFFTTables(pk groth16.ProvingKey) groth16.ProvingKey
	withoutBInG1(pk groth16.ProvingKey) groth16.ProvingKey
}

// A typedScheme implements [scheme] for scalars S and affine points G1 and G2.
type typedScheme[S, G1, G2 comparable] struct {
	*curve.Curve[S, G1, G2]
	// isBlinded says whether proofs are zero-knowledge.
	isBlinded bool
	newSolver func(constraint.ConstraintSystem) solveFunc[S]
}

// Whether the proofs on a curve are blinded.
const (
	blinded   = true
	unblinded = false
)

var (
	// An action may read a player's secrets.
	bls12377Scheme = newScheme(curve.BLS12377, blinded)
	// A fold's witness is leaves and their public inputs, which are no secret.
	bw6761Scheme = newScheme(curve.BW6761, unblinded)
)

func newScheme[S, G1, G2 comparable, PS solver.Scalar[S]](
	c *curve.Curve[S, G1, G2], isBlinded bool,
) *typedScheme[S, G1, G2] {
	newSolver := func(cs constraint.ConstraintSystem) solveFunc[S] {
		return newSolveFunc[S, G1, G2, PS](c, cs)
	}
	return &typedScheme[S, G1, G2]{Curve: c, isBlinded: isBlinded, newSolver: newSolver}
}

func schemeOf(id ecc.ID) (scheme, error) {
	switch id {
	case ecc.BLS12_377:
		return bls12377Scheme, nil
	case ecc.BW6_761:
		return bw6761Scheme, nil
	default:
		return nil, fmt.Errorf("snark: curve %d is neither BLS12-377 nor BW6-761", id)
	}
}
