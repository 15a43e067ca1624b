package aggregator

import (
	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// Costs for each constraint, rounded up from measurements of Arena and the folds.
const (
	foldMemoryBytes = 2600 // at the peak of making the keys or a proof
	leafMemoryBytes = 1500 // the circuit and its key
	leafProofBytes  = 600  // for each proof under way
	foldDiskBytes   = 730
	leafDiskBytes   = 570
	// foldTime is a fold's constraint in leaves' constraints. Its field is twice as long.
	foldTime = 3

	// baseMemory is for the program, the store and the keys of leaves.
	baseMemory = 600e6
)

func foldMemory(class fold.Class) uint64 {
	return baseMemory + foldMemoryBytes*uint64(class.Constraints())
}

// An Estimate is what proving a plan would take, if nothing were stored yet.
type Estimate struct {
	Leaves int `json:"leaves"`
	Folds  int `json:"folds"`
	// Packed holds if any leaves are packs.
	Packed bool         `json:"packed"`
	Keys   []KeysNeeded `json:"keys"`
	// MemoryBytes is the peak, and DiskBytes is for the keys that must be made.
	MemoryBytes uint64 `json:"memory_bytes"`
	DiskBytes   uint64 `json:"disk_bytes"`
}

// KeysNeeded is one circuit that a plan uses.
type KeysNeeded struct {
	Circuit string `json:"circuit"`
	// Proofs is how many are made with it. Present holds if the set has its keys.
	Proofs    int    `json:"proofs"`
	Present   bool   `json:"present"`
	DiskBytes uint64 `json:"disk_bytes"`
}

// Estimate lays a plan out as [Pipeline.Prove] would, and makes and stores nothing.
func (p Pipeline) Estimate(plan *Plan) (*Estimate, error) {
	batches, err := p.layOut(plan)
	if err != nil {
		return nil, err
	}
	listing, err := p.Keys.List()
	if err != nil {
		return nil, err
	}
	e, proofs, constraints := &Estimate{MemoryBytes: baseMemory}, map[string]int{}, map[string]int{}
	for _, b := range batches {
		e.Leaves, e.Packed = e.Leaves+len(b.leaves), e.Packed || b.packed
		if proofs[b.circuit.Name] += len(b.leaves); b.class != 0 {
			name := FoldCircuit(b.class).Name
			e.Folds, e.MemoryBytes = e.Folds+1, max(e.MemoryBytes, foldMemory(b.class))
			proofs[name], constraints[name] = proofs[name]+1, b.class.Constraints()
		}
	}
	for _, c := range circuitsOf(batches) {
		need := KeysNeeded{Circuit: c.Name, Proofs: proofs[c.Name]}
		listed, isListed := listing.Find(c.Name)
		need.Present = isListed && listed.HasProvingKey
		if !need.Present {
			if need.DiskBytes, err = diskFor(c, constraints[c.Name]); err != nil {
				return nil, err
			}
		}
		e.Keys, e.DiskBytes = append(e.Keys, need), e.DiskBytes+need.DiskBytes
	}
	return e, nil
}

func diskFor(c keys.Circuit, foldConstraints int) (uint64, error) {
	if c.Curve == ecc.BW6_761 {
		return uint64(foldConstraints) * foldDiskBytes, nil
	}
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return 0, err
	}
	return uint64(compiled.System().GetNbConstraints()) * leafDiskBytes, nil
}
