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
	foldDiskBytes   = 710  // the key and the compiled circuit
	leafDiskBytes   = 480
	// foldTime is a fold's constraint in leaves' constraints. Its field is twice as long.
	foldTime = 3

	// baseMemory is for the program, the store and the keys of leaves.
	baseMemory = 540e6
)

// foldMemory is the peak of a process that makes leaves and folds of a class.
func foldMemory(class fold.Class) uint64 {
	return baseMemory + tableMemory + foldMemoryBytes*uint64(class.Constraints())
}

// An Estimate is what proving a plan would take, if nothing were stored yet.
type Estimate struct {
	Leaves int `json:"leaves"`
	Folds  int `json:"folds"`
	// Packed holds if any leaves are packs.
	Packed bool         `json:"packed"`
	Keys   []KeysNeeded `json:"keys"`
	// MemoryBytes is the peak, and DiskBytes is for the keys and tables that must be made.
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
	// TableBytes is the memory of the tables that it would use, which are also kept on disk.
	TableBytes uint64 `json:"table_bytes"`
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
	e := &Estimate{MemoryBytes: baseMemory}
	proofs := map[string]int{}
	for _, b := range batches {
		e.Leaves += len(b.leaves)
		e.Packed = e.Packed || b.packed
		proofs[b.circuit.Name] += len(b.leaves)
		if b.class != 0 {
			e.Folds++
			e.MemoryBytes = max(e.MemoryBytes, foldMemory(b.class))
			proofs[FoldCircuit(b.class).Name]++
		}
	}
	var tables uint64
	for _, c := range circuitsOf(batches) {
		need, err := p.keysNeeded(listing, c, proofs[c.Name])
		if err != nil {
			return nil, err
		}
		e.Keys = append(e.Keys, need)
		e.DiskBytes += need.DiskBytes
		tables += need.TableBytes
	}
	// Only a limit on memory holds the tables of several games to their share.
	if p.MaxMemory == 0 && tables > tableMemory {
		e.MemoryBytes += tables - tableMemory
	}
	return e, nil
}

func (p Pipeline) keysNeeded(listing *keys.Listing, c keys.Circuit, proofs int) (need KeysNeeded, err error) {
	listed, isListed := listing.Find(c.Name)
	need = KeysNeeded{Circuit: c.Name, Proofs: proofs, Present: isListed && listed.HasProvingKey}
	if !need.Present {
		need.DiskBytes, err = diskFor(c)
		if err != nil {
			return need, err
		}
		listed.ProvingKeySize = int64(need.DiskBytes)
	}
	if c.Curve == ecc.BLS12_377 {
		memory, disk := p.Keys.TableCost(listed.Entry, proofs)
		need.TableBytes = uint64(memory)
		need.DiskBytes += uint64(disk)
	}
	return need, nil
}

func diskFor(c keys.Circuit) (uint64, error) {
	if class, isFold := FoldClass(c.Name); isFold {
		return uint64(class.Constraints()) * foldDiskBytes, nil
	}
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return 0, err
	}
	return uint64(compiled.System().GetNbConstraints()) * leafDiskBytes, nil
}
