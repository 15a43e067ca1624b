package atomicfile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
)

// PartialSuffix ends the name of a file that [Stream] has not yet put in place.
const PartialSuffix = ".partial"

// A tempFile is an open file that will take the place of another.
type tempFile struct {
	*os.File
	// name is its temporary path, which it does not have yet if isUnnamed holds.
	name      string
	isUnnamed bool
	// target is the path that it will be renamed to.
	target string
}

// createTemp returns an empty file that can take the place of the one that path leads to.
func createTemp(path string, perm fs.FileMode) (*tempFile, error) {
	old, err := statReplaceable(path)
	if err != nil {
		return nil, err
	}
	target, err := Target(path)
	if err != nil {
		return nil, err
	}
	initialPerm := perm
	if old != nil {
		// The old file may be more private than perm. Anyone who opened the new one before it
		// inherited that could go on to read it.
		initialPerm &= ownerBits
	}
	name := filepath.Join(filepath.Dir(target), "turnfold-"+rand.Text()+PartialSuffix)
	f, err := createUnnamed(name, initialPerm)
	if err != nil {
		return nil, err
	}
	f.target = target
	if old == nil {
		return f, nil
	}
	if err := inheritPermissions(f.File, old, perm); err != nil {
		f.discard()
		return nil, err
	}
	return f, nil
}

func createNamed(name string, perm fs.FileMode) (*tempFile, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	return &tempFile{File: f, name: name}, nil
}

// commit makes the file durable, and puts it in the place of its target.
func (f *tempFile) commit() error {
	if err := f.Sync(); err != nil {
		return err
	}
	if f.isUnnamed {
		if err := f.link(); err != nil {
			return err
		}
	}
	// Windows cannot rename a file that is open.
	if err := f.Close(); err != nil {
		return err
	}
	return rename(f.name, f.target)
}

// discard removes the file. It does nothing after a commit.
func (f *tempFile) discard() {
	_ = f.Close()
	_ = os.Remove(f.name)
}
