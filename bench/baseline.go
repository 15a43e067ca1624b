package bench

import (
	"runtime/debug"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A baseline is gnark's side of a contest.
type baseline struct {
	side
	// actions is how many of the match's it proves, if it does not prove all.
	actions int
}

// firstThatFit returns a match's first actions, and their number unless they are all.
func firstThatFit(all []*game.Transition, room int) (sample []*game.Transition, scaled int) {
	room = max(room, 1)
	if room >= len(all) {
		return all, 0
	}
	return all[:room], room
}

// withGnark returns the side that times assign, and gnark's proof of what it returns.
//
// The keys come from our quicker setup. They are loaded untimed for each run, so
// that they are no part of our side's memory, and the proof is verified untimed.
func (b *bench) withGnark(circuit keys.Circuit, assign func() (frontend.Circuit, error)) side {
	return func(w *stopwatch) error {
		prove, vk, err := b.gnarkProver(circuit)
		if err != nil {
			return err
		}
		debug.FreeOSMemory()
		var assignment frontend.Circuit
		var proof groth16.Proof
		if err := w.time(func() (err error) {
			assignment, err = assign()
			if err == nil {
				proof, err = prove(assignment)
			}
			return err
		}); err != nil {
			return err
		}
		public, err := frontend.NewWitness(assignment, circuit.Curve.ScalarField(), frontend.PublicOnly())
		if err != nil {
			return err
		}
		return groth16.Verify(proof, vk.Key, public)
	}
}

// A proveFunc is one side's way to prove an assignment.
type proveFunc func(frontend.Circuit) (groth16.Proof, error)

// gnarkProver returns gnark's own prover of a circuit, with keys in gnark's own form.
func (b *bench) gnarkProver(circuit keys.Circuit) (proveFunc, *keys.VerifyingKey, error) {
	loaded, err := b.gnarkKeys.Prover(b.ctx, circuit)
	if err != nil {
		return nil, nil, err
	}
	system := loaded.ConstraintSystem()
	key, err := loaded.ProvingKey()
	if err != nil {
		return nil, nil, err
	}
	return func(assignment frontend.Circuit) (groth16.Proof, error) {
		w, err := frontend.NewWitness(assignment, system.Field())
		if err != nil {
			return nil, err
		}
		return groth16.Prove(system, key, w)
	}, loaded.VerifyingKey(), nil
}
