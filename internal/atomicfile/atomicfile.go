// Package atomicfile writes files that appear whole or not at all.
//
// The bytes go to a temporary file beside the target, which is synced and then
// renamed; the folder is synced last. After a crash the path holds its old
// contents or all of the new ones. On Linux the temporary file has no name until it
// is whole, so a kill leaves no copy. Elsewhere it has a visible name, which ends in
// [PartialSuffix].
// A symbolic link is followed, and a file that is replaced keeps its permissions.
//
// Use [Write] for bytes in hand, and [Stream] for large output. Call [Check] before
// long work whose result goes to a path that a user chose.
package atomicfile

import (
	"bufio"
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
	defer f.discard()

	w := bufio.NewWriterSize(f, bufferSize)
	if err := fill(w); err != nil {
		return err
	}
	for _, step := range []func() error{
		w.Flush,
		f.Sync,
		f.giveName,
		f.Close, // Windows cannot rename an open file.
		func() error { return rename(f.name, target) },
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
	f.discard()
	return nil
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
func createTemp(path string, perm fs.FileMode) (f *tempFile, target string, err error) {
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
	f, err = newTempFile(filepath.Dir(target), initialPerm)
	if err != nil || old == nil {
		return f, target, err
	}
	if err := inherit(f.File, old, perm); err != nil {
		f.discard()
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
