package snark

import (
	"errors"

	"github.com/turnfold/turnfold/internal/groth16"
)

// A Form is the way that a proving key's points stand for the quotient. Verifying keys
// and proofs are of the same kind in both.
type Form int

const (
	// Lagrange has a point for each constraint, and none for the rest of the domain. It is
	// for the equivalent constraints of rewrite.go. Every point is a public combination of
	// those in their [Standard] key, so Groth's proof of soundness covers it.
	Lagrange Form = iota
	// Standard is gnark's: a point for each power of τ, however much of the domain is used.
	Standard
)

// A ProvingKey is never changed, so goroutines may share it.
type ProvingKey struct {
	form   Form
	scheme scheme
	// points has gnark's layout. In the Lagrange form, Z has a point for each constraint,
	// K has one for each wire and not only the private ones, and B is empty in G1.
	points groth16.ProvingKey
}

// FromGnark adopts one of gnark's keys, which must not change afterwards.
func FromGnark(pk groth16.ProvingKey) (*ProvingKey, error) {
	s, err := schemeOf(pk.CurveID())
	if err != nil {
		return nil, err
	}
	return &ProvingKey{form: Standard, scheme: s, points: pk}, nil
}

// ForProving returns a key that shares only the points that our prover reads, so that the
// rest can be freed. It serves [NewProver] and nothing else.
func (k *ProvingKey) ForProving() *ProvingKey {
	return &ProvingKey{form: k.form, scheme: k.scheme, points: k.scheme.withoutBInG1(k.points)}
}

func (c *typedScheme[S, G1, G2]) withoutBInG1(pk groth16.ProvingKey) groth16.ProvingKey {
	copied := c.CopyProvingKey(pk)
	copied.G1.B = nil
	return copied.Gnark
}

// ErrForm reports a key that gnark's prover cannot use.
var ErrForm = errors.New("the proving key is not in gnark's form")

// ForGnark returns a key that shares the points of a [Standard] one, and has the FFT
// tables that gnark's own prover needs to run at full speed. Our keys are without them.
func (k *ProvingKey) ForGnark() (groth16.ProvingKey, error) {
	if k.form != Standard {
		return nil, ErrForm
	}
	return k.scheme.withFFTTables(k.points), nil
}

func (c *typedScheme[S, G1, G2]) withFFTTables(pk groth16.ProvingKey) groth16.ProvingKey {
	copied := c.CopyProvingKey(pk)
	copied.AddFFTTables()
	return copied.Gnark
}
