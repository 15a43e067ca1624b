package bench

import (
	"runtime/debug"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A proveFunc is one side's way to prove an assignment.
type proveFunc func(frontend.Circuit) (groth16.Proof, error)

// gnarkProver returns gnark's own prover of a circuit. Its keys are in gnark's form, but
// come from our quicker setup.
func (r *runner) gnarkProver(circuit keys.Circuit) (proveFunc, *keys.VerifyingKey, error) {
	loaded, err := r.gnarkKeys.Prover(r.ctx, circuit)
	if err != nil {
		return nil, nil, err
	}
	system := loaded.ConstraintSystem()
	key, err := loaded.ProvingKey()
	if err != nil {
		return nil, nil, err
	}
	prove := func(assignment frontend.Circuit) (groth16.Proof, error) {
		witness, err := frontend.NewWitness(assignment, system.Field())
		if err != nil {
			return nil, err
		}
		return groth16.Prove(system, key, witness)
	}
	return prove, loaded.VerifyingKey(), nil
}

// gnarkSide returns the side that times assign, and gnark's proof of what that returns.
//
// The keys are loaded for each run, so that they are no part of our side's memory. Loading
// them and verifying the proof are not timed.
func (r *runner) gnarkSide(circuit keys.Circuit, assign func() (frontend.Circuit, error)) side {
	return func(w *stopwatch) error {
		prove, vk, err := r.gnarkProver(circuit)
		if err != nil {
			return err
		}
		debug.FreeOSMemory()

		var assignment frontend.Circuit
		var proof groth16.Proof
		err = w.time(func() (err error) {
			assignment, err = assign()
			if err != nil {
				return err
			}
			proof, err = prove(assignment)
			return err
		})
		if err != nil {
			return err
		}

		public, err := frontend.NewWitness(assignment, circuit.Curve.ScalarField(), frontend.PublicOnly())
		if err != nil {
			return err
		}
		return groth16.Verify(proof, vk.Key, public)
	}
}

// A sample is the first actions of a match. gnark would take too long over a whole match, so
// a baseline proves a sample, and its time is scaled up.
type sample struct {
	transitions  []*game.Transition
	isWholeMatch bool
}

// sampleToFill returns as many first actions as fit in 2^domain constraints, and at least one.
// A full domain is gnark's best case, since it pays for the whole domain anyway.
func sampleToFill(match []*game.Transition, domain, constraintsPerAction int) sample {
	room := max((1<<domain)/constraintsPerAction, 1)
	if room >= len(match) {
		return sample{transitions: match, isWholeMatch: true}
	}
	return sample{transitions: match[:room]}
}

// baseline returns the baseline of a side that proves the sample.
func (s sample) baseline(run side) baseline {
	if s.isWholeMatch {
		return baseline{run: run}
	}
	return baseline{run: run, actions: len(s.transitions)}
}
