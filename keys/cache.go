package keys

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/consensys/gnark"

	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys/internal/keydir"
)

// Compiling a fold takes about as long as proving it, so compiled circuits are cached. A
// file holds gnark's encoding of the circuit, and then a circuitTrailer. A damaged file is
// treated as absent.
//
// Only compiling can show which circuit a program means by a name. An executable therefore
// never uses a game's circuit that another executable cached: it compiles its own, and so
// notices rules that have changed. The engine's circuits hold no rules and are slow to
// compile, so it does use another executable's, for as long as its witnesses solve them.
// Either way, a proof is of the set's own circuit, since it is verified under the set's key.

// A circuitTrailer ends the file of a cached circuit.
type circuitTrailer struct {
	// Executable is the digest of the program that compiled the circuit.
	Executable Digest
	// Checksum covers gnark's version, the circuit's name and digest, and all the bytes before it.
	Checksum Digest
}

var errUnusableCache = errors.New("the cached file is stale or damaged")

// executableDigest returns the digest of the running program.
var executableDigest = sync.OnceValues(func() (Digest, error) {
	f, err := keydir.OpenExecutable()
	if err != nil {
		return Digest{}, err
	}
	defer func() { _ = f.Close() }()
	executable, err := hashOnly(fillFrom(f))
	return executable.digest, err
})

func (e Entry) circuitFile() string { return e.CircuitDigest.String() + ".r1cs" }

func newCircuitChecksum(e Entry) *digester {
	checksum := newDigester()
	fmt.Fprintln(checksum, gnark.Version, e.Circuit, e.CircuitDigest)
	return checksum
}

// cacheWithChecksum saves what fill writes, if it can, followed by its checksum. The
// digester has already been given whatever else the checksum is to cover.
func (s *store) cacheWithChecksum(file string, checksum *digester, fill fillFunc) {
	s.dir.Cache(file, func(w io.Writer) error {
		if err := fill(io.MultiWriter(w, checksum)); err != nil {
			return err
		}
		digest := checksum.digest()
		_, err := w.Write(digest[:])
		return err
	})
}

// cacheCircuit saves an entry's circuit if it can.
func (s *store) cacheCircuit(e Entry, compiled *snark.Circuit) {
	executable, err := executableDigest()
	if err != nil {
		return
	}
	s.cacheWithChecksum(e.circuitFile(), newCircuitChecksum(e), func(w io.Writer) error {
		if _, err := compiled.WriteTo(w); err != nil {
			return err
		}
		_, err := w.Write(executable[:])
		return err
	})
}

// cachedCircuit returns an entry's circuit from the cache, for use as c. It reports whether
// another executable compiled it.
func (s *store) cachedCircuit(c Circuit, e Entry) (compiled *snark.Circuit, isForeign bool, err error) {
	executable, err := executableDigest()
	if err != nil {
		return nil, false, err
	}
	f, err := s.dir.OpenCached(e.circuitFile())
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = f.Close() }()

	// gnark's decoder trusts its input, so the checksum is checked first, in a pass of its own.
	encodingSize := max(0, f.Size-int64(binary.Size(circuitTrailer{})))
	trailer, err := checkCachedCircuit(f, encodingSize, e)
	if err != nil {
		return nil, false, err
	}
	isForeign = trailer.Executable != executable
	if isForeign && c.belongsToGame() {
		return nil, false, errUnusableCache
	}
	compiled, err = snark.ReadCircuit(e.curve(), io.NewSectionReader(f, 0, encodingSize))
	return compiled, isForeign, err
}

// checkCachedCircuit reads a whole file, and returns its trailer if the checksum is right.
func checkCachedCircuit(r io.Reader, encodingSize int64, e Entry) (circuitTrailer, error) {
	checksum := newCircuitChecksum(e)
	if _, err := io.CopyN(checksum, r, encodingSize); err != nil {
		return circuitTrailer{}, err
	}
	var trailer circuitTrailer
	if err := binary.Read(r, binary.LittleEndian, &trailer); err != nil {
		return circuitTrailer{}, err
	}
	_, _ = checksum.Write(trailer.Executable[:])
	if trailer.Checksum != checksum.digest() {
		return circuitTrailer{}, errUnusableCache
	}
	return trailer, nil
}
