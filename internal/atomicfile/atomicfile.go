// Package atomicfile writes files that appear whole or not at all.
//
// The bytes go to a temporary file beside the target, which is synced and then
// renamed; the folder is synced last. After a crash the path holds its old
// contents or all of the new ones, and at worst a temporary file is left over.
// A symbolic link is followed, and a file that is replaced keeps its permissions.
//
// Use [Write] for bytes in hand, and [Stream] for large output. Call [Check] before
// long work whose result goes to a path that a user chose.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Stdout is the path that stands for standard output, as on a command line. What is
// written there cannot be taken back if the writer fails halfway.
const Stdout = "-"

const bufferSize = 1 << 16

// Write creates or replaces the file at path. A new file has perm, less the umask.
// A file that is replaced keeps its permissions, unless perm is for the owner alone:
// a secret is never left open to others.
func Write(path string, data []byte, perm fs.FileMode) error {
	return Stream(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is like [Write] for the bytes that fill writes, which are buffered.
// If fill fails, Stream returns its error and path is untouched.
func Stream(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	if path == Stdout {
		w := bufio.NewWriterSize(os.Stdout, bufferSize)
		if err := fill(w); err != nil {
			return err
		}
		return w.Flush()
	}
	f, target, err := createTemp(path, perm)
	if err != nil {
		return failure(path, err)
	}
	defer func() {
		// Both fail harmlessly once the file is closed and renamed.
		_ = f.Close()
		_ = os.Remove(f.Name())
	}()

	w := bufio.NewWriterSize(f, bufferSize)
	if err := fill(w); err != nil {
		return err
	}
	for _, step := range []func() error{
		w.Flush,
		f.Sync,
		f.Close, // Windows cannot rename an open file.
		func() error { return rename(f.Name(), target) },
	} {
		if err := step(); err != nil {
			return failure(path, err)
		}
	}
	return nil
}

// Check reports whether [Write] could write path now. It leaves nothing behind.
func Check(path string) error {
	if path == Stdout {
		return nil
	}
	f, _, err := createTemp(path, 0o600)
	if err != nil {
		return failure(path, err)
	}
	return failure(path, errors.Join(f.Close(), os.Remove(f.Name())))
}

// Move durably renames a synced file or folder within one file system. It serves
// files whose name is known only once they are written.
func Move(from, to string) error { return failure(to, rename(from, to)) }

func rename(from, to string) error {
	// Windows refuses to rename over a file while anyone reads it. There robustio tries
	// again for two seconds, as the go command does.
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

// createTemp returns an empty file that can take the place of target, which is the
// file that path leads to.
func createTemp(path string, perm fs.FileMode) (f *os.File, target string, err error) {
	old, err := replaceable(path)
	if err != nil {
		return nil, "", err
	}
	target, err = Target(path)
	if err != nil {
		return nil, "", err
	}
	initialPerm := perm
	if old != nil {
		// Whoever opened it under wider permissions could go on to read it.
		initialPerm &= ownerBits
	}
	name := filepath.Join(filepath.Dir(target), ".tmp-"+rand.Text())
	f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, initialPerm)
	if err != nil || old == nil {
		return f, target, err
	}
	if err := inherit(f, old, perm); err != nil {
		_ = f.Close()
		_ = os.Remove(name)
		return nil, "", err
	}
	return f, target, nil
}

// failure restates err, if any, in terms of path: the temporary name would mean
// nothing to a user.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
