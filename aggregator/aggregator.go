// Package aggregator turns a match into one small proof, and verifies such proofs.
//
// To verify, call [ReadProof] and then [Verifier.Verify]. To prove, make a [Plan]
// with [NewPlan], or join many with [Tournament], and give it to [Pipeline.Prove].
//
// Each action, or each pack of actions, has its own proof on BLS12-377, called a
// leaf. A fold, on BW6-761, verifies many leaves and shows that they link. The two
// curves form a chain and not a cycle, so folds are not folded again: a phase, a
// turn and a game are all folds of the same leaves, and a long game is several
// folds end to end.
package aggregator

import (
	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// FoldCircuit returns the circuit of one class of fold, which serves every game.
func FoldCircuit(class fold.Class) keys.Circuit {
	return keys.Circuit{Name: "fold/" + class.String(), Role: keys.RoleFold, Curve: ecc.BW6_761, New: class.Circuit}
}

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

// foldCircuits returns the circuits of the classes up to the one that holds some leaves.
func foldCircuits(classes []fold.Class, leaves int) (circuits []keys.Circuit) {
	widest := narrowest(classes, leaves)
	for _, class := range classes {
		if class <= widest {
			circuits = append(circuits, FoldCircuit(class))
		}
	}
	return circuits
}

func leafCircuits(g *rules.Game) []keys.Circuit {
	if g.HasSecrets() {
		return []keys.Circuit{keys.ActionCircuit(g)}
	}
	return []keys.Circuit{keys.ActionCircuit(g), keys.PackCircuit(g)}
}
