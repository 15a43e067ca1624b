package snark

import (
	"fmt"

	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/groth16"
)

// A Scalar is a public input on either curve.
type Scalar interface {
	fr377.Element | fr761.Element
}

// Verify asks gnark's verifier whether the proof holds for these public inputs,
// given in the order of the circuit's fields. Any failure is [ErrInvalidProof].
//
// A proof from outside must come through [DecodeProof], whose subgroup check is
// stricter than gnark's.
func Verify[S Scalar](vk groth16.VerifyingKey, proof groth16.Proof, inputs ...S) error {
	var err error
	switch inputs := any(inputs).(type) {
	case []fr377.Element:
		err = bls12377Scheme.check(vk, proof, inputs)
	case []fr761.Element:
		err = bw6761Scheme.check(vk, proof, inputs)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidProof, err)
	}
	return nil
}

// VerifyEncoded is [DecodeProof] and then [Verify], for a proof from outside.
func VerifyEncoded[S Scalar](vk groth16.VerifyingKey, encoded []byte, inputs ...S) error {
	proof, err := DecodeProof(vk.CurveID(), encoded)
	if err != nil {
		return err
	}
	return Verify(vk, proof, inputs...)
}

func (c *typedScheme[S, G1, G2]) check(vk groth16.VerifyingKey, proof groth16.Proof, inputs []S) error {
	if vk.CurveID() != c.ID || proof.CurveID() != c.ID {
		const mismatch = "the key is on %s, the proof on %s and the inputs on %s"
		return fmt.Errorf(mismatch, vk.CurveID(), proof.CurveID(), c.ID)
	}
	silenceGnark()
	return c.Verify(vk, proof, inputs)
}
