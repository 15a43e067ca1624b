package aggregator

import (
	"errors"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// preferStoredFolds gives each fold the class in which it is already stored, if there is
// one. Any class proves the same spans, and the set may have gained a narrower one since.
// This comes before keys are made, so that none is made in vain.
func (p Pipeline) preferStoredFolds(roots []*step) error {
	listing, err := p.Keys.List()
	if err != nil {
		return err
	}
	for s := range allSteps(roots...) {
		if s.role() != keys.RoleFold {
			continue
		}
		class, err := p.storedClass(listing, s)
		if err != nil {
			return err
		}
		s.class = class
		s.circuit = FoldCircuit(class)
	}
	return nil
}

// storedClass returns a class in which the store has a fold, or else the planned one.
func (p Pipeline) storedClass(listing *keys.Listing, planned *step) (fold.Class, error) {
	leafKey, found := listedKey(listing, planned.children[0].circuit)
	if !found {
		return planned.class, nil
	}
	for _, class := range fold.Classes() {
		foldKey, found := listedKey(listing, FoldCircuit(class))
		if !found {
			continue
		}
		statement := Statement{Leaf: leafKey, Fold: foldKey, Spans: planned.spans}
		proof, err := p.Store.Groth16(statement)
		if err != nil {
			return 0, err
		}
		if proof == nil {
			continue
		}
		if class == planned.class {
			return class, nil
		}
		// A damaged fold is made again in the class chosen here. This one may have no proving
		// key, or need too much memory, so it is chosen only if its proof holds.
		if err := statement.Check(p.Keys.Verifier(), proof); !errors.Is(err, ErrInvalid) {
			return class, err
		}
	}
	return planned.class, nil
}

func listedKey(listing *keys.Listing, circuit keys.Circuit) (name KeyName, found bool) {
	key, found := listing.Find(circuit.Name)
	return KeyName{Circuit: key.Circuit, Key: key.VerifyingKeyDigest}, found
}
