// Package curve lets Groth16 be written once for both BLS12-377 and BW6-761.
//
// Start with [BLS12377] or [BW6761]. Each is a [Curve], which holds the arithmetic of its
// scalars and points, and gives views of gnark's circuits, keys and proofs.
//
// gnark generates a separate set of types for each curve, and generic code cannot name
// their fields. A view is a set of pointers into one of gnark's values, through which
// generic code reads and fills it. Only curves.go names the types of a particular curve.
package curve

import (
	"github.com/consensys/gnark-crypto/ecc"
	gnarkbackend "github.com/consensys/gnark/backend"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/groth16"
)

// A Curve has gnark-crypto's scalars S and affine points G1 and G2. It is never changed,
// so goroutines may share it. Its methods panic if given a value from the other curve.
type Curve[S, G1, G2 comparable] struct {
	ID ecc.ID
	Fr Field[S]
	G1 Group[G1]
	G2 Group[G2]

	// On picks this curve's part of a back end.
	On func(*backend.Backend) backend.Curve[S, G1, G2]
	// Verify is gnark's verifier.
	Verify func(vk groth16.VerifyingKey, proof groth16.Proof, inputs []S) error

	domains domains[S]
}

// newVerifier adapts gnark's verifier for one curve to the interfaces that both curves share.
func newVerifier[S any, Vector ~[]S, Proof groth16.Proof, Key groth16.VerifyingKey](
	verify func(Proof, Key, Vector, ...gnarkbackend.VerifierOption) error,
) func(groth16.VerifyingKey, groth16.Proof, []S) error {
	return func(vk groth16.VerifyingKey, proof groth16.Proof, inputs []S) error {
		return verify(proof.(Proof), vk.(Key), inputs)
	}
}
