package aggregator

import (
	"errors"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// preferStoredFolds gives each batch the class in which its fold is already stored, if
// there is one. Any class proves the same spans, and the set may have gained a
// narrower one since. This comes before keys are made, so that none is made in vain.
func (p Pipeline) preferStoredFolds(batches []batch) error {
	listing, err := p.Keys.List()
	if err != nil {
		return err
	}
	for i, b := range batches {
		if b.class == 0 {
			continue
		}
		batches[i].class, err = p.storedClass(listing, b)
		if err != nil {
			return err
		}
	}
	return nil
}

// storedClass returns a class in which the store has a batch's fold, or else the batch's own.
func (p Pipeline) storedClass(listing *keys.Listing, b batch) (fold.Class, error) {
	leafKey, found := listing.Find(b.circuit.Name)
	if !found {
		return b.class, nil
	}
	s := Statement{Leaf: KeyName{leafKey.Circuit, leafKey.VerifyingKeyDigest}, Spans: b.spans()}
	for _, class := range fold.Classes() {
		foldKey, found := listing.Find(FoldCircuit(class).Name)
		if !found {
			continue
		}
		s.Fold = KeyName{foldKey.Circuit, foldKey.VerifyingKeyDigest}
		proof, err := p.Store.Groth16(s)
		if err != nil {
			return 0, err
		}
		if proof == nil {
			continue
		}
		if class == b.class {
			return class, nil
		}
		// A damaged fold is made again in its batch's class. This one may have no proving
		// key here, or need too much memory, so it is chosen only if its proof holds.
		if err := s.Check(p.Keys.Verifier(), proof); !errors.Is(err, ErrInvalid) {
			return class, err
		}
	}
	return b.class, nil
}
