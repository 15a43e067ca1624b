package aggregator

import (
	"slices"

	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// FoldCircuit returns the circuit of one class of fold, which serves every game.
func FoldCircuit(class fold.Class) keys.Circuit {
	return keys.Circuit{Name: "fold/" + class.String(), Role: keys.RoleFold, Curve: ecc.BW6_761, New: class.Circuit}
}

// LiftCircuit returns the circuit that verifies a fold or a join, of any class and under any key.
func LiftCircuit() keys.Circuit {
	return keys.Circuit{Name: "lift/1", Role: keys.RoleLift, Curve: ecc.BLS12_377, New: lift.Circuit}
}

// JoinCircuit returns the circuit that verifies lifts.
func JoinCircuit() keys.Circuit {
	return keys.Circuit{Name: "join/1", Role: keys.RoleJoin, Curve: ecc.BW6_761, New: fold.JoinCircuit}
}

// MergeCircuits returns the two circuits that merging needs, and nothing else does.
func MergeCircuits() []keys.Circuit { return []keys.Circuit{LiftCircuit(), JoinCircuit()} }

// FoldClass returns the class of the named circuit, if that is a fold.
func FoldClass(circuit string) (class fold.Class, isFold bool) {
	for _, class := range fold.Classes() {
		if FoldCircuit(class).Name == circuit {
			return class, true
		}
	}
	return 0, false
}

// Circuits returns every circuit that proofs of g need, at any level, for matches
// of up to maxActions actions, or tournaments of as many leaves.
func Circuits(g *rules.Game, maxActions int) []keys.Circuit {
	return append(leafCircuits(g), foldCircuits(fold.Classes(), maxActions)...)
}

// CoarseCircuits is like [Circuits] with only the coarse classes of fold. They prove
// the same matches with fewer keys, and with more padding.
func CoarseCircuits(g *rules.Game, maxActions int) []keys.Circuit {
	return append(leafCircuits(g), foldCircuits(fold.CoarseClasses(), maxActions)...)
}

// SetupCircuits returns the circuits whose keys make a set complete. Those are [Circuits],
// except for an imported set that has no fine fold, such as a ceremony's. That set cannot
// gain any, and is complete with [CoarseCircuits].
func SetupCircuits(set *keys.Set, g *rules.Game, maxActions int) ([]keys.Circuit, error) {
	listing, err := set.List()
	if err != nil {
		return nil, err
	}
	if listing.Imported && !slices.ContainsFunc(listing.Keys, isFineFold) {
		return CoarseCircuits(g, maxActions), nil
	}
	return Circuits(g, maxActions), nil
}

func isFineFold(key keys.ListedKey) bool {
	class, isFold := FoldClass(key.Circuit)
	return isFold && !class.IsCoarse()
}

// ChooseCircuits returns the least that is worth downloading, of the keys on offer, to prove
// a whole match of so many actions. That is the narrowest fold that holds its leaves, or else
// the widest that fits MaxMemory, and then the circuit of those leaves. It reads no key set.
func (p Pipeline) ChooseCircuits(g *rules.Game, actions int, offered []KeyName) []keys.Circuit {
	isOffered := func(c keys.Circuit) bool {
		return slices.ContainsFunc(offered, func(key KeyName) bool { return key.Circuit == c.Name })
	}
	packed := exceedsWidestFold(actions) && !g.HasSecrets() && isOffered(keys.PackCircuit(g))
	leaf, actionsPerLeaf := leafCircuit(g, packed)
	leaves := (actions + actionsPerLeaf - 1) / actionsPerLeaf

	var classes []fold.Class
	for _, class := range fold.Classes() {
		// The narrowest is kept even if it does not fit, so that proving says what it needs.
		if isOffered(FoldCircuit(class)) && (len(classes) == 0 || p.hasMemoryFor(class)) {
			classes = append(classes, class)
		}
	}
	if len(classes) == 0 {
		return []keys.Circuit{leaf}
	}
	return []keys.Circuit{FoldCircuit(narrowest(classes, leaves)), leaf}
}

// foldCircuits returns the circuits of the classes up to the one that holds so many leaves.
func foldCircuits(classes []fold.Class, leaves int) []keys.Circuit {
	widest := narrowest(classes, leaves)
	var circuits []keys.Circuit
	for _, class := range classes {
		if class <= widest {
			circuits = append(circuits, FoldCircuit(class))
		}
	}
	return circuits
}

// leafCircuits returns every circuit by which a leaf of g may be proved.
func leafCircuits(g *rules.Game) []keys.Circuit {
	if g.HasSecrets() {
		return []keys.Circuit{keys.ActionCircuit(g)}
	}
	return []keys.Circuit{keys.ActionCircuit(g), keys.PackCircuit(g)}
}

// leafCircuit returns one of [leafCircuits], and the most actions that it proves at once.
func leafCircuit(g *rules.Game, packed bool) (circuit keys.Circuit, actionsPerLeaf int) {
	if packed {
		return keys.PackCircuit(g), g.PackSize
	}
	return keys.ActionCircuit(g), 1
}

func containsCircuit(circuits []keys.Circuit, name string) bool {
	return slices.ContainsFunc(circuits, func(c keys.Circuit) bool { return c.Name == name })
}
