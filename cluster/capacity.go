package cluster

import (
	"cmp"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// usualPackConstraints is just enough for a pack of Arena.
const usualPackConstraints = 1 << 18

// A Capacity is what a worker can have under way: some leaves, and beside them one fold, lift or join.
type Capacity struct {
	Leaves int
	// Folds has only coarse classes, each of which stands for the fine ones below it.
	Folds []fold.Class
	// Merges holds if there is memory for lifts and joins. The worker also needs their keys.
	Merges bool
	// Seasons is the same for the proofs of a season's own.
	Seasons bool
}

// CapacityFor returns what a worker with a key set can take on, given its cores and its bytes
// of memory. Memory of 0 is taken for 4 GB. There is always room for one leaf.
func CapacityFor(set *keys.Set, cores int, memory uint64) (Capacity, error) {
	listing, err := set.List()
	if err != nil {
		return Capacity{}, err
	}
	memory = cmp.Or(memory, cost.DefaultMemory)
	var capacity Capacity
	taken := uint64(cost.BaseMemory)
	for _, class := range fold.CoarseClasses() {
		if cost.FoldMemory(class) <= memory {
			capacity.Folds = append(capacity.Folds, class)
			taken = cost.FoldMemory(class)
		}
	}
	if cost.MergeMemory <= memory {
		capacity.Merges = true
		// A worker's leaves keep their tables while it merges.
		taken = max(taken, cost.MergeMemory+cost.TableMemory)
	}
	spare := memory - min(taken, memory)
	furtherLeaves := spare / cost.LeafProofMemory(largestLeaf(listing))
	capacity.Leaves = int(min(1+furtherLeaves, uint64(cores)))
	// A worker that may never see a season gives up no leaves for one.
	leafMemory := uint64(capacity.Leaves-1) * cost.LeafProofMemory(largestLeaf(listing))
	capacity.Seasons = cost.SeasonMemory+leafMemory <= memory
	return capacity, nil
}

// largestLeaf returns the most constraints to expect of a leaf. A set can gain keys, so
// it allows at least for a pack of the usual size.
func largestLeaf(listing *keys.Listing) int {
	largest := usualPackConstraints
	for _, key := range listing.Keys {
		if isLeafCircuit(key.Circuit) {
			largest = max(largest, key.Constraints)
		}
	}
	return largest
}

func isLeafCircuit(name string) bool {
	_, isFold := aggregator.FoldClass(name)
	entry := keys.Entry{Circuit: name}
	return !isFold && !entry.IsForMerging() && !entry.IsForSeasons()
}
