package mpc

import (
	"crypto/sha256"
	"io"
	"math/big"
	"reflect"
	"unsafe"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/bulk"
)

// A curve has scalars S and affine points G1 and G2. gnark generates a set of types
// for each, so each supplies views: pointers into gnark's values.
type curve[S, G1, G2 comparable] struct {
	fr field[S]
	g1 group[G1, S]
	g2 group[G2, S]

	// system returns the constraints and their coefficients, if they are on this curve.
	system func(constraint.ConstraintSystem) (*constraint.System, []S)
	// interpolate turns a polynomial's values on a domain into its coefficients.
	interpolate func(values []S)
	// inverses returns 1/ω and 1/n for the domain of size n.
	inverses func(n int) (omega, size S)

	// newPhase1 returns the contribution that precedes the first: τ = α = β = 1.
	newPhase1 func(n int) phase1[S, G1, G2]
	newPhase2 func() phase2[S, G1, G2]
	// beaconSecrets is gnark-crypto's BeaconContributions.
	beaconSecrets func(hash, tag, beacon []byte, n int) []S
	keyPair       func(keyPoints[G1, G2]) (KeyPair, error)
}

// A contribution is what gnark's Phase1 and Phase2 have in common.
type contribution[S, G1, G2 any] struct {
	value io.WriterTo
	// verify is gnark's judgement of the contribution that follows this one.
	verify func(next io.WriterTo) error
	// challenge is the hash of the contribution before, to which proofs are bound.
	challenge *[]byte
	proofs    []knowledge[S, G1, G2]
}

// A knowledge is gnark-crypto's proof that a contributor knows a secret x: the
// points x·G and x·R, where R is a hash of x·G, the challenge and a tag.
type knowledge[S, G1, G2 any] struct {
	g1 *G1
	g2 *G2
	// draw picks the secret and writes the proof.
	draw func(secret *S, challenge []byte, tag byte)
}

func viewContribution[S, G1, G2, Proof any, Phase interface {
	io.WriterTo
	Verify(next Phase) error
}](value Phase, challenge *[]byte, prove func(*S, []byte, byte, ...any) Proof, proofs ...*Proof) contribution[S, G1, G2] {
	c := contribution[S, G1, G2]{
		value: value, challenge: challenge,
		verify: func(next io.WriterTo) error { return value.Verify(next.(Phase)) },
	}
	for _, proof := range proofs {
		c.proofs = append(c.proofs, knowledge[S, G1, G2]{
			g1:   hidden[G1](proof, "contributionCommitment"),
			g2:   hidden[G2](proof, "contributionPok"),
			draw: func(secret *S, challenge []byte, tag byte) { *proof = prove(secret, challenge, tag) },
		})
	}
	return c
}

// hidden reaches a field that gnark does not export, and panics unless it has that
// name and type. gnark's own way in is ReadFrom, which believes the counts that it
// reads, misses 3-torsion, and takes minutes on one processor.
func hidden[Field, Owner any](owner *Owner, name string) *Field {
	field := reflect.ValueOf(owner).Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Interface().(*Field)
}

// hash is gnark's: that of the contribution's compressed encoding.
func (c contribution[S, G1, G2]) hash() []byte {
	hash := sha256.New()
	_, _ = c.value.WriteTo(hash) // Only the writer could fail, and a hash does not.
	return hash.Sum(nil)
}

// drawSecrets turns c into the start of the next contribution. gnark tags each
// proof with its place in the list.
func (c contribution[S, G1, G2]) drawSecrets() []S {
	*c.challenge = c.hash()
	secrets := make([]S, len(c.proofs))
	for i, proof := range c.proofs {
		proof.draw(&secrets[i], *c.challenge, byte(i))
	}
	return secrets
}

// lists returns the points of a contribution's proofs, and then the given ones.
func (c *curve[S, G1, G2]) lists(proofs []knowledge[S, G1, G2], g1 [][]G1, g2 [][]G2) []list {
	first := points[G1, S]{group: c.g1}
	second := points[G2, S]{group: c.g2}
	for _, proof := range proofs {
		first.runs = append(first.runs, single(proof.g1))
		second.runs = append(second.runs, single(proof.g2))
	}
	first.runs = append(first.runs, g1...)
	second.runs = append(second.runs, g2...)
	return []list{first, second}
}

// single views one point as a list.
func single[P any](point *P) []P { return unsafe.Slice(point, 1) }

// A field is the arithmetic of scalars. The first argument is the destination.
type field[S any] struct {
	one           S
	add, sub, mul func(z, x, y *S) *S
	inverse       func(z, x *S) *S
	randomize     func(z *S)
	factor        func(x *S) *bulk.Factor
}

func newField[S any, P interface {
	*S
	SetOne() *S
	Add(x, y *S) *S
	Sub(x, y *S) *S
	Mul(x, y *S) *S
	Inverse(x *S) *S
	MustSetRandom() *S
	BigInt(z *big.Int) *big.Int
}](splitter *bulk.Splitter) field[S] {
	return field[S]{
		one:       *P(new(S)).SetOne(),
		add:       func(z, x, y *S) *S { return P(z).Add(x, y) },
		sub:       func(z, x, y *S) *S { return P(z).Sub(x, y) },
		mul:       func(z, x, y *S) *S { return P(z).Mul(x, y) },
		inverse:   func(z, x *S) *S { return P(z).Inverse(x) },
		randomize: func(z *S) { P(z).MustSetRandom() },
		factor:    func(x *S) *bulk.Factor { return splitter.Split(P(x).BigInt(new(big.Int))) },
	}
}

// powers returns the n values first·ratioⁱ.
func (f field[S]) powers(first, ratio S, n int) []S {
	values := make([]S, n)
	for i := range values {
		values[i] = first
		f.mul(&first, &first, &ratio)
	}
	return values
}

func (f field[S]) random(n int) []S {
	values := make([]S, n)
	for i := range values {
		f.randomize(&values[i])
	}
	return values
}

func (f field[S]) factors(values []S) []*bulk.Factor {
	factors := make([]*bulk.Factor, len(values))
	for i := range values {
		factors[i] = f.factor(&values[i])
	}
	return factors
}
