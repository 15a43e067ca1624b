package bench

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A key set has no place for keys with commitments, so those of gnark-emulated have a file of their own. It is
// named after the circuit's digest. It holds the verifying key, gnark's dump of the proving key, and then a
// SHA-256 of both.

// frugalGCPercent is how far the heap may grow between collections, while these keys are made.
const frugalGCPercent = 25

// emulatedKeys returns the path of a compiled circuit's keys. It makes them unless they were kept.
func (r *runner) emulatedKeys(circuitPath string) (string, error) {
	// Nothing here is timed, so the collector may work hard to keep the peak of memory down.
	percentBefore := debug.SetGCPercent(frugalGCPercent)
	defer debug.SetGCPercent(percentBefore)

	compiled, err := readFile(circuitPath, snark.ReadBaseline)
	if err != nil {
		return "", err
	}
	r.announce("The circuit of %s has %d constraints", emulatedName, compiled.Constraints())
	name := fmt.Sprintf("%s-%s.keys", emulatedName, keys.Digest(compiled.Digest()).Short())
	path := filepath.Join(r.keysHome(), name)
	err = checkKeysFile(path)
	if err == nil {
		return path, nil
	}
	if !errors.Is(err, os.ErrNotExist) {
		r.announce("Replacing %s: %v", path, err)
	}

	r.announce("Making the baseline's keys for %s", emulatedName)
	fastest, err := backend.Choose(keys.Kernels()[0])
	if err != nil {
		return "", err
	}
	pk, vk, err := compiled.Setup(r.ctx, fastest)
	if err != nil {
		return "", err
	}
	return path, atomicfile.Stream(path, privateFile, func(w io.Writer) error { return writeKeys(w, pk, vk) })
}

func writeKeys(w io.Writer, pk *groth377.ProvingKey, vk *groth377.VerifyingKey) error {
	checksum := sha256.New()
	checked := io.MultiWriter(w, checksum)
	if _, err := vk.WriteTo(checked); err != nil {
		return err
	}
	if err := pk.WriteDump(checked); err != nil {
		return err
	}
	_, err := w.Write(checksum.Sum(nil))
	return err
}

// checkKeysFile checks that a file ends with the SHA-256 of the rest, since gnark's decoders trust their input.
func checkKeysFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	checksum := sha256.New()
	if _, err := io.CopyN(checksum, f, max(0, info.Size()-sha256.Size)); err != nil {
		return err
	}
	trailer, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	if !bytes.Equal(trailer, checksum.Sum(nil)) {
		return keys.ErrDamaged
	}
	return nil
}
