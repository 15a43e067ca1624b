// Package atomicfile writes files that appear whole or not at all.
//
// Use [Write] for bytes in hand, and [Stream] for large output. Call [Check] before
// long work whose result goes to a path that a user chose.
//
// The bytes go to a temporary file beside the target, which is synced and then
// renamed. The folder is synced last. After a crash the path holds its old
// contents or all of the new ones. On Linux the temporary file has no name until it
// is whole, so a kill leaves no copy. Elsewhere it has a visible name, which ends in
// [PartialSuffix].
//
// A symbolic link is followed, and a file that is replaced keeps its permissions.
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
// A file that is replaced keeps its permissions. But if perm is for the owner alone, others
// lose theirs, so that a secret is never left open to them.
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
		return streamToStdout(fill)
	}
	f, err := createTemp(path, perm)
	if err != nil {
		return writeError(path, err)
	}
	defer f.discard()

	w := bufio.NewWriterSize(f, bufferSize)
	if err := fill(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return writeError(path, err)
	}
	if err := f.commit(); err != nil {
		return writeError(path, err)
	}
	return nil
}

func streamToStdout(fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(os.Stdout, bufferSize)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// Check reports whether [Write] could write path now. It leaves nothing behind.
func Check(path string) error {
	if path == Stdout {
		return nil
	}
	f, err := createTemp(path, 0o600)
	if err != nil {
		return writeError(path, err)
	}
	f.discard()
	return nil
}

// Move durably renames a synced file or folder within one file system. It serves
// files whose name is known only once they are written.
func Move(from, to string) error {
	if err := rename(from, to); err != nil {
		return writeError(to, err)
	}
	return nil
}

func rename(from, to string) error {
	// Windows refuses to rename over a file while anyone reads it. There robustio tries
	// again for two seconds, as the go command does.
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(to))
}

// writeError restates err in terms of path, since the temporary name would mean nothing to a user.
func writeError(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
