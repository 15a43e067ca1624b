// Package fold has the circuits on BW6-761 that turn many Groth16 proofs into one: the fold, which
// verifies leaves, the join, which verifies lifts, and the season circuit, which package rollup uses.
//
// A fold's proofs are on BLS12-377, share one verifying key, and have two public
// inputs: a state and the state that follows it. The circuit, over BW6-761,
// verifies them all in one pairing check and links them into spans. It knows
// nothing about what the states mean.
//
// To prove, pick the narrowest of [Classes] that has enough slots, compile its
// [Class.Circuit] to R1CS with gnark's default options, and solve it for
// [Class.Assign]. To verify, check the proof against [PublicInputs].
//
// A join is made in the same way, with [JoinCircuit], [AssignJoin] and [JoinInputs], and a
// season proof with [SeasonCircuit], [SeasonWitness.Assign] and [SeasonInputs].
//
// To read the circuits, start at circuit.go, join_circuit.go and season_circuit.go, which name each step's file.
package fold

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"
)

// Circuit returns the class's circuit, to be compiled to R1CS over the scalar
// field of BW6-761.
func (c Class) Circuit() frontend.Circuit { return c.CircuitInSections(nil) }

// CircuitInSections is [Class.Circuit] for a profiler: as it compiles, it calls
// end, if that is not nil, after each of its parts, with the constraints so far.
func (c Class) CircuitInSections(end func(name string, total int)) frontend.Circuit {
	return blankFold(c.Slots(), end)
}

// A Span says that a chain of one or more proofs leads from one state to another.
type Span struct{ From, To fr.Element }

// A Leaf is a proof to fold, with the span of its two public inputs.
type Leaf struct {
	Span
	Proof *groth16bls12377.Proof
	// StartsSpan is set if the leaf opens a new span instead of extending the
	// previous leaf's. The first leaf always opens one.
	StartsSpan bool
}

// Assign returns the witness that folds the leaves, padded to fill the class.
// It does not verify their proofs: a bad one leaves the circuit unsatisfied.
func (c Class) Assign(key *groth16bls12377.VerifyingKey, leaves []Leaf) (frontend.Circuit, error) {
	if c.Slots() == 0 {
		return nil, fmt.Errorf("fold: no class %v", c)
	}
	assignment, err := assign(c.Slots(), key, leaves)
	if err != nil {
		return nil, fmt.Errorf("fold: %w", err)
	}
	return assignment, nil
}

// PublicInputs returns the public inputs of a fold, of any class, that proves
// exactly these spans in this order under this key: the key's digest, then the
// spans'.
//
// The key must be one that the caller trusts. If it has a commitment, other than
// two public inputs or an unconstrained public wire, no fold matches the result.
func PublicInputs(key *groth16bls12377.VerifyingKey, spans []Span) []*big.Int {
	return []*big.Int{KeyDigest(key), spansDigestOf(spans)}
}

// KeyDigest returns the first of [PublicInputs].
func KeyDigest(key *groth16bls12377.VerifyingKey) *big.Int { return keyDigestOf(key, leafInputs) }

// keyDigestOf returns 0, which no circuit matches, for a key that the circuits cannot take.
func keyDigestOf(key *groth16bls12377.VerifyingKey, inputs int) *big.Int {
	if checkKey(key, inputs) != nil {
		return new(big.Int)
	}
	return nativeDigest(keyTag, keyOf(key).blocks())
}

func spansDigestOf(spans []Span) *big.Int { return nativeDigest(spansTag, spanBlocks(spans)) }

func spanBlocks(spans []Span) []block {
	blocks := make([]block, len(spans))
	for i, s := range spans {
		blocks[i] = block{stateOf(s.From), stateOf(s.To)}
	}
	return blocks
}

func assign(slots int, key *groth16bls12377.VerifyingKey, leaves []Leaf) (*circuit, error) {
	registerHints()
	if err := checkKey(key, leafInputs); err != nil {
		return nil, err
	}
	if len(leaves) == 0 || len(leaves) > slots {
		return nil, fmt.Errorf("got %d leaves, expected 1 to %d", len(leaves), slots)
	}
	c := &circuit{Key: keyOf(key)}
	var spans []Span
	for i, leaf := range leaves {
		if leaf.Proof == nil || len(leaf.Proof.Commitments) != 0 {
			return nil, fmt.Errorf("leaf %d needs a proof without commitments", i)
		}
		s := slotOf(leaf)
		switch {
		case i == 0 || leaf.StartsSpan:
			s.Starts = 1
			spans = append(spans, leaf.Span)
		case leaf.From == leaves[i-1].To:
			spans[len(spans)-1].To = leaf.To
		default:
			return nil, fmt.Errorf("leaf %d does not start where leaf %d ends", i, i-1)
		}
		c.Slots = append(c.Slots, s)
	}
	padding := slotOf(leaves[len(leaves)-1])
	padding.Pads = 1
	for len(c.Slots) < slots {
		c.Slots = append(c.Slots, padding)
	}
	public := PublicInputs(key, spans)
	c.KeyDigest = public[0]
	c.SpansDigest = public[1]
	return c, nil
}

func checkKey(key *groth16bls12377.VerifyingKey, inputs int) error {
	switch {
	case key == nil:
		return errors.New("no verifying key")
	case len(key.CommitmentKeys) != 0 || len(key.PublicAndCommitmentCommitted) != 0:
		return errors.New("the key's circuit has a commitment")
	case len(key.G1.K) != 1+inputs:
		return fmt.Errorf("the key's circuit has %d public inputs, expected %d", len(key.G1.K)-1, inputs)
	case slices.Contains(key.G1.K, bls12377.G1Affine{}):
		// The circuit would add infinity as the point (0, 0), and leave the curve.
		return errors.New("the key's circuit leaves a public wire unconstrained")
	}
	return nil
}

func keyOf(key *groth16bls12377.VerifyingKey) verifyingKey {
	var K []g1
	for _, p := range key.G1.K {
		K = append(K, g1Of(p))
	}
	return verifyingKey{
		Alpha: g1Of(key.G1.Alpha),
		K:     K,
		Beta:  g2Of(key.G2.Beta),
		Gamma: g2Of(key.G2.Gamma),
		Delta: g2Of(key.G2.Delta),
	}
}

// slotOf returns the leaf's slot with neither flag set.
func slotOf(leaf Leaf) slot {
	return slot{
		A: g1Of(leaf.Proof.Ar), B: g2Of(leaf.Proof.Bs), C: g1Of(leaf.Proof.Krs),
		From: stateOf(leaf.From), To: stateOf(leaf.To),
		Starts: 0, Pads: 0,
	}
}

func stateOf(state fr.Element) variable {
	return state.BigInt(new(big.Int))
}
