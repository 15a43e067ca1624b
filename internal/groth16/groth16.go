// Package groth16 is the part of gnark's backend/groth16 that we use, for our two curves only.
// gnark's package links the provers and pairings of BN254 and BLS12-381 as well.
package groth16

import (
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	groth761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/backend/solidity"
	"github.com/consensys/gnark/constraint"
	cs377 "github.com/consensys/gnark/constraint/bls12-377"
	cs761 "github.com/consensys/gnark/constraint/bw6-761"
	gnarkio "github.com/consensys/gnark/io"
)

// A Proof has the methods of gnark's, so either can be assigned to the other. So do the keys.
type Proof interface {
	CurveID() ecc.ID
	io.WriterTo
	io.ReaderFrom
	gnarkio.WriterRawTo
}

type key interface {
	Proof
	gnarkio.UnsafeReaderFrom
	NbG1() int
	NbG2() int
	IsDifferent(any) bool
}

// A ProvingKey is one of gnark's two types of proving key.
type ProvingKey interface {
	key
	gnarkio.BinaryDumper
}

// A VerifyingKey is one of gnark's two types of verifying key.
type VerifyingKey interface {
	key
	solidity.VerifyingKey
	NbPublicWitness() int
}

// NewProof returns an empty proof on BLS12-377 or BW6-761.
func NewProof(curve ecc.ID) Proof {
	if curve == ecc.BLS12_377 {
		return new(groth377.Proof)
	}
	return new(groth761.Proof)
}

// NewProvingKey returns an empty key on BLS12-377 or BW6-761.
func NewProvingKey(curve ecc.ID) ProvingKey {
	if curve == ecc.BLS12_377 {
		return new(groth377.ProvingKey)
	}
	return new(groth761.ProvingKey)
}

// NewVerifyingKey returns an empty key on BLS12-377 or BW6-761.
func NewVerifyingKey(curve ecc.ID) VerifyingKey {
	if curve == ecc.BLS12_377 {
		return new(groth377.VerifyingKey)
	}
	return new(groth761.VerifyingKey)
}

// NewCS returns an empty constraint system on BLS12-377 or BW6-761.
func NewCS(curve ecc.ID) constraint.ConstraintSystem {
	if curve == ecc.BLS12_377 {
		return new(cs377.R1CS)
	}
	return new(cs761.R1CS)
}
