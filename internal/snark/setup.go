package snark

import (
	"context"
	"fmt"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/erase"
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
	var pk groth16.ProvingKey
	var vk groth16.VerifyingKey
	var err error
	erase.After(func() { pk, vk, err = circuit.scheme.setup(ctx, circuit.cs, on, opts) })
	if err != nil {
		return nil, nil, err
	}
	return &ProvingKey{opts.Form, circuit.scheme, pk}, vk, nil
}

func (c *curve[S, G1, G2]) setup(
	ctx context.Context, cs constraint.ConstraintSystem, on *backend.Backend, opts SetupOptions,
) (groth16.ProvingKey, groth16.VerifyingKey, error) {
	sys := c.system(cs)
	threads := msm.Options{Threads: opts.Threads}
	gnarkPK := groth16.NewProvingKey(c.id)
	gnarkVK := groth16.NewVerifyingKey(c.id)
	pk := c.provingKey(gnarkPK)
	vk := c.verifyingKey(gnarkVK)
	pk.setDomain(sys.NbConstraints)

	var secret trapdoor[S]
	defer erase.Values(&secret)
	if err := c.fr.randomize(&secret.tau, &secret.alpha, &secret.beta, &secret.gamma, &secret.delta); err != nil {
		return nil, nil, err
	}
	e := evaluator[S]{c.fr, sys, sys.findOnes(opts.Form), pk.domain(), &secret, threads.Workers()}.exponents(opts.Form)
	defer erase.Slices(e.a, e.b, e.inputs, e.k, e.z)

	for i, unused := range zeros(e.inputs) {
		if unused {
			return nil, nil, fmt.Errorf("public input %s is in no constraint, so no proof would bind it", sys.Public[i])
		}
	}
	pk.absentA.set(zeros(e.a))
	pk.absentB.set(zeros(e.b))
	a := appendPresent(nil, e.a, *pk.absentA.wires)
	b := appendPresent(nil, e.b, *pk.absentB.wires)
	singles := []S{secret.alpha, secret.beta, secret.gamma, secret.delta}
	defer erase.Slices(a, b, singles)

	var bInG1 []S
	if opts.Form == Standard {
		bInG1 = b // Only gnark's prover reads it.
	}
	g1, err := c.on(on).G1.MultiplyBase(ctx, c.g1.generator, [][]S{singles, a, bInG1, e.z, e.k, e.inputs}, threads)
	if err != nil {
		return nil, nil, err
	}
	alpha := g1[0][0]
	beta := g1[0][1]
	delta := g1[0][3]
	*pk.g1 = provingG1[G1]{Alpha: alpha, Beta: beta, Delta: delta, A: g1[1], B: g1[2], Z: g1[3], K: g1[4]}
	*vk.g1 = verifyingG1[G1]{Alpha: alpha, Beta: beta, Delta: delta, K: g1[5]}

	g2, err := c.on(on).G2.MultiplyBase(ctx, c.g2.generator, [][]S{singles[1:], b}, threads)
	if err != nil {
		return nil, nil, err
	}
	*vk.beta, *vk.gamma, *vk.delta = g2[0][0], g2[0][1], g2[0][2]
	*pk.g2 = provingG2[G2]{Beta: *vk.beta, Delta: *vk.delta, B: g2[1]}
	return gnarkPK, gnarkVK, vk.precompute()
}

func zeros[S comparable](values []S) []bool {
	var zero S
	marks := make([]bool, len(values))
	for i := range values {
		marks[i] = values[i] == zero
	}
	return marks
}
