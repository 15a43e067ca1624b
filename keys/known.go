package keys

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
)

// This file decides whether a verifying key was made for a circuit that this program knows.

// quickToCompile is about as many constraints as compile in the time that it takes
// to hash the executable. A smaller circuit is not worth a record in the cache.
const quickToCompile = 50_000

// KeyFor returns the verifying key of c. It fails with [ErrMismatch] unless the key
// is recorded as made for a circuit that this program knows under that name.
//
// Pinned lists the digests of those circuits, in hex. With none, c is compiled, once
// for each Verifier. A set's verifier keeps a record of a large circuit in its home,
// so that this executable need not compile it again.
func (v *Verifier) KeyFor(c Circuit, pinned ...string) (*VerifyingKey, error) {
	key, err := v.Key(c.Name)
	if err != nil {
		return nil, err
	}
	if key.curve() != c.Curve {
		return nil, fmt.Errorf("%w: the key of %s is on the wrong curve", ErrMismatch, c.Name)
	}
	isKnown, err := v.knows(c, key.Entry, pinned)
	if err != nil {
		return nil, err
	}
	if !isKnown {
		return nil, fmt.Errorf("%w: the key of %s was made for circuit %s (%d constraints), "+
			"which this program does not know by that name",
			ErrMismatch, c.Name, key.CircuitDigest.Short(), key.Constraints)
	}
	return key, nil
}

// A comparison reports whether a circuit is the one that its key was made for. Only its
// first call compiles, and other callers wait for that answer.
type comparison func() (bool, error)

func (v *Verifier) knows(c Circuit, e Entry, pinned []string) (bool, error) {
	if len(pinned) > 0 {
		return slices.Contains(pinned, e.CircuitDigest.String()), nil
	}
	fresh := sync.OnceValues(func() (bool, error) { return v.compilesTo(c, e) })
	stored, _ := v.comparisons.LoadOrStore(c.Name, comparison(fresh))
	compare := stored.(comparison)
	return compare()
}

// compilesTo reports whether c is the circuit that an entry records.
func (v *Verifier) compilesTo(c Circuit, e Entry) (bool, error) {
	keepsRecord := v.store != nil && e.Constraints > quickToCompile
	if keepsRecord && v.store.isRecordedAsKnown(e) {
		return true, nil
	}
	compiled, err := c.compile()
	if err != nil {
		return false, err
	}
	if compiled.Digest() != e.CircuitDigest {
		return false, nil
	}
	if keepsRecord {
		v.store.recordAsKnown(e)
	}
	return true, nil
}

// knownFile names an empty file in the cache. If it exists, this executable compiles the
// entry's name to the entry's circuit.
func (e Entry) knownFile() (string, error) {
	executable, err := executableDigest()
	if err != nil {
		return "", err
	}
	name := Digest(sha256.Sum256(fmt.Appendln(nil, executable, e.Circuit, e.CircuitDigest)))
	return name.String() + ".known", nil
}

func (s *store) isRecordedAsKnown(e Entry) bool {
	file, err := e.knownFile()
	return err == nil && s.dir.IsCached(file)
}

// recordAsKnown makes the record if it can.
func (s *store) recordAsKnown(e Entry) {
	if file, err := e.knownFile(); err == nil {
		s.dir.CacheEmpty(file)
	}
}
