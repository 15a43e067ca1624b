package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/groth16"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"
	sw "github.com/consensys/gnark/std/algebra/native/sw_bls12377"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A recursion checks a chain of leaves, one at a time, with gnark's gadgets. The key is a
// constant, which is their cheapest case.
//
// A test shows that it has exactly the constraints of std/recursion/groth16. That package is
// not used here because it links every curve, whose tables would triple the time that any
// command takes to start.
type recursion struct {
	From, To sw.Scalar `gnark:",public"`
	// Between has the digest of the state after each action but the last.
	Between []sw.Scalar
	Proofs  []leafProof

	key *groth377.VerifyingKey `gnark:"-"`
}

type leafProof struct {
	A, C sw.G1Affine
	B    sw.G2Affine
}

func newRecursion(key groth16.VerifyingKey, proofs int) *recursion {
	return &recursion{
		Between: make([]sw.Scalar, proofs-1),
		Proofs:  make([]leafProof, proofs),
		key:     key.(*groth377.VerifyingKey),
	}
}

// Define asserts e(K₀ + x·K₁ + y·K₂, −γ)·e(C, −δ)·e(A, B) = e(α, β) of each proof, where x
// and y are the digests of the states before and after its action.
func (c *recursion) Define(api frontend.API) error {
	api = withoutRangeChecks{api}
	curve, err := sw.NewCurve(api)
	if err != nil {
		return err
	}
	pairing := sw.NewPairing(api)
	alphaBeta, err := bls12377.Pair([]bls12377.G1Affine{c.key.G1.Alpha}, []bls12377.G2Affine{c.key.G2.Beta})
	if err != nil {
		return err
	}
	minusGamma := negatedConstant(c.key.G2.Gamma)
	minusDelta := negatedConstant(c.key.G2.Delta)

	// Neighbouring proofs share a variable for the state between them, which links the chain.
	states := slices.Concat([]sw.Scalar{c.From}, c.Between, []sw.Scalar{c.To})
	for i, proof := range c.Proofs {
		span := []*sw.Scalar{&states[i], &states[i+1]}
		inputs, err := curve.MultiScalarMul([]*sw.G1Affine{c.k(1), c.k(2)}, span)
		if err != nil {
			return err
		}
		inputs = curve.Add(inputs, c.k(0))

		// The equation shows nothing unless the proof's points are in the groups of prime order.
		pairing.AssertIsOnG1(&proof.A)
		pairing.AssertIsOnG1(&proof.C)
		pairing.AssertIsOnG2(&proof.B)

		inG1 := []*sw.G1Affine{inputs, &proof.C, &proof.A}
		inG2 := []*sw.G2Affine{minusGamma, minusDelta, &proof.B}
		product, err := pairing.Pair(inG1, inG2)
		if err != nil {
			return err
		}
		want := sw.NewGTEl(alphaBeta)
		api.AssertIsEqual(pairing.IsEqual(product, &want), 1)
	}
	return nil
}

// k returns the key's point Kᵢ as a constant.
func (c *recursion) k(i int) *sw.G1Affine { return new(sw.NewG1Affine(c.key.G1.K[i])) }

// negatedConstant returns −q as a constant, for which gnark precomputes part of a pairing.
func negatedConstant(q bls12377.G2Affine) *sw.G2Affine {
	q.Neg(&q)
	return new(sw.NewG2AffineFixed(q))
}

// withoutRangeChecks spares the baseline the range checks on each state's limbs. They are
// its only use of a commitment, which a key set does not make keys for. Leaving them out
// can only make the baseline quicker, and nobody relies on its proofs.
type withoutRangeChecks struct{ frontend.API }

// Check implements [frontend.Rangechecker].
func (withoutRangeChecks) Check(frontend.Variable, int) {}

// prepareRecursion prepares gnark-recursion, on as many first actions as fill its domain.
func (r *runner) prepareRecursion(actions int) (baseline, error) {
	_, transitions, err := r.play(r.gnarkKeys, actions)
	if err != nil {
		return baseline{}, err
	}
	prove, actionKey, err := r.gnarkProver(keys.ActionCircuit(r.Game))
	if err != nil {
		return baseline{}, err
	}
	ofOneProof, err := snark.Compile(ecc.BW6_761, newRecursion(actionKey.Key, 1))
	if err != nil {
		return baseline{}, err
	}
	domain := cmp.Or(r.BaselineDomain, defaultRecursionDomain)
	first := sampleToFill(transitions, domain, ofOneProof.System().GetNbConstraints())
	count := len(first.transitions)

	circuit := keys.Circuit{
		Name: fmt.Sprintf("gnark-recursion/%s/%d", actionKey.Digest().Short(), count),
		// Like a fold, it verifies leaves and holds no rules, so any executable may use its cached copy.
		Role:  keys.RoleFold,
		Curve: ecc.BW6_761,
		New:   func() frontend.Circuit { return newRecursion(actionKey.Key, count) },
	}
	proveLeaves := func() (frontend.Circuit, error) {
		proofs, err := proveEach(first.transitions, prove)
		if err != nil {
			return nil, err
		}
		return assignRecursion(actionKey.Key, first.transitions, proofs), nil
	}
	return first.baseline(r.gnarkSide(circuit, proveLeaves)), nil
}

func assignRecursion(key groth16.VerifyingKey, transitions []*game.Transition, proofs []*groth377.Proof) *recursion {
	c := newRecursion(key, len(proofs))
	c.From = stateScalar(transitions[0].Witness.From)
	c.To = stateScalar(transitions[len(proofs)-1].Witness.To)
	for i := range c.Between {
		c.Between[i] = stateScalar(transitions[i].Witness.To)
	}
	for i, p := range proofs {
		c.Proofs[i] = leafProof{A: sw.NewG1Affine(p.Ar), B: sw.NewG2Affine(p.Bs), C: sw.NewG1Affine(p.Krs)}
	}
	return c
}

func stateScalar(state game.Digest) sw.Scalar { return sw.NewScalar(fr.Element(state)) }
