package snark

import (
	"context"
	"io"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/pedersen"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/msm"
)

// A Baseline is a compiled circuit on BLS12-377 that may have gnark's commitments. Only gnark can prove it.
// It is for benchmarks, where gnark's own setup would take far longer than the proof that is timed.
type Baseline struct{ cs constraint.ConstraintSystem }

// ReadBaseline reads a constraint system that gnark wrote. It trusts its input.
func ReadBaseline(r io.Reader) (*Baseline, error) {
	silenceGnark()
	cs := groth16.NewCS(ecc.BLS12_377)
	if _, err := cs.ReadFrom(r); err != nil {
		return nil, err
	}
	return &Baseline{cs: cs}, nil
}

// Constraints returns how many constraints the circuit has.
func (b Baseline) Constraints() int { return b.cs.GetNbConstraints() }

// Digest is like [Circuit.Digest].
func (b Baseline) Digest() [32]byte { return bls12377Scheme.digest(b.cs) }

// Setup makes keys that have as many points as those of gnark's setup. It does not erase its secrets, so
// nothing may rely on their proofs.
func (b Baseline) Setup(
	ctx context.Context, on *backend.Backend,
) (*groth377.ProvingKey, *groth377.VerifyingKey, error) {
	c := bls12377Scheme
	sys := c.System(b.cs)
	blank := c.NewProvingKey(sys.NbConstraints)
	var secret trapdoor[fr.Element]
	if err := c.Fr.DrawSecrets(&secret.tau, &secret.alpha, &secret.beta, &secret.gamma, &secret.delta); err != nil {
		return nil, nil, err
	}
	atTau := evaluator[fr.Element]{
		Field:    c.Fr,
		sys:      sys,
		removed:  findOnes(sys, Standard),
		Domain:   blank.Domain(),
		trapdoor: &secret,
		threads:  msm.Options{}.Workers(),
	}
	e := atTau.exponents(Standard)
	commitments := b.cs.GetCommitments().(constraint.Groth16Commitments)
	committed := takeCommitted(&e, commitments, &secret)

	verifying, err := c.makePoints(ctx, blank, &secret, e, c.On(on), SetupOptions{Form: Standard})
	if err != nil {
		return nil, nil, err
	}
	blank.AddFFTTables()
	pk := blank.Gnark.(*groth377.ProvingKey)
	vk := verifying.(*groth377.VerifyingKey)
	vk.PublicAndCommitmentCommitted = commitments.GetPublicAndCommitmentCommitted(
		commitments.CommitmentIndexes(), sys.PublicWires())
	for _, weights := range committed {
		if err := addCommitmentKeys(ctx, pk, vk, weights, on); err != nil {
			return nil, nil, err
		}
	}
	return pk, vk, nil
}

// takeCommitted takes two kinds of wire out of the private ones, since their weights are over γ and not δ. The wire
// of each commitment's value joins the inputs. It returns the weights of the wires that each commitment is to.
func takeCommitted(
	e *exponents[fr.Element], commitments constraint.Groth16Commitments, secret *trapdoor[fr.Element],
) (committed [][]fr.Element) {
	var deltaOverGamma fr.Element
	deltaOverGamma.Div(&secret.delta, &secret.gamma)
	publicWires := len(e.inputs)
	isTaken := make([]bool, len(e.k))
	take := func(wire int) (weight fr.Element) {
		isTaken[wire-publicWires] = true
		return *weight.Mul(&e.k[wire-publicWires], &deltaOverGamma)
	}
	for _, commitment := range commitments {
		e.inputs = append(e.inputs, take(commitment.CommitmentIndex))
		weights := make([]fr.Element, len(commitment.PrivateCommitted))
		for i, wire := range commitment.PrivateCommitted {
			weights[i] = take(wire)
		}
		committed = append(committed, weights)
	}
	e.k = curve.AppendPresent(nil, e.k, isTaken)
	return committed
}

// addCommitmentKeys adds the Pedersen keys of one commitment. The prover gets a point for each weight, and that
// point times a secret σ, with which it shows that it committed to nothing else.
func addCommitmentKeys(
	ctx context.Context, pk *groth377.ProvingKey, vk *groth377.VerifyingKey, weights []fr.Element, on *backend.Backend,
) error {
	c := bls12377Scheme
	var sigma fr.Element
	if err := c.Fr.DrawSecrets(&sigma); err != nil {
		return err
	}
	timesSigma := make([]fr.Element, len(weights))
	for i := range weights {
		timesSigma[i].Mul(&weights[i], &sigma)
	}
	points, err := c.On(on).G1.MultiplyBase(ctx, c.G1.Generator, [][]fr.Element{weights, timesSigma}, msm.Options{})
	if err != nil {
		return err
	}
	var minusSigma bls12377.G2Affine
	minusSigma.ScalarMultiplicationBase(sigma.BigInt(new(big.Int)))
	minusSigma.Neg(&minusSigma)
	pk.CommitmentKeys = append(pk.CommitmentKeys, pedersen.ProvingKey{Basis: points[0], BasisExpSigma: points[1]})
	vk.CommitmentKeys = append(vk.CommitmentKeys, pedersen.VerifyingKey{G: c.G2.Generator, GSigmaNeg: minusSigma})
	return nil
}
