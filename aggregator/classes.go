package aggregator

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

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
	if !p.HasMemoryFor(provable[0]) {
		need := humanize.Bytes(p.memoryFor(provable[0]))
		return nil, fmt.Errorf("%w: the narrowest fold needs about %s", ErrMemory, need)
	}
	return slices.DeleteFunc(provable, func(class fold.Class) bool { return !p.HasMemoryFor(class) }), nil
}

// provableClasses returns the folds whose proving keys a set has, or may make on first use.
func provableClasses(set *keys.Set) (provable []fold.Class, err error) {
	listing, err := set.List()
	if err != nil {
		return nil, err
	}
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

// HasMemoryFor reports whether MaxMemory allows a class of fold.
func (p Pipeline) HasMemoryFor(class fold.Class) bool {
	return p.MaxMemory == 0 || p.memoryFor(class) <= p.MaxMemory
}

func (p Pipeline) memoryFor(class fold.Class) uint64 {
	if p.ForWorkers {
		return foldMemory(class.Coarse())
	}
	return foldMemory(class)
}

// narrowest returns the first class that holds some leaves, or else the last.
func narrowest(classes []fold.Class, leaves int) fold.Class {
	if fits := slices.IndexFunc(classes, func(c fold.Class) bool { return c.Slots() >= leaves }); fits >= 0 {
		return classes[fits]
	}
	return classes[len(classes)-1]
}
