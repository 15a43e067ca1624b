package keys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/snark"
)

// Keys are public, so the umask alone decides who may read them.
const (
	filePerm = 0o644
	dirPerm  = 0o755

	maxVerifyingKeySize = 32 << 10
	lockRetryDelay      = 50 * time.Millisecond
)

// A store is the keys folder of a home, which all its sets share:
//
//	sets/NAME.json       a manifest
//	files/DIGEST.vk      a verifying key
//	files/DIGEST.pk      a proving key
//	cache/DIGEST.r1cs    a compiled circuit, which may be deleted at any time
//	cache/DIGEST.tables  multiples of a proving key's points, likewise
//	cache/DIGEST.known   a record that an executable knows a circuit, likewise
//	lock, staging/       held and filled by the one writer
//
// Readers take no lock.
type store string

func storeIn(home string) store { return store(filepath.Join(home, "keys")) }

// BackupPaths says how to copy a home that is in use, by paths within it that have
// slashes. Copy the folder first before all else, so that the copy has every key that
// its sets name. What is in skip can be left out.
func BackupPaths() (first string, skip []string) {
	path := func(name string) string { return filepath.ToSlash(storeIn("").path(name)) }
	return path("sets"), []string{path("cache"), path("staging"), path("lock")}
}

func (s store) path(parts ...string) string { return filepath.Join(string(s), filepath.Join(parts...)) }

func (e Entry) verifyingKeyFile() string { return e.VerifyingKeyDigest.String() + ".vk" }
func (e Entry) provingKeyFile() string   { return e.ProvingKeyDigest.String() + ".pk" }

func damaged(path, why string) error { return fmt.Errorf("%w %s: %s", ErrDamaged, path, why) }

func (s store) has(file string) bool {
	_, err := os.Stat(s.path("files", file))
	return !errors.Is(err, fs.ErrNotExist)
}

func (s store) open(file string) (*os.File, error) {
	f, err := os.Open(s.path("files", file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: there is no file %s", ErrMissing, s.path("files", file))
	}
	return f, err
}

// read streams a key file through use, and then checks it against its digest.
// What use made of the bytes must be dropped if read fails.
func (s store) read(ctx context.Context, file string, want Digest, use func(r io.Reader, size int64) error) error {
	f, err := s.open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}

	got := newDigester()
	switch err := use(io.TeeReader(cancellable{ctx, f}, got), info.Size()); {
	case errors.Is(err, snark.ErrEncoding):
		return damaged(f.Name(), err.Error())
	case err != nil:
		return err
	case got.digest() != want:
		return damaged(f.Name(), "its contents do not match its name")
	}
	return nil
}

func copyTo(w io.Writer) func(io.Reader, int64) error {
	return func(r io.Reader, _ int64) error {
		_, err := io.Copy(w, r)
		return err
	}
}

func (s store) readVerifyingKey(e Entry) (data []byte, err error) {
	err = s.read(context.Background(), e.verifyingKeyFile(), e.VerifyingKeyDigest, func(r io.Reader, _ int64) (err error) {
		data, err = io.ReadAll(io.LimitReader(r, maxVerifyingKeySize))
		return err
	})
	return data, err
}

func (s store) readProvingKey(ctx context.Context, e Entry) (pk *snark.ProvingKey, err error) {
	err = s.read(ctx, e.provingKeyFile(), e.ProvingKeyDigest, func(r io.Reader, size int64) (err error) {
		pk, err = snark.ReadProvingKey(e.curve(), r, size)
		return err
	})
	return pk, err
}

// A cancellable reader stops when its context ends, as a key can take seconds.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

// An update is the sole right to write to a store. Files are staged, and then
// published together. A crash before the manifest is written leaves staged files,
// which the next update clears, or whole ones that no set names.
type update struct {
	store
	lock   *flock.Flock
	staged map[string]Digest // by file name
}

// begin waits for the store's lock, and calls onWait, if set, when it has to.
func (s store) begin(ctx context.Context, onWait func()) (*update, error) {
	for _, dir := range []string{"sets", "files"} {
		if err := os.MkdirAll(s.path(dir), dirPerm); err != nil {
			return nil, err
		}
	}
	u := &update{s, flock.New(s.path("lock"), flock.SetPermissions(filePerm)), make(map[string]Digest)}
	locked, err := u.lock.TryLock()
	if err == nil && !locked {
		if onWait != nil {
			onWait()
		}
		_, err = u.lock.TryLockContext(ctx, lockRetryDelay)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", s.path("lock"), err)
	}
	if err := errors.Join(os.RemoveAll(s.path("staging")), os.Mkdir(s.path("staging"), dirPerm)); err != nil {
		u.end()
		return nil, err
	}
	return u, nil
}

func (u *update) end() {
	// The next update repeats the one, and the end of the process does the other.
	_ = os.RemoveAll(u.path("staging"))
	_ = u.lock.Unlock()
}

// stage writes a file that is named by its digest and the extension.
func (u *update) stage(extension string, fill func(io.Writer) error) (*digester, error) {
	written := newDigester()
	unnamed := u.path("staging", "unnamed")
	err := atomicfile.Stream(unnamed, filePerm, func(w io.Writer) error { return fill(io.MultiWriter(w, written)) })
	if err != nil {
		return nil, err
	}
	file := written.digest().String() + extension
	u.staged[file] = written.digest()
	return written, os.Rename(unnamed, u.path("staging", file))
}

func (u *update) stageVerifyingKey(data []byte) (*digester, error) {
	return u.stage(".vk", func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// stageProvingKey reports whether r is the key that an entry names.
func (u *update) stageProvingKey(e Entry, r io.Reader) (fits bool, err error) {
	written, err := u.stage(".pk", func(w io.Writer) error {
		_, err := io.Copy(w, io.LimitReader(r, e.ProvingKeySize+1))
		return err
	})
	return err == nil && written.digest() == e.ProvingKeyDigest && written.size == e.ProvingKeySize, err
}

// publish moves the staged files into place. One that is already there is never
// overwritten: it is checked, so that success means that the keys will load.
func (u *update) publish(ctx context.Context) error {
	for file, digest := range u.staged {
		var err error
		if u.has(file) {
			err = u.read(ctx, file, digest, copyTo(io.Discard))
		} else {
			err = atomicfile.Move(u.path("staging", file), u.path("files", file))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
