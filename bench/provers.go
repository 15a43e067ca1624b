package bench

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/groth16"
	inner "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// This file is the contests of one proof, or one setup, on a circuit that both
// sides share. Our proofs are timed with their check by gnark's verifier, and
// gnark's without.

func proveAction(b *bench) (sides, error) {
	_, transitions, err := b.play(0)
	if err != nil {
		return sides{}, err
	}
	var assignments []frontend.Circuit
	for _, t := range transitions {
		if t.Signed.Proof == nil { // else its witness is a player's secret
			assignments = append(assignments, t.Witness.Assignment())
		}
	}
	if len(assignments) == 0 {
		return sides{}, fmt.Errorf("%w: every action of the match is secret", ErrOptions)
	}
	return b.provers("one proof of each of a match's first actions", keys.ActionCircuit(b.Game), assignments)
}

func proveFold(b *bench) (sides, error) {
	assignment, err := b.foldAssignment()
	if err != nil {
		return sides{}, err
	}
	return b.provers("one proof of fold/17", aggregator.FoldCircuit(measuredFold), []frontend.Circuit{assignment})
}

func (b *bench) foldAssignment() (frontend.Circuit, error) {
	_, transitions, err := b.play(0)
	if err != nil {
		return nil, err
	}
	prover, err := b.keys.Prover(b.ctx, keys.ActionCircuit(b.Game))
	if err != nil {
		return nil, err
	}
	transitions = transitions[:min(len(transitions), measuredFold.Slots())]
	proofs, err := proveEach(transitions, func(assignment frontend.Circuit) (groth16.Proof, error) {
		return prover.Prove(b.ctx, assignment, keys.ProveOptions{})
	})
	if err != nil {
		return nil, err
	}
	leaves := make([]fold.Leaf, len(proofs))
	for i, t := range transitions {
		leaves[i] = fold.Leaf{Span: fold.Span{From: fr.Element(t.Witness.From), To: fr.Element(t.Witness.To)}, Proof: proofs[i].(*inner.Proof)}
	}
	return measuredFold.Assign(prover.VerifyingKey().Key.(*inner.VerifyingKey), leaves)
}

// proveEach returns a proof of each action: its player's if it is secret, or else a new one.
func proveEach(transitions []*game.Transition, prove proveFunc) (proofs []groth16.Proof, err error) {
	proofs = make([]groth16.Proof, len(transitions))
	for i, t := range transitions {
		if t.Signed.Proof != nil {
			proofs[i], err = snark.DecodeProof(ecc.BLS12_377, t.Signed.Proof)
		} else {
			proofs[i], err = prove(t.Witness.Assignment())
		}
		if err != nil {
			return nil, err
		}
	}
	return proofs, nil
}

// provers returns both provers of a circuit, each of which goes round the assignments.
func (b *bench) provers(method string, circuit keys.Circuit, assignments []frontend.Circuit) (sides, error) {
	prover, err := b.keys.Prover(b.ctx, circuit)
	if err != nil {
		return sides{}, err
	}
	// This is a prover that stays loaded, as in a long match or on a server.
	if err := prover.Expect(b.ctx, keys.ProofsToMakeTables); err != nil {
		return sides{}, err
	}
	debug.FreeOSMemory()
	inTurn := func(prove func(*stopwatch, frontend.Circuit) (groth16.Proof, error)) side {
		calls := 0
		return func(w *stopwatch) error {
			calls++
			return w.time(func() error {
				_, err := prove(w, assignments[(calls-1)%len(assignments)])
				return err
			})
		}
	}
	return sides{
		method: method,
		ours: inTurn(func(w *stopwatch, assignment frontend.Circuit) (groth16.Proof, error) {
			return prover.Prove(b.ctx, assignment, b.proveOptions(w, func(s keys.Stage) string { return string(s) }))
		}),
		baseline: func() (baseline, error) {
			prove, _, err := b.gnarkProver(circuit)
			if err != nil {
				return baseline{}, err
			}
			return baseline{side: inTurn(func(_ *stopwatch, assignment frontend.Circuit) (groth16.Proof, error) { return prove(assignment) })}, nil
		},
	}, nil
}

func setup(b *bench) (sides, error) {
	named := []keys.Circuit{keys.ActionCircuit(b.Game), aggregator.FoldCircuit(measuredFold)}
	compiled := make([]*snark.Circuit, len(named))
	for i, c := range named {
		var err error
		compiled[i], err = snark.Compile(c.Curve, c.New())
		if err != nil {
			return sides{}, err
		}
	}
	both := func(setUp func(*snark.Circuit) error) side {
		return func(w *stopwatch) error {
			debug.FreeOSMemory()
			return w.time(func() (err error) {
				for i, c := range compiled {
					err = errors.Join(err, w.lap(named[i].Name, func() error { return setUp(c) }))
				}
				return err
			})
		}
	}
	return sides{
		method: "keys for the action circuit and fold/17",
		ours: both(func(c *snark.Circuit) error {
			_, _, err := snark.Setup(b.ctx, c, b.backend, snark.SetupOptions{})
			return err
		}),
		baseline: func() (baseline, error) {
			return baseline{side: both(func(c *snark.Circuit) error {
				_, _, err := groth16.Setup(c.System())
				return err
			})}, nil
		},
	}, nil
}
