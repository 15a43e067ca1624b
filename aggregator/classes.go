package aggregator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// ErrMemory reports a memory limit within which nothing can be proved.
var ErrMemory = errors.New("too little memory")

// fineFoldsVersion is the first version of key set that makes fine folds on first use.
const fineFoldsVersion = 2

// classes returns the folds that the keys and the memory allow, narrowest first.
func (p Pipeline) classes() ([]fold.Class, error) {
	provable, err := provableClasses(p.Keys)
	if err != nil {
		return nil, err
	}
	if len(provable) == 0 {
		return nil, fmt.Errorf("%w: key set %q has no proving key for any fold", keys.ErrMissing, p.Keys.Name())
	}
	if !p.hasMemoryFor(provable[0]) {
		need := humanize.Bytes(p.memoryFor(provable[0]))
		return nil, fmt.Errorf("%w: the narrowest fold needs about %s", ErrMemory, need)
	}
	return slices.DeleteFunc(provable, func(class fold.Class) bool { return !p.hasMemoryFor(class) }), nil
}

// provableClasses returns the folds whose proving keys a set has, or may make on first use.
func provableClasses(set *keys.Set) ([]fold.Class, error) {
	listing, err := set.List()
	if err != nil {
		return nil, err
	}
	var provable []fold.Class
	for _, class := range fold.Classes() {
		circuit := FoldCircuit(class).Name
		// An older set may have been exported with every coarse fold that its matches
		// need. A new fine fold would give proofs that those verifiers must reject.
		_, isListed := listing.Find(circuit)
		if !isListed && !class.IsCoarse() && listing.Version < fineFoldsVersion {
			continue
		}
		canProve, err := set.CanProve(circuit)
		if err != nil {
			return nil, err
		}
		if canProve {
			provable = append(provable, class)
		}
	}
	return provable, nil
}

func (p Pipeline) hasMemoryFor(class fold.Class) bool {
	return p.MaxMemory == 0 || p.memoryFor(class) <= p.MaxMemory
}

func (p Pipeline) memoryFor(class fold.Class) uint64 {
	if p.ForWorkers {
		return cost.FoldMemory(class.Coarse())
	}
	return cost.FoldMemory(class)
}

// narrowest returns the first class that holds so many leaves, or else the last.
func narrowest(classes []fold.Class, leaves int) fold.Class {
	for _, class := range classes {
		if class.Slots() >= leaves {
			return class
		}
	}
	return classes[len(classes)-1]
}

// exceedsWidestFold reports whether no class at all holds so many leaves.
func exceedsWidestFold(leaves int) bool { return leaves > slices.Max(fold.Classes()).Slots() }
