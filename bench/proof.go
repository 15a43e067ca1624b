package bench

import (
	"runtime/debug"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/groth16"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// This file has the jobs of one proof, or one setup, on a circuit that both sides share.
// Our proofs are timed with their check by gnark's verifier, and gnark's without.

// measuredFold is the fold that prove-fold and setup measure.
const measuredFold fold.Class = 17

func (r *runner) prepareAction() (sides, error) {
	_, transitions, err := r.play(r.keys, anyLength)
	if err != nil {
		return sides{}, err
	}
	var assignments []frontend.Circuit
	for _, t := range transitions {
		if !isSecret(t) {
			assignments = append(assignments, t.Witness.Assignment())
		}
	}
	if len(assignments) == 0 {
		return sides{}, badOptions("every action of the match is secret")
	}
	return r.prepareProvers("one proof of each of a match's first actions", keys.ActionCircuit(r.Game), assignments)
}

// isSecret reports whether an action came with its player's proof, in place of a witness.
func isSecret(t *game.Transition) bool { return t.Signed.Proof != nil }

func (r *runner) prepareFold() (sides, error) {
	assignment, err := r.assignFold()
	if err != nil {
		return sides{}, err
	}
	circuit := aggregator.FoldCircuit(measuredFold)
	return r.prepareProvers("one proof of "+circuit.Name, circuit, []frontend.Circuit{assignment})
}

// assignFold fills the measured fold with the leaves of a match's first actions.
func (r *runner) assignFold() (frontend.Circuit, error) {
	_, transitions, err := r.play(r.keys, anyLength)
	if err != nil {
		return nil, err
	}
	prover, err := r.keys.Prover(r.ctx, keys.ActionCircuit(r.Game))
	if err != nil {
		return nil, err
	}
	transitions = transitions[:min(len(transitions), measuredFold.Slots())]
	proofs, err := proveEach(transitions, func(assignment frontend.Circuit) (groth16.Proof, error) {
		return prover.Prove(r.ctx, assignment, keys.ProveOptions{})
	})
	if err != nil {
		return nil, err
	}
	leaves := make([]fold.Leaf, len(proofs))
	for i, t := range transitions {
		span := fold.Span{From: fr.Element(t.Witness.From), To: fr.Element(t.Witness.To)}
		leaves[i] = fold.Leaf{Span: span, Proof: proofs[i]}
	}
	leafKey := prover.VerifyingKey().Key.(*groth377.VerifyingKey)
	return measuredFold.Assign(leafKey, leaves)
}

// proveEach returns a leaf for each action.
func proveEach(transitions []*game.Transition, prove proveFunc) ([]*groth377.Proof, error) {
	proofs := make([]*groth377.Proof, len(transitions))
	for i, t := range transitions {
		proof, err := leafOf(t, prove)
		if err != nil {
			return nil, err
		}
		proofs[i] = proof.(*groth377.Proof)
	}
	return proofs, nil
}

// leafOf returns the player's proof of a secret action, and a new proof of any other.
func leafOf(t *game.Transition, prove proveFunc) (groth16.Proof, error) {
	if isSecret(t) {
		return snark.DecodeProof(ecc.BLS12_377, t.Signed.Proof)
	}
	return prove(t.Witness.Assignment())
}

// prepareProvers loads both sides' provers of a circuit.
func (r *runner) prepareProvers(method string, circuit keys.Circuit, assignments []frontend.Circuit) (sides, error) {
	prover, err := r.keys.Prover(r.ctx, circuit)
	if err != nil {
		return sides{}, err
	}
	// This stands for a prover that stays loaded, as in a long match or on a server, so it has its tables.
	if err := prover.Expect(r.ctx, keys.ProofsToMakeTables); err != nil {
		return sides{}, err
	}
	debug.FreeOSMemory()

	ours := func(w *stopwatch, assignment frontend.Circuit) error {
		trace := func(stage keys.Stage, took time.Duration) { w.record(string(stage), took) }
		_, err := prover.Prove(r.ctx, assignment, keys.ProveOptions{Trace: trace})
		return err
	}
	prepareBaseline := func() (baseline, error) {
		prove, _, err := r.gnarkProver(circuit)
		if err != nil {
			return baseline{}, err
		}
		theirs := func(_ *stopwatch, assignment frontend.Circuit) error {
			_, err := prove(assignment)
			return err
		}
		return baseline{run: provingInRotation(assignments, theirs)}, nil
	}
	return sides{method: method, ours: provingInRotation(assignments, ours), prepareBaseline: prepareBaseline}, nil
}

// provingInRotation returns the side that proves the next assignment at each run, and starts
// again after the last.
func provingInRotation(assignments []frontend.Circuit, prove func(*stopwatch, frontend.Circuit) error) side {
	runs := 0
	return func(w *stopwatch) error {
		assignment := assignments[runs%len(assignments)]
		runs++
		return w.time(func() error { return prove(w, assignment) })
	}
}

// A compiledCircuit is ready for a setup.
type compiledCircuit struct {
	name    string
	circuit *snark.Circuit
}

func (r *runner) prepareSetup() (sides, error) {
	var circuits []compiledCircuit
	for _, c := range r.basicCircuits() {
		compiled, err := snark.Compile(c.Curve, c.New())
		if err != nil {
			return sides{}, err
		}
		circuits = append(circuits, compiledCircuit{name: c.Name, circuit: compiled})
	}
	ours := func(c *snark.Circuit) error {
		_, _, err := snark.Setup(r.ctx, c, r.kernel, snark.SetupOptions{})
		return err
	}
	theirs := func(c *snark.Circuit) error {
		_, _, err := groth16.Setup(c.System())
		return err
	}
	return sides{
		method:          "keys for the action circuit and " + aggregator.FoldCircuit(measuredFold).Name,
		ours:            settingUpEach(circuits, ours),
		prepareBaseline: func() (baseline, error) { return baseline{run: settingUpEach(circuits, theirs)}, nil },
	}, nil
}

// settingUpEach returns the side that makes keys for all the circuits, with a stage for each.
func settingUpEach(circuits []compiledCircuit, setUp func(*snark.Circuit) error) side {
	return func(w *stopwatch) error {
		debug.FreeOSMemory()
		return w.time(func() error {
			for _, c := range circuits {
				started := time.Now()
				if err := setUp(c.circuit); err != nil {
					return err
				}
				w.recordSince(c.name, started)
			}
			return nil
		})
	}
}
