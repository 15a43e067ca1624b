package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	bls12377fr "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6fr "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/frontend"
	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
)

// This file is a season's own proofs: its steps, its season proofs and the lifts of those. A worker knows nothing
// of the season, and is sent each whole witness as numbers.

// stepsPerTask is about a second of one core.
const stepsPerTask = 4

// seasonQueue is polled only by workers that can prove a season. Like [mergeQueue], it holds the workflows too.
func seasonQueue(base string) string { return base + "/season" }

// A wholeWitness has big-endian numbers, in the order of its circuit's inputs.
type wholeWitness struct {
	Key    aggregator.KeyName  `json:"key"`
	Public []aggregator.Number `json:"public"`
	Secret []aggregator.Number `json:"secret"`
}

func wholeWitnessOf(key aggregator.KeyName, circuit keys.Circuit, a aggregator.Assigned) (*wholeWitness, error) {
	witness, err := frontend.NewWitness(a.Witness, circuit.Curve.ScalarField())
	if err != nil {
		return nil, err
	}
	var numbers []aggregator.Number
	switch vector := witness.Vector().(type) {
	case bls12377fr.Vector:
		for _, element := range vector {
			numbers = append(numbers, element.Marshal())
		}
	case bw6fr.Vector:
		for _, element := range vector {
			numbers = append(numbers, element.Marshal())
		}
	}
	return &wholeWitness{Key: key, Public: numbers[:len(a.Inputs)], Secret: numbers[len(a.Inputs):]}, nil
}

// flatWitness gives gnark the same vector as any circuit's own type would.
type flatWitness struct {
	Public []frontend.Variable `gnark:",public"`
	Secret []frontend.Variable
}

// Define implements [frontend.Circuit], which a witness must.
func (*flatWitness) Define(frontend.API) error { return errors.ErrUnsupported }

func (w *wholeWitness) inputs() []*big.Int {
	var inputs []*big.Int
	for _, number := range w.Public {
		inputs = append(inputs, number.Int())
	}
	return inputs
}

func (w *wholeWitness) assigned() aggregator.Assigned {
	flat := new(flatWitness)
	for _, number := range w.Public {
		flat.Public = append(flat.Public, number.Int())
	}
	for _, number := range w.Secret {
		flat.Secret = append(flat.Secret, number.Int())
	}
	return aggregator.Assigned{Inputs: w.inputs(), Witness: flat}
}

func (w *wholeWitness) check(own *keys.Verifier, proof aggregator.Groth16) error {
	key, err := own.Key(w.Key.Circuit)
	if err != nil {
		return err
	}
	return aggregator.CheckProof(key, w.inputs(), proof)
}

// ProveAssigned implements [aggregator.AssignedProver], for the circuits of [rollup.Circuits].
func (c *Coordinator) ProveAssigned(
	ctx context.Context, circuit keys.Circuit, all []aggregator.Assigned, done func(int, aggregator.Groth16) error,
) error {
	key, err := c.keys.Key(circuit.Name)
	if err != nil {
		return err
	}
	name := aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()}
	size := 1
	if circuit.Role == keys.RoleLeaf {
		size = stepsPerTask
	}
	tasks, ctx := errgroup.WithContext(ctx)
	for first := 0; first < len(all); first += size {
		group := all[first:min(first+size, len(all))]
		doneInGroup := func(i int, proof aggregator.Groth16) error { return done(first+i, proof) }
		tasks.Go(func() error { return c.proveWhole(ctx, name, circuit, group, doneInGroup) })
	}
	return tasks.Wait()
}

// proveWhole proves some whole witnesses as one task.
func (c *Coordinator) proveWhole(
	ctx context.Context, key aggregator.KeyName, circuit keys.Circuit, group []aggregator.Assigned,
	done func(int, aggregator.Groth16) error,
) error {
	if err := c.openStepTasks.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.openStepTasks.Release(1)
	goals := make([]goal, len(group))
	for i, assigned := range group {
		whole, err := wholeWitnessOf(key, circuit, assigned)
		if err != nil {
			return err
		}
		goals[i].Whole = whole
	}
	return c.proveEach(ctx, goals, done)
}

// seasonCircuits returns those that a whole witness may name.
func (w *Worker) seasonCircuits() []keys.Circuit {
	var circuits []keys.Circuit
	for _, g := range w.Games {
		if rollup.CheckGame(g) == nil {
			circuits = append(circuits, rollup.Circuits(g)...)
		}
	}
	return circuits
}

func (w *Worker) proveWhole(
	ctx context.Context, circuit keys.Circuit, whole *wholeWitness,
) (aggregator.Groth16, error) {
	prover, provesAssigned := w.Prover.(aggregator.AssignedProver)
	if !provesAssigned || !w.Capacity.Seasons {
		return nil, errors.New("it takes no part of a season proof")
	}
	if len(whole.Public) == 0 || len(whole.Secret) == 0 {
		return nil, fmt.Errorf("%w: the witness is empty", keys.ErrUnsatisfied)
	}
	if err := w.obtain(whole.Key, true); err != nil {
		return nil, err
	}
	rollup.RegisterHints()
	var proof aggregator.Groth16
	err := prover.ProveAssigned(ctx, circuit, []aggregator.Assigned{whole.assigned()},
		func(_ int, made aggregator.Groth16) error {
			proof = made
			return nil
		})
	return proof, err
}

// hasSeasonKeys is like [Worker.HasMergeKeys]. It does not ask for the step of any one game.
func (w *Worker) hasSeasonKeys() bool {
	return w.hasKeys(append(aggregator.MergeCircuits(), rollup.SeasonCircuit()))
}
