package snark

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
)

// A scheme is Groth16 on one curve, with the curve's types hidden.
type scheme interface {
	hints(cs constraint.ConstraintSystem) []string
	digest(cs constraint.ConstraintSystem) [32]byte
	setup(context.Context, constraint.ConstraintSystem, *backend.Backend, SetupOptions) (
		groth16.ProvingKey, groth16.VerifyingKey, error)
	newProver(constraint.ConstraintSystem, *ProvingKey, groth16.VerifyingKey, *backend.Backend) (typedProver, error)
	decodeProof(data []byte) (groth16.Proof, error)
	decodeVerifyingKey(data []byte) (groth16.VerifyingKey, error)
	writeProvingKey(w io.Writer, form Form, pk groth16.ProvingKey) error
	readProvingKey(r io.Reader, size int64) (*ProvingKey, error)
	withFFTTables(pk groth16.ProvingKey) groth16.ProvingKey
	withoutBInG1(pk groth16.ProvingKey) groth16.ProvingKey
}

func schemeOf(id ecc.ID) (scheme, error) {
	if id == ecc.BLS12_377 {
		return bls12377Curve, nil
	}
	if id == ecc.BW6_761 {
		return bw6761Curve, nil
	}
	return nil, fmt.Errorf("snark: curve %d is neither BLS12-377 nor BW6-761", id)
}

// A curve implements [scheme] for scalars S and affine points G1 and G2.
//
// gnark generates a set of types for each curve, and generic code cannot name
// their fields. So each curve supplies views: pointers into gnark's values, which
// the code here reads and fills.
type curve[S, G1, G2 comparable] struct {
	id ecc.ID
	// on picks this curve's part of a back end.
	on func(*backend.Backend) backend.Curve[S, G1, G2]
	fr field[S]
	g1 group[G1]
	g2 group[G2]

	// blinded says whether proofs are zero-knowledge.
	blinded bool

	system       func(constraint.ConstraintSystem) system[S]
	provingKey   func(groth16.ProvingKey) provingKey[S, G1, G2]
	verifyingKey func(groth16.VerifyingKey) verifyingKey[G1, G2]
	proof        func(groth16.Proof) proof[G1, G2]
	verify       func(groth16.VerifyingKey, groth16.Proof, []S) error
}

// A system is a rank-1 constraint system. Its wires are the constant 1, the
// public inputs and then the private values.
type system[S any] struct {
	*constraint.System
	coefficients []S
	newSolver    func() solveFunc[S]
}

func (s system[S]) publicWires() int { return len(s.Public) }
func (s system[S]) wires() int       { return len(s.Public) + len(s.Secret) + s.NbInternalVariables }

// constraints yields each constraint's left side, right side and output. They
// are valid only until the next step.
func (s system[S]) constraints() iter.Seq2[int, [3]constraint.LinearExpression] {
	return func(yield func(int, [3]constraint.LinearExpression) bool) {
		it := s.GetR1CIterator()
		for i := range s.NbConstraints {
			if c := it.Next(); !yield(i, [3]constraint.LinearExpression{c.L, c.R, c.O}) {
				return
			}
		}
	}
}

type provingKey[S, G1, G2 any] struct {
	g1 *provingG1[G1]
	g2 *provingG2[G2]
	// A wire that is on no left side has no point in A, and one on no right side
	// has none in B.
	absentA, absentB absence
	domain           func() domain[S]
	// clone returns a copy that shares the lists of points.
	clone func() groth16.ProvingKey
	// setDomain leaves out the tables of gnark's FFT, and withFFTTables puts them in a copy.
	setDomain     func(constraints int)
	withFFTTables func() groth16.ProvingKey
}

type provingG1[G1 any] = struct {
	Alpha, Beta, Delta G1
	A, B, Z, K         []G1
}

type provingG2[G2 any] = struct {
	Beta, Delta G2
	B           []G2
}

// An absence marks the wires that a list of points leaves out.
type absence struct {
	wires *[]bool
	count *uint64
}

func (a absence) set(wires []bool) {
	*a.wires, *a.count = wires, uint64(len(wires)-countPresent(wires))
}

func countPresent(absent []bool) int {
	n := 0
	for _, skip := range absent {
		if !skip {
			n++
		}
	}
	return n
}

// appendPresent appends the values that are not marked absent.
func appendPresent[S any](kept, values []S, absent []bool) []S {
	kept = slices.Grow(kept, countPresent(absent))
	for i, skip := range absent {
		if !skip {
			kept = append(kept, values[i])
		}
	}
	return kept
}

type verifyingKey[G1, G2 any] struct {
	g1                 *verifyingG1[G1]
	beta, gamma, delta *G2
	precompute         func() error
}

type verifyingG1[G1 any] = struct {
	Alpha, Beta, Delta G1
	K                  []G1
}

type proof[G1, G2 any] struct {
	a *G1
	b *G2
	c *G1
}
