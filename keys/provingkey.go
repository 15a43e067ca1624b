package keys

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/turnfold/turnfold/internal/snark"
)

// This file passes one proving key to a machine that already has its verifying key. The
// entry there gives the key's digest, so whoever carries the key need not be trusted.

var errWrongProvingKey = fmt.Errorf("%w: the file does not match its digest", ErrMismatch)

// OpenProvingKey opens one of the set's proving keys, to be sent to a machine that has its
// verifying key. The bytes are checked there, by [Set.ImportProvingKey] or [ReadProver].
//
// It fails with [ErrMissing] for any other digest, even of a key elsewhere in the home.
func (s *Set) OpenProvingKey(digest Digest) (io.ReadSeekCloser, error) {
	m, err := s.manifest()
	if err != nil {
		return nil, err
	}
	for _, e := range m.Keys {
		if e.ProvingKeyDigest != digest {
			continue
		}
		f, err := s.store.openKey(e.provingKeyFile())
		if err != nil {
			return nil, err
		}
		return f.File, nil
	}
	return nil, fmt.Errorf("%w: key set %q has no proving key %s", ErrMissing, s.name, digest)
}

// ImportProvingKey adds the proving key of a circuit that the set can already verify.
// It fails with [ErrMismatch], and adds nothing, unless r is the key that the set names.
func (s *Set) ImportProvingKey(ctx context.Context, circuit string, r io.Reader) error {
	e, err := s.entry(circuit)
	if err != nil {
		return err
	}
	u, err := s.beginUpdate(ctx)
	if err != nil {
		return err
	}
	defer u.end()
	matches, err := u.stageProvingKey(e, cancellable{ctx, r})
	if err != nil {
		return err
	}
	if !matches {
		return errWrongProvingKey
	}
	return u.publish(ctx)
}

// ReadProver returns a prover of c that keeps everything in memory. It needs no home, file
// or lock. The verifying key is from a [Verifier], and r holds the proving key, as
// [Set.OpenProvingKey] gives it. Of the options, only Kernel and Threads apply.
//
// It fails with [ErrMismatch] unless r is exactly the key that vk names, and both were made
// for the circuit that c compiles to.
func ReadProver(ctx context.Context, c Circuit, vk *VerifyingKey, r io.Reader, opts Options) (*Prover, error) {
	if vk.Circuit != c.Name {
		return nil, fmt.Errorf("%w: the key is for %s, not %s", ErrMismatch, vk.Circuit, c.Name)
	}
	pk, err := decodeProvingKey(ctx, vk.Entry, r)
	if err != nil {
		return nil, err
	}
	compiled, err := c.compileFor(vk.Entry, "the key")
	if err != nil {
		return nil, err
	}
	return newProver(compiled, pk.ForProving(), vk, opts)
}

// decodeProvingKey returns a key only once all of r has matched the entry's digest. The
// memory that it takes meanwhile is bounded by the size in the entry, whatever r holds.
func decodeProvingKey(ctx context.Context, e Entry, r io.Reader) (*snark.ProvingKey, error) {
	r, read := readAndHash(ctx, limitToProvingKey(r, e))
	pk, err := snark.ReadProvingKey(e.curve(), r, e.ProvingKeySize)
	isCutShort := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if isCutShort || errors.Is(err, snark.ErrEncoding) {
		return nil, errWrongProvingKey
	}
	if err != nil {
		return nil, err
	}
	// Whatever follows the key must count against its digest.
	if _, err := io.Copy(io.Discard, r); err != nil {
		return nil, err
	}
	if read.fingerprint() != e.provingKey() {
		return nil, errWrongProvingKey
	}
	return pk, nil
}

// limitToProvingKey stops one byte past the size of an entry's proving key, which is enough
// to tell that r is too long.
func limitToProvingKey(r io.Reader, e Entry) io.Reader { return io.LimitReader(r, e.ProvingKeySize+1) }
