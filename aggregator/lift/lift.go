// Package lift is the circuit that verifies a proof on BW6-761 inside one on BLS12-377.
//
// A fold or a join is such a proof. Its lift can be verified by a join, so proofs of proofs reach any depth.
// The lift contains no key, and knows nothing about what it lifts: it passes on the digest of the proof's key, and
// the proof's two public inputs.
//
// To prove, compile [Circuit] to R1CS with gnark's default options, and solve it for [Assign]. To verify, check
// the proof against [PublicInputs]. Both take a key from [NewKey].
//
// To read the circuit, start at docs/lift.md and then program.go.
package lift

import (
	"errors"
	"math/big"
	"slices"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	groth16bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/rankone"
)

const (
	// Inputs is how many public inputs a lifted proof has.
	Inputs = 2
	// Halves is how many public inputs the lift has after the key's digest: two for each of the proof's.
	Halves = 2 * Inputs
)

// circuit proves that the prover knows a valid proof, under the key with KeyDigest, for the inputs with
// these Halves.
type circuit struct {
	KeyDigest frontend.Variable         `gnark:",public"`
	Halves    [Halves]frontend.Variable `gnark:",public"`

	// Words are the program's witness: the key, the halves, the proof and all the advice.
	Words []frontend.Variable

	endSection func(name string, total int) `gnark:"-"`
}

// Circuit returns the lift, to be compiled to R1CS over the scalar field of BLS12-377.
func Circuit() frontend.Circuit { return CircuitInSections(func(string, int) {}) }

// CircuitInSections is [Circuit] for a profiler. As it compiles, it calls end after each of its parts, with the
// number of constraints so far.
func CircuitInSections(end func(name string, total int)) frontend.Circuit {
	return &circuit{Words: make([]frontend.Variable, theVerifier().Words()), endSection: end}
}

// Define implements [frontend.Circuit].
func (c *circuit) Define(api frontend.API) error {
	v := theVerifier()
	witness, err := v.Assert(api, c.Words, c.endSection)
	if err != nil {
		return err
	}
	api.AssertIsEqual(c.KeyDigest, witness.Digest(keyTag, v.key.values()))
	for i, half := range c.Halves {
		api.AssertIsEqual(half, witness.Number(v.halves[i][:]))
	}

	counter, err := rankone.New(api)
	if err != nil {
		return err
	}
	c.endSection("public inputs", counter.Constraints())
	return nil
}

// PublicInputs returns the public inputs of the lift of a proof: the key's digest, and then the halves of each
// of the proof's inputs.
func PublicInputs(key *Key, inputs []*big.Int) []*big.Int {
	public := []*big.Int{key.digest}
	for _, x := range inputs {
		halves := split(x)
		public = append(public, halves.a, halves.b)
	}
	return public
}

// registerHints waits for the first witness, so that importing the package does nothing.
var registerHints = sync.OnceFunc(func() { solver.RegisterHint(theVerifier().Hints()...) })

// RegisterHints readies gnark's solver for the lift, as [Assign] does.
func RegisterHints() { registerHints() }

// Assign returns the witness that lifts a proof. It does not verify that proof: a bad one leaves the circuit
// unsatisfied.
func Assign(key *Key, proof *groth16bw6761.Proof, inputs []*big.Int) (frontend.Circuit, error) {
	if proof == nil || len(proof.Commitments) != 0 || len(inputs) != Inputs {
		return nil, errors.New("lift: it needs a proof without commitments, and its two public inputs")
	}
	registerHints()
	public := PublicInputs(key, inputs)
	c := &circuit{KeyDigest: public[0]}
	for i := range c.Halves {
		c.Halves[i] = public[1+i]
	}
	for _, word := range theVerifier().Run(programInputs(key, public[1:], proof)) {
		c.Words = append(c.Words, word)
	}
	return c, nil
}

// programInputs lists the inputs in the order in which [theVerifier] declares them.
func programInputs(key *Key, halves []*big.Int, proof *groth16bw6761.Proof) []fp.Element {
	inputs := slices.Clone(key.elements)
	for _, half := range halves {
		for place := range Steps {
			inputs = append(inputs, fp.NewElement(uint64(half.Bit(place))))
		}
	}
	return append(inputs, proof.Ar.X, proof.Ar.Y, proof.Bs.X, proof.Bs.Y, proof.Krs.X, proof.Krs.Y)
}
