package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/groth16"
	inner "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"
	sw "github.com/consensys/gnark/std/algebra/native/sw_bls12377"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A recursion checks a chain of action proofs, one at a time, with gnark's gadgets.
// The key is a constant, which is their cheapest case.
//
// A test shows that it has exactly the constraints of std/recursion/groth16. That
// package links every curve, whose tables would triple the time that any command
// takes to start.
type recursion struct {
	From, To sw.Scalar `gnark:",public"`
	Between  []sw.Scalar
	Proofs   []recursedProof

	key *inner.VerifyingKey `gnark:"-"`
}

type recursedProof struct {
	A, C sw.G1Affine
	B    sw.G2Affine
}

func newRecursion(key groth16.VerifyingKey, proofs int) *recursion {
	return &recursion{Between: make([]sw.Scalar, proofs-1), Proofs: make([]recursedProof, proofs), key: key.(*inner.VerifyingKey)}
}

// Define asserts e(K₀ + x·K₁ + y·K₂, −γ)·e(C, −δ)·e(A, B) = e(α, β) of each proof.
func (c *recursion) Define(api frontend.API) error {
	api = unranged{api}
	curve, err := sw.NewCurve(api)
	if err != nil {
		return err
	}
	pairing := sw.NewPairing(api)
	alphaBeta, err := bls12377.Pair([]bls12377.G1Affine{c.key.G1.Alpha}, []bls12377.G2Affine{c.key.G2.Beta})
	if err != nil {
		return err
	}
	k := func(i int) *sw.G1Affine { return new(sw.NewG1Affine(c.key.G1.K[i])) }
	minus := func(q bls12377.G2Affine) *sw.G2Affine { return new(sw.NewG2AffineFixed(*q.Neg(&q))) }
	minusGamma := minus(c.key.G2.Gamma)
	minusDelta := minus(c.key.G2.Delta)

	states := slices.Concat([]sw.Scalar{c.From}, c.Between, []sw.Scalar{c.To})
	for i, proof := range c.Proofs {
		inputs, err := curve.MultiScalarMul([]*sw.G1Affine{k(1), k(2)}, []*sw.Scalar{&states[i], &states[i+1]})
		if err != nil {
			return err
		}
		inputs = curve.Add(inputs, k(0))
		pairing.AssertIsOnG1(&proof.A)
		pairing.AssertIsOnG1(&proof.C)
		pairing.AssertIsOnG2(&proof.B)
		product, err := pairing.Pair([]*sw.G1Affine{inputs, &proof.C, &proof.A}, []*sw.G2Affine{minusGamma, minusDelta, &proof.B})
		if err != nil {
			return err
		}
		api.AssertIsEqual(pairing.IsEqual(product, new(sw.NewGTEl(alphaBeta))), 1)
	}
	return nil
}

// unranged spares the baseline the range checks on each state's limbs. They are
// its only use of a commitment, which our setup does not make keys for. Leaving
// them out can only make it quicker, and it proves nothing that anyone relies on.
type unranged struct{ frontend.API }

// Check implements [frontend.Rangechecker].
func (unranged) Check(frontend.Variable, int) {}

// recursion prepares gnark-recursion, on as many first actions as fill its domain.
func (b *bench) recursion(actions int) (baseline, error) {
	_, all, err := b.playWith(b.gnarkKeys, actions)
	if err != nil {
		return baseline{}, err
	}
	prove, actionKey, err := b.gnarkProver(keys.ActionCircuit(b.Game))
	if err != nil {
		return baseline{}, err
	}
	single, err := snark.Compile(ecc.BW6_761, newRecursion(actionKey.Key, 1))
	if err != nil {
		return baseline{}, err
	}
	sample, scaled := firstThatFit(all, 1<<cmp.Or(b.BaselineDomain, 18)/single.System().GetNbConstraints())
	circuit := keys.Circuit{
		Name: fmt.Sprintf("gnark-recursion/%s/%d", actionKey.Digest().Short(), len(sample)), Curve: ecc.BW6_761,
		Role: keys.RoleFold,
		New:  func() frontend.Circuit { return newRecursion(actionKey.Key, len(sample)) },
	}
	return baseline{b.withGnark(circuit, func() (frontend.Circuit, error) {
		proofs, err := proveEach(sample, prove)
		if err != nil {
			return nil, err
		}
		return newRecursion(actionKey.Key, len(sample)).assign(sample, proofs), nil
	}), scaled}, nil
}

func (c *recursion) assign(transitions []*game.Transition, proofs []groth16.Proof) *recursion {
	stateOf := func(d game.Digest) sw.Scalar { return sw.NewScalar(fr.Element(d)) }
	c.From = stateOf(transitions[0].Witness.From)
	c.To = stateOf(transitions[len(proofs)-1].Witness.To)
	for i := range c.Between {
		c.Between[i] = stateOf(transitions[i].Witness.To)
	}
	for i, proof := range proofs {
		p := proof.(*inner.Proof)
		c.Proofs[i] = recursedProof{sw.NewG1Affine(p.Ar), sw.NewG1Affine(p.Krs), sw.NewG2Affine(p.Bs)}
	}
	return c
}
