package keys

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/consensys/gnark"
	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/snark"
)

// Compiling a fold takes about as long as proving it, so the compiled circuit is
// kept. The file is gnark's encoding, the digest of the executable that wrote it,
// and a seal: the digest of the circuit's name and digest, and all those bytes. A
// damaged file is a miss.
//
// Only compiling can show what a program means by a name, so another executable
// compiles a game's circuit afresh, and notices rules that have changed. A fold is
// no part of any game, and is too slow for that. It is borrowed: used as it is for
// as long as the program's witnesses solve it. Either way a proof is of the set's
// own circuit, since it is verified under the set's key.

var executableDigest = sync.OnceValues(func() (Digest, error) {
	path, err := os.Executable()
	if err != nil {
		return Digest{}, err
	}
	f, err := os.Open(path)
	if err != nil {
		return Digest{}, err
	}
	defer func() { _ = f.Close() }()
	d := newDigester()
	_, err = io.Copy(d, f)
	return d.digest(), err
})

func newSeal(e Entry) *digester {
	seal := newDigester()
	fmt.Fprintln(seal, gnark.Version, e.Circuit, e.CircuitDigest)
	return seal
}

func (s store) cachePath(e Entry) string { return s.path("cache", e.CircuitDigest.String()+".r1cs") }

// cache saves a circuit if it can. A home that is full or read-only still proves.
func (s store) cache(e Entry, compiled *snark.Circuit) {
	program, err := executableDigest()
	if err != nil || os.MkdirAll(s.path("cache"), dirPerm) != nil {
		return
	}
	_ = atomicfile.Stream(s.cachePath(e), filePerm, func(w io.Writer) error {
		seal := newSeal(e)
		sealed := io.MultiWriter(w, seal)
		if _, err := compiled.WriteTo(sealed); err != nil {
			return err
		}
		if _, err := sealed.Write(program[:]); err != nil {
			return err
		}
		_, err := w.Write(seal.hash.Sum(nil))
		return err
	})
}

// cached returns the saved circuit, and whether another executable saved it.
func (s store) cached(e Entry) (compiled *snark.Circuit, borrowed bool, err error) {
	program, err := executableDigest()
	if err != nil {
		return nil, false, err
	}
	f, err := os.Open(s.cachePath(e))
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, false, err
	}

	// gnark's decoder trusts its input, so the seal is checked in a pass of its own.
	var trailer struct{ Writer, Seal Digest }
	seal := newSeal(e)
	size := max(0, info.Size()-int64(binary.Size(trailer)))
	if _, err := io.CopyN(seal, f, size); err != nil {
		return nil, false, err
	}
	if err := binary.Read(f, binary.LittleEndian, &trailer); err != nil {
		return nil, false, err
	}
	seal.hash.Write(trailer.Writer[:])
	borrowed = trailer.Writer != program
	if trailer.Seal != seal.digest() || borrowed && e.curve() != ecc.BW6_761 {
		return nil, false, errors.New("the cached circuit is stale or damaged")
	}
	compiled, err = snark.ReadCircuit(e.curve(), io.NewSectionReader(f, 0, size))
	return compiled, borrowed, err
}
