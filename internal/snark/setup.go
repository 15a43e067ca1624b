package snark

import (
	"context"
	"fmt"
	"slices"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/erase"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/msm"
)

// SetupOptions say which keys to make. The zero value suits our own prover best.
type SetupOptions struct {
	Form Form
	// Threads is the most goroutines that work at once; zero means GOMAXPROCS.
	Threads int
}

// Setup makes a fresh pair of keys for the circuit.
//
// Whoever learns the randomness behind them can forge proofs. It comes from
// crypto/rand. Before this call returns, it erases that and all that it derived from
// it, apart from the keys.
func Setup(
	ctx context.Context, circuit *Circuit, on *backend.Backend, opts SetupOptions,
) (*ProvingKey, groth16.VerifyingKey, error) {
	var made keyPair
	var err error
	erase.After(func() {
		made, err = circuit.scheme.setup(ctx, circuit.cs, on, opts)
	})
	if err != nil {
		return nil, nil, err
	}
	return &ProvingKey{form: opts.Form, scheme: circuit.scheme, points: made.proving}, made.verifying, nil
}

type keyPair struct {
	proving   groth16.ProvingKey
	verifying groth16.VerifyingKey
}

// setup draws a trapdoor, and erases all that it puts on the heap from it.
func (c *typedScheme[S, G1, G2]) setup(
	ctx context.Context, cs constraint.ConstraintSystem, on *backend.Backend, opts SetupOptions,
) (keyPair, error) {
	sys := c.System(cs)
	pk := c.NewProvingKey(sys.NbConstraints)

	var secret trapdoor[S]
	defer erase.Values(&secret)
	if err := c.Fr.DrawSecrets(&secret.tau, &secret.alpha, &secret.beta, &secret.gamma, &secret.delta); err != nil {
		return keyPair{}, err
	}
	atTau := evaluator[S]{
		Field:    c.Fr,
		sys:      sys,
		removed:  findOnes(sys, opts.Form),
		Domain:   pk.Domain(),
		trapdoor: &secret,
		threads:  msm.Options{Threads: opts.Threads}.Workers(),
	}
	e := atTau.exponents(opts.Form)
	defer erase.Slices(e.a, e.b, e.inputs, e.k, e.z)

	var zero S
	if i := slices.Index(e.inputs, zero); i >= 0 {
		return keyPair{}, fmt.Errorf("public input %s is in no constraint, so no proof would bind it", sys.Public[i])
	}
	vk, err := c.makePoints(ctx, pk, &secret, e, c.On(on), opts)
	if err != nil {
		return keyPair{}, err
	}
	return keyPair{proving: pk.Gnark, verifying: vk}, nil
}

// makePoints multiplies the generators by the exponents. It fills in pk, and returns its verifying key.
func (c *typedScheme[S, G1, G2]) makePoints(
	ctx context.Context, pk curve.ProvingKey[S, G1, G2], secret *trapdoor[S], e exponents[S],
	on backend.Curve[S, G1, G2], opts SetupOptions,
) (groth16.VerifyingKey, error) {
	pk.AbsentA.Set(curve.MarkZeros(e.a))
	pk.AbsentB.Set(curve.MarkZeros(e.b))
	a := curve.AppendPresent(nil, e.a, pk.AbsentA.Wires())
	b := curve.AppendPresent(nil, e.b, pk.AbsentB.Wires())
	alphaBetaDelta := []S{secret.alpha, secret.beta, secret.delta}
	betaGammaDelta := []S{secret.beta, secret.gamma, secret.delta}
	defer erase.Slices(a, b, alphaBetaDelta, betaGammaDelta)
	var bInG1 []S
	if opts.Form == Standard {
		bInG1 = b // Only gnark's prover reads it.
	}

	threads := msm.Options{Threads: opts.Threads}
	g1, err := on.G1.MultiplyBase(ctx, c.G1.Generator, [][]S{alphaBetaDelta, a, bInG1, e.z, e.k, e.inputs}, threads)
	if err != nil {
		return nil, err
	}
	*pk.G1 = curve.ProvingG1[G1]{
		Alpha: g1[0][0], Beta: g1[0][1], Delta: g1[0][2],
		A: g1[1], B: g1[2], Z: g1[3], K: g1[4],
	}
	inputs := g1[5]

	g2, err := on.G2.MultiplyBase(ctx, c.G2.Generator, [][]S{betaGammaDelta, b}, threads)
	if err != nil {
		return nil, err
	}
	*pk.G2 = curve.ProvingG2[G2]{Beta: g2[0][0], Delta: g2[0][2], B: g2[1]}
	gamma := g2[0][1]
	return c.VerifyingKeyFor(pk, gamma, inputs)
}
