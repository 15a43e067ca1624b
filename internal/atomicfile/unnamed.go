package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// PartialSuffix ends the name of a file that [StreamUnnamed] has not yet put in place.
const PartialSuffix = ".partial"

// StreamUnnamed is [Stream] for output that is large or secret, of which a killed
// process must leave no hidden copy. On Linux the file has no name until it is whole.
// Where that cannot be done, it has a visible name that ends in [PartialSuffix].
func StreamUnnamed(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	if path == "-" {
		return Stream(path, perm, fill)
	}
	if err := Check(path); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		target = path
	} else if err != nil {
		return failure(path, err)
	}
	partial := filepath.Join(filepath.Dir(target), "turnfold-"+rand.Text()+PartialSuffix)
	f, giveName, err := createUnnamed(partial, perm)
	if err != nil {
		return failure(path, err)
	}
	defer func() {
		// Both fail harmlessly once the file is closed and renamed.
		_ = f.Close()
		_ = os.Remove(partial)
	}()

	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	for _, step := range []func() error{w.Flush, f.Sync, giveName, f.Close} {
		if err := step(); err != nil {
			return failure(path, err)
		}
	}
	return Move(partial, target)
}

// createNamed stands in for createUnnamed where every file must have a name.
func createNamed(name string, perm fs.FileMode) (f *os.File, giveName func() error, err error) {
	f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	return f, func() error { return nil }, err
}
