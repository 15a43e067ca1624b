package keys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys/internal/keydir"
)

const maxVerifyingKeySize = 32 << 10

// A store is the keys of one home, which all its sets share. Package keydir keeps the
// files, and the store knows what is in them and checks each one as it is read.
type store struct{ dir keydir.Dir }

func storeIn(home string) *store { return &store{dir: keydir.In(home)} }

// BackupPaths says how to copy a home that is in use. The paths are relative to the home,
// and have slashes. Copy the folder first before all else, so that the copy has every key
// that its sets name. The paths in skip can be left out.
func BackupPaths() (first string, skip []string) { return keydir.BackupPaths() }

func damaged(path, why string) error { return fmt.Errorf("%w %s: %s", ErrDamaged, path, why) }

func (s *store) hasProvingKey(e Entry) bool { return s.dir.HasKey(e.provingKeyFile()) }

// openKey fails with [ErrMissing] if there is no such key file.
func (s *store) openKey(file string) (*keydir.File, error) {
	f, err := s.dir.OpenKey(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: there is no file %s", ErrMissing, s.dir.KeyPath(file))
	}
	return f, err
}

// readKey streams a key file through use, and then checks it against its digest. If it
// fails, the caller must drop whatever use made of the bytes.
func (s *store) readKey(ctx context.Context, file string, want Digest, use func(r io.Reader, size int64) error) error {
	f, err := s.openKey(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()

	r, read := readAndHash(ctx, f)
	err = use(r, f.Size)
	switch {
	case errors.Is(err, snark.ErrEncoding):
		return damaged(s.dir.KeyPath(file), err.Error())
	case err != nil:
		return err
	case read.digest() != want:
		return damaged(s.dir.KeyPath(file), "its contents do not match its name")
	}
	return nil
}

// checkKey reads a key file only to check it against its digest.
func (s *store) checkKey(ctx context.Context, file string, want Digest) error {
	return s.readKey(ctx, file, want, func(r io.Reader, _ int64) error {
		_, err := io.Copy(io.Discard, r)
		return err
	})
}

// readVerifyingKey returns the key still encoded.
func (s *store) readVerifyingKey(e Entry) ([]byte, error) {
	var data []byte
	readAll := func(r io.Reader, _ int64) (err error) {
		data, err = io.ReadAll(io.LimitReader(r, maxVerifyingKeySize))
		return err
	}
	if err := s.readKey(context.Background(), e.verifyingKeyFile(), e.VerifyingKeyDigest, readAll); err != nil {
		return nil, err
	}
	return data, nil
}

func (s *store) readProvingKey(ctx context.Context, e Entry) (*snark.ProvingKey, error) {
	var pk *snark.ProvingKey
	decode := func(r io.Reader, size int64) (err error) {
		pk, err = snark.ReadProvingKey(e.curve(), r, size)
		return err
	}
	if err := s.readKey(ctx, e.provingKeyFile(), e.ProvingKeyDigest, decode); err != nil {
		return nil, err
	}
	return pk, nil
}
