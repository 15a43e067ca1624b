package competition

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

// A merged proof rests on two more keys than a flat one, the lift's and the join's. Whoever made either could forge
// any result. So they never join a competition's pins by themselves, as a fold does, but only when its terms ask.

// IsMergeCircuit reports whether a circuit is the lift or the join.
func IsMergeCircuit(name string) bool { return keys.Entry{Circuit: name}.IsForMerging() }

func isMergeKey(key aggregator.KeyName) bool { return IsMergeCircuit(key.Circuit) }

// PinsMergeKeys reports whether the competition accepts merged proofs, or once did. The pins stay, so that the
// results that came in meanwhile can be audited.
func (c Competition) PinsMergeKeys() bool { return slices.ContainsFunc(c.Keys, isMergeKey) }

// FlatKeys returns the pins without the lift's and the join's.
func (c Competition) FlatKeys() []aggregator.KeyName {
	return slices.DeleteFunc(slices.Clone(c.Keys), isMergeKey)
}

// CheckAcceptsMerged returns a [*Refusal] unless a merged proof may bring a new result.
func (t Terms) CheckAcceptsMerged() error {
	if t.MergedProofs {
		return nil
	}
	const message = "the proof is merged, and %s accepts only flat ones; " +
		`submit the match file or a flat proof, or have its operator run "competition update %s --merged-proofs"`
	return refuse(CodeMergedProof, message, t.ID, t.ID)
}

// checkMergeKeys fails unless the keys that are about to be pinned include the lift's and the join's, and
// those ask for no more trust than the others do.
func checkMergeKeys(set *keys.Set, pinned []keys.ListedKey) error {
	listing := keys.Listing{Keys: pinned}
	for _, circuit := range aggregator.MergeCircuits() {
		added, found := listing.Find(circuit.Name)
		if !found {
			return fmt.Errorf("%w: merged proofs need the keys of %s, and key set %q lacks them",
				keys.ErrMissing, circuit.Name, set.Name())
		}
		for _, other := range pinned {
			if IsMergeCircuit(other.Circuit) {
				continue
			}
			if why := weakness(added.Origin, other.Origin); why != "" {
				const message = "merged proofs would weaken the competition: the keys of %s are a ceremony's, " +
					"and those of %s %s"
				return badTerms(message, other.Circuit, added.Circuit, why)
			}
		}
	}
	return nil
}

// weakness says how the origin of an added key falls short of another's, and what to do. It is "" if it does not.
func weakness(added, other keys.Origin) string {
	switch {
	case other.Ceremony == keys.Ceremony{}:
		return ""
	case added.Ceremony == keys.Ceremony{}:
		return "were made by one party; take the lift and the join from a second ceremony"
	case hasSeveralParties(other.Ceremony) && !hasSeveralParties(added.Ceremony):
		return "rest on a single contribution; take the lift and the join from a ceremony with more"
	case other.FirstHand && !added.FirstHand:
		return "are only said to be; check that ceremony's transcript in the server's home"
	}
	return ""
}

func hasSeveralParties(c keys.Ceremony) bool { return min(c.Phase1, c.Phase2) > 1 }
