package aggregator

import (
	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// An Estimate is what proving a plan would take, if nothing were stored yet.
type Estimate struct {
	Leaves int `json:"leaves"`
	Folds  int `json:"folds"`
	Lifts  int `json:"lifts"`
	Joins  int `json:"joins"`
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
	steps, err := p.layOut(plan)
	if err != nil {
		return nil, err
	}
	listing, err := p.Keys.List()
	if err != nil {
		return nil, err
	}
	e := &Estimate{MemoryBytes: cost.BaseMemory}
	proofsByCircuit := map[string]int{}
	for s := range allSteps(steps.roots...) {
		e.count(s)
		proofsByCircuit[s.circuit.Name]++
	}
	var tableBytes uint64
	for _, circuit := range circuitsOf(steps.roots) {
		need, err := p.keysNeeded(listing, circuit, proofsByCircuit[circuit.Name])
		if err != nil {
			return nil, err
		}
		e.Keys = append(e.Keys, need)
		e.DiskBytes += need.DiskBytes
		tableBytes += need.TableBytes
	}
	// With no limit on memory, the tables of several games may take more than was set aside.
	if p.MaxMemory == 0 && tableBytes > cost.TableMemory {
		e.MemoryBytes += tableBytes - cost.TableMemory
	}
	return e, nil
}

func (e *Estimate) count(s *step) {
	switch s.role() {
	case keys.RoleLeaf:
		e.Leaves++
		e.Packed = e.Packed || s.excerpt.packed
	case keys.RoleFold:
		e.Folds++
		e.MemoryBytes = max(e.MemoryBytes, cost.FoldMemory(s.class))
	case keys.RoleLift:
		e.Lifts++
		e.MemoryBytes = max(e.MemoryBytes, cost.MergeMemory)
	case keys.RoleJoin:
		e.Joins++
	}
}

func (p Pipeline) keysNeeded(listing *keys.Listing, circuit keys.Circuit, proofs int) (KeysNeeded, error) {
	listed, isListed := listing.Find(circuit.Name)
	need := KeysNeeded{Circuit: circuit.Name, Proofs: proofs, Present: isListed && listed.HasProvingKey}
	if !need.Present {
		size, err := diskFor(circuit)
		if err != nil {
			return KeysNeeded{}, err
		}
		need.DiskBytes = size
		listed.ProvingKeySize = int64(size) // The size of the tables follows from that of the key.
	}
	if circuit.Role == keys.RoleLeaf {
		memory, disk := p.Keys.TableCost(listed.Entry, proofs)
		need.TableBytes = uint64(memory)
		need.DiskBytes += uint64(disk)
	}
	return need, nil
}

// diskFor estimates the size of keys that are yet to be made.
func diskFor(circuit keys.Circuit) (uint64, error) {
	switch circuit.Role {
	case keys.RoleFold:
		class, _ := FoldClass(circuit.Name)
		return cost.FoldDisk(class), nil
	case keys.RoleLift:
		return cost.LiftDisk, nil
	case keys.RoleJoin:
		return cost.JoinDisk, nil
	}
	compiled, err := snark.Compile(circuit.Curve, circuit.New())
	if err != nil {
		return 0, err
	}
	return cost.LeafDisk(compiled.System().GetNbConstraints()), nil
}
