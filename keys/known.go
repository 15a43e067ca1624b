package keys

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/internal/snark"
)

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
	isKnown := slices.Contains(pinned, key.CircuitDigest.String())
	if len(pinned) == 0 {
		compareOnce := sync.OnceValues(func() (bool, error) { return v.compilesTo(c, key.Entry) })
		compare, _ := v.comparisons.LoadOrStore(c.Name, compareOnce)
		isKnown, err = compare.(func() (bool, error))()
		if err != nil {
			return nil, err
		}
	}
	if !isKnown {
		return nil, fmt.Errorf("%w: the key of %s was made for circuit %s (%d constraints), "+
			"which this program does not know by that name",
			ErrMismatch, c.Name, key.CircuitDigest.Short(), key.Constraints)
	}
	return key, nil
}

// compilesTo reports whether c is the circuit that an entry records.
func (v *Verifier) compilesTo(c Circuit, e Entry) (bool, error) {
	isWorthARecord := v.home != "" && e.Constraints > quickToCompile
	if isWorthARecord && v.home.isRecordedAsKnown(e) {
		return true, nil
	}
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return false, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	if compiled.Digest() != e.CircuitDigest {
		return false, nil
	}
	if isWorthARecord {
		v.home.recordAsKnown(e)
	}
	return true, nil
}

// knownPath names an empty file, which says that this executable compiles the
// entry's name to the entry's circuit.
func (s store) knownPath(e Entry) (string, error) {
	program, err := executableDigest()
	name := Digest(sha256.Sum256(fmt.Appendln(nil, program, e.Circuit, e.CircuitDigest)))
	return s.path("cache", name.String()+".known"), err
}

func (s store) isRecordedAsKnown(e Entry) bool {
	path, err := s.knownPath(e)
	if err != nil {
		return false
	}
	_, err = os.Stat(path)
	return err == nil
}

// recordAsKnown does so if it can. A home that is full or read-only still verifies.
func (s store) recordAsKnown(e Entry) {
	path, err := s.knownPath(e)
	if err != nil || os.MkdirAll(s.path("cache"), dirPerm) != nil {
		return
	}
	_ = os.WriteFile(path, nil, filePerm)
}
