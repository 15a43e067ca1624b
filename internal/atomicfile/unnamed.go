package atomicfile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
)

// PartialSuffix ends the name of a file that [Stream] has not yet put in place.
const PartialSuffix = ".partial"

// A tempFile is an open file that is sure to have its name only after giveName.
type tempFile struct {
	*os.File
	name     string
	giveName func() error
}

func newTempFile(dir string, perm fs.FileMode) (*tempFile, error) {
	name := filepath.Join(dir, "turnfold-"+rand.Text()+PartialSuffix)
	f, giveName, err := createUnnamed(name, perm)
	if err != nil {
		return nil, err
	}
	return &tempFile{f, name, giveName}, nil
}

// discard does nothing to a file that has been closed and renamed.
func (f *tempFile) discard() {
	_ = f.Close()
	_ = os.Remove(f.name)
}

// createNamed stands in for createUnnamed where every file must have a name.
func createNamed(name string, perm fs.FileMode) (f *os.File, giveName func() error, err error) {
	f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	return f, func() error { return nil }, err
}
