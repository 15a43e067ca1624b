package aggregator

import (
	"context"
	"math/big"

	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/keys"
)

// An Assigned is a whole witness of a circuit that is no step of a [Plan], such as a season's.
type Assigned struct {
	// Inputs are the public ones, which Witness also has.
	Inputs  []*big.Int
	Witness frontend.Circuit
}

// An AssignedProver is an [Executor] that also proves whole witnesses. [Local] is one.
type AssignedProver interface {
	Executor
	// ProveAssigned is like ProveLeaves, for a circuit of any role.
	ProveAssigned(ctx context.Context, circuit keys.Circuit, all []Assigned, done func(int, Groth16) error) error
}

// ProveAssigned implements [AssignedProver].
func (l *Local) ProveAssigned(
	ctx context.Context, circuit keys.Circuit, all []Assigned, done func(int, Groth16) error,
) error {
	if circuit.Role == keys.RoleLeaf {
		return l.proveSideBySide(ctx, circuit, len(all), func(i int) frontend.Circuit { return all[i].Witness }, done)
	}
	for i, assigned := range all {
		proof, err := l.proveWithAllCores(ctx, circuit, assigned.Witness)
		if err != nil {
			return err
		}
		if err := done(i, proof); err != nil {
			return err
		}
	}
	return nil
}

// CheckProof verifies a proof against its public inputs, which must be below the field's modulus. It fails with
// [ErrInvalid] if the fault is the proof's.
func CheckProof(key *keys.VerifyingKey, inputs []*big.Int, proof Groth16) error {
	return instance{key, inputs}.check(proof)
}

// DropMergeKeys lets go of the keys of the lift, and of the join or the season circuit, which take gigabytes.
func (l *Local) DropMergeKeys() {
	l.provers[keys.RoleLift].drop()
	l.provers[keys.RoleJoin].drop()
}
